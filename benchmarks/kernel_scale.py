"""Kernel fits of many rows: time, and the peak memory of the whole process."""

import numpy as np

from datasets import load
from measure import best_time, isolated, milliseconds
from pages import Table
from scaling import kilobytes
from wasserfit import RegularizedRegressor, WassersteinClassifier, WassersteinRegressor, kernels

GAUSSIAN = kernels.Gaussian()
CASES = {
    "ijcnn1, hinge": WassersteinClassifier("hinge", kernel=GAUSSIAN),
    "ijcnn1, smooth hinge": WassersteinClassifier("smooth_hinge", kernel=GAUSSIAN),
    "ijcnn1, hinge, label cost 0.1": WassersteinClassifier(
        "hinge", kernel=GAUSSIAN, label_cost=0.1
    ),
    "ijcnn1, logistic, 500 Nyström features": WassersteinClassifier(
        kernel=kernels.Nystroem(random_state=0)
    ),
    "ijcnn1, hinge, 500 Fourier features": WassersteinClassifier(
        "hinge", kernel=kernels.RandomFourierFeatures(random_state=0)
    ),
    "sine, min kernel, ridge": RegularizedRegressor(kernel=kernels.Min()),
    "sine, min kernel, robust": WassersteinRegressor(kernel=kernels.Min()),
}


def time_and_memory(folder, name):
    if name.startswith("sine"):
        rng = np.random.default_rng(0)
        X = rng.random((1_000_000, 1))
        y = np.sin(6 * X[:, 0]) + 0.3 * rng.standard_normal(len(X))
    else:
        X, y = load(folder, "ijcnn1")
    yield None
    model = CASES[name]
    seconds = best_time(lambda: model.fit(X, y))
    if model.duality_gap_ <= model.tol:
        yield len(y), seconds, kilobytes("VmHWM") / 2**20


def run(folder):
    table = Table("problem", "rows", "ms", "memory, GiB")
    for name in CASES:
        rows, seconds, memory = isolated(time_and_memory, folder, name, limit=120)
        table.add(name, f"{rows:,}", milliseconds(seconds), f"{memory:.2f}")
    return table.under("All of these are certified to 1e-6.")
