"""Audits against a prediction plus a sort, and the distance against POT."""

import numpy as np
import ot

from datasets import dense
from measure import best_time, isolated, milliseconds, times
from pages import Table
from wasserfit import WassersteinClassifier, audit

RADII = np.geomspace(1e-4, 1, 100)


def pot_time(X1, y1, X2, y2):
    def distance():
        costs = ot.dist(X1, X2, "euclidean") + (y1[:, None] != y2)
        return ot.emd2([], [], costs, numItermax=10**8)

    yield None
    yield best_time(distance, seconds=2), distance()


def run(folder):
    table = Table("audit", "data", "ms", "peer", "peer, ms", "ratio")

    def add(name, data, ours, peer, theirs):
        table.add(name, data, milliseconds(ours), peer, milliseconds(theirs), times(theirs / ours))

    for features in (10, 50):
        X, y = dense(1_000_000, features)
        model = WassersteinClassifier(radius=0.001).fit(X, y)
        theirs = best_time(lambda m=model, X=X: np.sort(X @ m.coef_[0] + m.intercept_))
        for function, keywords in (
            (audit.risk_bounds, {}),
            (audit.worst_case_loss, {"label_cost": 1}),
        ):
            ours = best_time(lambda f=function, a=(model, X, y), k=keywords: f(*a, RADII, **k))
            add(
                f"`{function.__name__}`",
                f"dense 1000000x{features}",
                ours,
                "NumPy's product and sort",
                theirs,
            )

    for features in (2, 20, 200):
        X, y = dense(5000, features)
        sides = X[:3000], y[:3000], X[3000:] + 0.1, y[3000:]
        keywords = {"task": "classification", "label_cost": 1}
        ours = best_time(lambda s=sides, k=keywords: audit.wasserstein_distance(*s, **k), seconds=2)
        theirs, value = isolated(pot_time, *sides, limit=60)
        np.testing.assert_allclose(audit.wasserstein_distance(*sides, **keywords), value)
        add("`wasserstein_distance`", f"3000 and 2000 rows of {features}", ours, "POT", theirs)
    return table.under("Both find the same distance.")
