"""wasserfit against the other packages for Wasserstein-robust models, whole `fit` against whole.

Each peer's model is scored by its exact worst-case loss, so both must solve the same problem.
"""

import numpy as np
import scipy.sparse

from datasets import load
from measure import best_time, isolated, milliseconds, summarise, time_wasserfit, times
from pages import Table
from wasserfit import audit

TIME_LIMIT = 30
RADIUS = 0.01
ERROR = 1e-4
DRO_MODELS = {"hinge": "svm", "logistic": "logistic", "absolute": "lad", "squared": "ols"}
# skwdro's exact solvers have norm 2 alone, and a fixed label cost for the logistic loss.
CASES = [
    ("dro", "australian", "hinge", 2, 1),
    ("dro", "australian", "logistic", np.inf, np.inf),
    ("dro", "ionosphere", "logistic", 2, 0.5),
    ("dro", "phishing", "hinge", 1, np.inf),
    ("dro", "phishing", "logistic", 2, 1),
    ("dro", "concrete", "absolute", 2, 1),
    ("dro", "concrete", "squared", np.inf, np.inf),
    ("dro", "winequality_white", "absolute", np.inf, np.inf),
    ("skwdro", "australian", "logistic", 2, 1000),
    ("skwdro", "ionosphere", "logistic", 2, 1000),
    ("skwdro", "concrete", "squared", 2, np.inf),
    ("skwdro", "winequality_white", "squared", 2, np.inf),
]


def dro(loss, norm, label_cost):
    from dro.linear_model.wasserstein_dro import WassersteinDRO

    def fit(X, y):
        model = WassersteinDRO(X.shape[1], DRO_MODELS[loss], solver="CLARABEL")
        spelt = {"p": norm, "kappa": label_cost, "eps": RADIUS ** (2 if loss == "squared" else 1)}
        model.update({name: "inf" if value == np.inf else value for name, value in spelt.items()})
        found = model.fit(X, y)
        return found["theta"], found["b"]

    return fit


def skwdro(loss, _norm, _label_cost):
    from skwdro.linear_models import LinearRegression, LogisticRegression

    def fit(X, y):
        kind = LogisticRegression if loss == "logistic" else LinearRegression
        model = kind(rho=RADIUS, solver="dedicated").fit(X, y)
        return model.coef_, model.intercept_

    return fit


def peer_fit(package, X, y, *setting):
    fit = {"dro": dro, "skwdro": skwdro}[package](*setting)
    yield None
    solutions = []
    yield best_time(lambda: solutions.append(fit(X, y))), *solutions[0]


def run(folder):
    header = "package", "data", "loss", "norm", "label cost", "wasserfit, ms", "peer, ms", "ratio"
    table = Table(*header)
    ratios = []
    for package, name, loss, norm, label_cost in CASES:
        X, y = load(folder, name)
        X = X.toarray() if scipy.sparse.issparse(X) else X
        ours, model = time_wasserfit(X, y, loss, norm=norm, label_cost=label_cost, radius=RADIUS)
        row = package, name, loss, norm, label_cost, milliseconds(ours)
        found = isolated(peer_fit, package, X, y, loss, norm, label_cost, limit=TIME_LIMIT)
        if found is None:
            table.add(*row, "fails, or runs out of time", "")
            continue
        theirs, coefficients, intercept = found
        model.coef_ = np.reshape(coefficients, model.coef_.shape)
        model.intercept_ = np.reshape(intercept, np.shape(model.intercept_))
        if audit.worst_case_loss(model, X, y, RADIUS) > (1 + ERROR) * model.worst_case_loss_:
            table.add(*row, "misses the optimum", "")
            continue
        ratios.append(theirs / ours)
        table.add(*row, milliseconds(theirs), times(ratios[-1]))
    return table.under(summarise(ratios))
