"""Timing, guarding against runaway peers, and tables."""

import multiprocessing
import resource
import sys
import time
import warnings

import numpy as np

from conic_model import CLASSIFICATION_LOSSES
from wasserfit import WassersteinClassifier, WassersteinRegressor

MEMORY_CAP = 12 << 30


def best_time(call, runs=30, seconds=0.4):
    """The shortest of several runs: at least two, unless one takes over a second."""
    times = []
    while len(times) < runs and sum(times) < (seconds if len(times) > 1 else 1):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def time_wasserfit(X, y, loss, **parameters):
    """Return the time of the whole Python `fit`, and the model, which must be certified."""
    kind = WassersteinClassifier if loss in CLASSIFICATION_LOSSES else WassersteinRegressor
    model = kind(loss, **parameters)
    seconds = best_time(lambda: model.fit(X, y))
    if model.duality_gap_ > model.tol:
        raise RuntimeError(f"{model} missed its tolerance")
    return seconds, model


def _serve(connection, function, arguments):
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    warnings.simplefilter("ignore")
    try:
        for result in function(*arguments):
            connection.send(result)
    except Exception as error:  # a peer that fails has no time
        print(f"({type(error).__name__}: {error})", file=sys.stderr)


def isolated(function, *arguments, limit):
    """Run a generator in a process of its own, and return the last value that it yields.

    It first yields None, once it is set up, and is then stopped after `limit` seconds.
    """
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["measure", "datasets", "sklearn.linear_model", "sklearn.svm"])
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_serve, args=(theirs, function, arguments))
    process.start()
    theirs.close()
    result = None
    try:
        ours.recv()
        deadline = time.monotonic() + limit
        while ours.poll(max(0, deadline - time.monotonic())):
            result = ours.recv()
    except EOFError:
        pass
    process.kill()
    process.join()
    return result


def geometric_mean(values):
    return float(np.exp(np.mean(np.log(values))))


def milliseconds(seconds):
    return f"{float(f'{1000 * seconds:.3g}'):,g}"


def times(ratio):
    return f"{ratio:,.0f}×" if ratio >= 20 else f"{ratio:.1f}×"  # noqa: RUF001


def summarise(ratios):
    mean, least = times(geometric_mean(ratios)), times(min(ratios))
    return f"**{mean}** in geometric mean, and {least} at the least."
