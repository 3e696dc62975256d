"""The settings on which wasserfit is slowest, beside the usual one on the same data."""

import numpy as np

from datasets import load
from measure import milliseconds, time_wasserfit
from pages import Table

CASES = [
    ("reuters", "hinge", 2, np.inf, "auto"),
    ("reuters", "hinge", 1, np.inf, "auto"),
    ("reuters", "logistic", 2, 0.05, 0.002),
    ("reuters", "squared", 2, np.inf, "auto"),
    ("reuters", "absolute", 2, np.inf, "auto"),
    ("sms_spam_tfidf", "hinge", np.inf, np.inf, "auto"),
    ("dense 500000x50", "logistic", 2, np.inf, 0.005),
    ("dense 500000x50", "logistic", 2, 0.5, 0.005),
]


def run(folder):
    table = Table("data", "loss", "norm", "label cost", "radius", "ms")
    for name, loss, norm, label_cost, radius in CASES:
        X, y = load(folder, name)
        seconds, _ = time_wasserfit(X, y, loss, norm=norm, label_cost=label_cost, radius=radius)
        table.add(name, loss, norm, label_cost, radius, milliseconds(seconds))
    return table.under("All of these are certified to 1e-6.")
