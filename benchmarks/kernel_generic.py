"""A robust Gaussian SVM, kernel matrix included, against the solve time of generic solvers."""

import numpy as np

from datasets import load
from generic import RADIUS, fastest_solver
from measure import milliseconds, summarise, time_wasserfit, times
from pages import Table
from wasserfit import kernels

CASES = [("mnist 3v8", np.inf), ("mnist 4v9", 1), ("mnist 1v7", 0.1)]


def run(folder):
    table = Table("data", "label cost", "wasserfit, ms", "peer, ms", "peer", "ratio")
    ratios = []
    for name, label_cost in CASES:
        X, y = load(folder, name)
        parameters = {"loss": "hinge", "label_cost": label_cost, "radius": RADIUS}
        ours, model = time_wasserfit(X, y, kernel=kernels.Gaussian(), **parameters)
        factor = np.linalg.cholesky(model.kernel_(X))
        theirs, winner = fastest_solver(factor, y, parameters, model.worst_case_loss_)
        ratios.append(theirs / ours)
        table.add(
            name, label_cost, milliseconds(ours), milliseconds(theirs), winner, times(ratios[-1])
        )
    return table.under(summarise(ratios))
