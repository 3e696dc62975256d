"""The whole `wasserfit fit` against the whole `liblinear-train`, from file to saved model."""

import gzip
import resource
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from datasets import load
from measure import MEMORY_CAP, best_time, milliseconds, summarise, times
from pages import Table
from specialised import ERROR, TIME_LIMIT, objective, same_problem

SOLVERS = {"logistic": ("0", "7"), "hinge": ("3",)}
NAMES = ("a9a", "w8a", "ijcnn1", "reuters", "sms_spam_tfidf")


def call(*command):
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)


def liblinear_time(solver, data, model, reaches_error):
    """At the loosest tolerance that reaches the error, found with memory and time limited."""
    for tol in np.logspace(0, -7, 15):
        command = ["liblinear-train", "-q", "-s", solver, "-e", str(tol), data, model]
        subprocess.run(
            command,
            check=True,
            timeout=TIME_LIMIT,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP)),
        )
        header, values = model.read_text().split("\nw\n")
        sign = 1 if "label 1" in header else -1
        if reaches_error(sign * np.array(values.split(), dtype=float)):
            return best_time(lambda command=command: call(*command))
    return None


def compare(folder, name, loss, scratch):
    X, y = load(folder, name)
    data, model = scratch / "data", scratch / "model"
    data.write_bytes(gzip.decompress((folder / f"{name}.libsvm.gz").read_bytes()).rstrip() + b"\n")
    parameters, optimum = same_problem(X, y, loss, 2)
    flags = ["--loss", loss, "--radius", parameters["radius"], "--no-intercept", "--tol", ERROR]
    ours = best_time(lambda: call("wasserfit", "fit", data, *flags, "-o", model))
    theirs = [
        liblinear_time(
            solver, data, model, lambda w: objective(X, y, loss, 2, w) <= optimum * (1 + ERROR)
        )
        for solver in SOLVERS[loss]
    ]
    return ours, min(filter(None, theirs), default=None)


def run(folder):
    table = Table("data", "loss", "wasserfit, ms", "liblinear-train, ms", "ratio")
    ratios = []
    for name in NAMES:
        for loss in SOLVERS:
            with tempfile.TemporaryDirectory() as scratch:
                ours, theirs = compare(folder, name, loss, Path(scratch))
            if theirs is None:
                table.add(name, loss, milliseconds(ours), "never reaches the error", "")
                continue
            ratios.append(theirs / ours)
            table.add(name, loss, milliseconds(ours), milliseconds(theirs), times(ratios[-1]))
    return table.under(summarise(ratios))
