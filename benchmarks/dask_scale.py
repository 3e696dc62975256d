"""Fits on two single-threaded worker processes: from Parquet beyond their memory, and within it."""

import resource
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from measure import best_time, isolated, times
from pages import Table
from wasserfit import WassersteinClassifier, WassersteinRegressor

FEATURES, PARTITION_ROWS = 50, 200_000
COLUMNS = [f"x{j}" for j in range(FEATURES)]
CASES = [
    ("logistic", {}),
    ("logistic", {"radius": 0.01, "label_cost": 1}),
    ("hinge", {}),
    ("pinball", {"quantile": 0.9, "norm": np.inf}),
    ("squared", {}),
]


def partition(number, rows=PARTITION_ROWS):
    """The features, a class and a quantity."""
    rng = np.random.default_rng(number)
    X = rng.standard_normal((rows, FEATURES))
    signal = X @ np.random.default_rng(0).normal(size=FEATURES) * 2 / np.sqrt(FEATURES)
    return np.column_stack(
        [X, signal + rng.logistic(size=rows) > 0, signal + rng.standard_t(4, rows)]
    )


def cluster(**settings):
    from distributed import Client

    return Client(
        host="127.0.0.1", n_workers=2, threads_per_worker=1, dashboard_address=None, **settings
    )


def models_for(loss, parameters):
    import wasserfit.dask

    kind = WassersteinClassifier if loss in ("logistic", "hinge") else WassersteinRegressor
    return kind(loss, **parameters), getattr(wasserfit.dask, kind.__name__)(loss, **parameters)


def describe(loss, parameters):
    return ", ".join([loss, *(f"{name} {value}" for name, value in parameters.items())])


def from_parquet(folder):
    import dask.dataframe as dd

    yield None
    rows = []
    with cluster(memory_limit="1.5GB"):
        table = dd.read_parquet(folder)
        for loss, parameters in CASES:
            model = models_for(loss, parameters)[1]
            start = time.perf_counter()
            model.fit(table[COLUMNS], table["class" if loss in ("logistic", "hinge") else "y"])
            seconds = time.perf_counter() - start
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
            moved = f"{model.bytes_moved_ / 1e6:.0f} ({model.bytes_moved_ / 8e9:.1%})"
            rows.append(
                (
                    describe(loss, parameters),
                    f"{seconds:.0f}",
                    model.n_passes_,
                    moved,
                    f"{peak:.2f}",
                    f"{model.duality_gap_:.0e}",
                )
            )
            yield rows


def beyond_memory():
    table = Table("model", "seconds", "passes", "MB moved", "client, GiB", "gap")
    with tempfile.TemporaryDirectory() as folder:
        for number in range(100):
            frame = pd.DataFrame(partition(number + 1), columns=[*COLUMNS, "class", "y"])
            frame.to_parquet(
                Path(folder) / f"{number:03}.parquet", compression=None, use_dictionary=False
            )
        for row in isolated(from_parquet, folder, limit=900):
            table.add(*row)
    return table.under("20,000,000 rows (8 GB) from Parquet, on workers limited to 1.5 GB each:")


def race_in_memory():
    import dask
    import dask.array as da
    from dask_glm.algorithms import lbfgs
    from distributed import wait

    yield None
    rows, numbers, size = [], range(1, 9), 500_000
    with cluster():
        blocks = [
            da.from_delayed(dask.delayed(partition)(k, size), (size, FEATURES + 2), float)
            for k in numbers
        ]
        whole = da.concatenate(blocks)
        parts = whole[:, :FEATURES], whole[:, -2], whole[:, -1]
        X, classes, y = dask.persist(*(part.map_blocks(np.ascontiguousarray) for part in parts))
        wait([X, classes, y])
        here = X.compute(), classes.compute(), y.compute()
        for loss, parameters in CASES:
            local, ours = models_for(loss, parameters)
            k = 1 if loss in ("logistic", "hinge") else 2
            alone = best_time(lambda: local.fit(here[0], here[k]), seconds=3)  # noqa: B023
            shared = best_time(lambda: ours.fit(X, (X, classes, y)[k]), seconds=3)  # noqa: B023
            rows.append((describe(loss, parameters), "one machine, two threads", alone, shared))
            yield rows

        # The ordinary model. The peer gets the fewest steps that come as near the optimum.
        ours = models_for("logistic", {"radius": 0, "fit_intercept": False})[1]
        shared = best_time(lambda: ours.fit(X, classes), seconds=3)
        for steps in range(2, 40):
            start = time.perf_counter()
            w = lbfgs(X, classes, max_iter=steps, tol=1e-12)
            seconds = time.perf_counter() - start
            if np.logaddexp(0, (1 - 2 * here[1]) * (here[0] @ w)).mean() < ours.lower_bound_ * (
                1 + 2e-6
            ):
                break
        yield [*rows, ("logistic, radius 0", f"dask-glm, {steps} L-BFGS steps", seconds, shared)]


def within_memory():
    table = Table("model", "peer", "peer, s", "wasserfit.dask, s", "ratio")
    for name, peer, theirs, ours in isolated(race_in_memory, limit=600):
        table.add(name, peer, f"{theirs:.2f}", f"{ours:.2f}", times(theirs / ours))
    return table.under("4,000,000 rows in the workers' memory:")


def run(_folder):
    return f"{within_memory()}\n\n{beyond_memory()}"
