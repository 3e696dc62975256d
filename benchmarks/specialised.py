"""wasserfit against specialised solvers, where both solve the same problem.

With no intercept and exact labels, `sum(loss) + penalty` has the robust model's minimiser at radius
`norm(w) / rows` for the penalty `norm(w)**2 / 2`, and at radius `1 / rows` for the 1-norm.
"""

import numpy as np
import scipy.optimize
import scipy.sparse
from sklearn.linear_model import LogisticRegression, QuantileRegressor
from sklearn.svm import LinearSVC

from datasets import load
from measure import (
    best_time,
    geometric_mean,
    isolated,
    milliseconds,
    summarise,
    time_wasserfit,
    times,
)
from pages import Table
from wasserfit import WassersteinClassifier, WassersteinRegressor

ERROR = 1e-5
TIME_LIMIT = 15
QUANTILE = 0.9
CASES = [
    *[
        (name, loss, 2)
        for name in ("a9a", "w8a", "ijcnn1", "reuters", "sms_spam_tfidf")
        for loss in ("logistic", "hinge")
    ],
    *[
        (name, loss, 2)
        for name in ("mnist 4v9x11000", "fourier phishing")
        for loss in ("logistic", "hinge")
    ],
    ("w8a", "logistic", 1),
    ("reuters", "logistic", 1),
    ("sms_spam_tfidf", "logistic", 1),
    ("leukemia", "logistic", 1),
    ("cpusmall", "pinball", 1),
    ("cpusmall", "pinball", 2),
    *[
        (name, loss, 2)
        for name in ("dense 500000x50", "text 50000x50000")
        for loss in ("logistic", "hinge")
    ],
]


def peer_names(X, loss, penalty):
    if loss == "logistic" and penalty == 2:
        return ["LIBLINEAR", "LIBLINEAR dual", "lbfgs"] + ["newton-cholesky"] * (X.shape[1] < 2000)
    if loss == "logistic":
        return ["LIBLINEAR", "skglm"]
    if loss == "pinball":
        return ["ReHLine"] if penalty == 2 else ["QuantileRegressor"]
    return ["LIBLINEAR dual"] + ["ReHLine"] * (not scipy.sparse.issparse(X))


def make_peer(name, loss, penalty, rows, tol):
    common = {"tol": tol, "fit_intercept": False, "max_iter": 1_000_000}
    if name == "skglm":
        from skglm import SparseLogisticRegression

        return SparseLogisticRegression(1 / rows, tol=tol, fit_intercept=False, max_iter=100)
    if name == "ReHLine":
        from rehline import plqERM_Ridge

        kind = {"name": "svm"} if loss == "hinge" else {"name": "QR", "qt": QUANTILE}
        return plqERM_Ridge(kind, C=1.0, tol=tol, max_iter=1_000_000)
    if name == "QuantileRegressor":
        return QuantileRegressor(quantile=QUANTILE, alpha=1 / rows, fit_intercept=False)
    if loss == "hinge":
        return LinearSVC(loss="hinge", dual=True, random_state=0, **common)
    solver = "liblinear" if name.startswith("LIBLINEAR") else name
    return LogisticRegression(
        l1_ratio=2 - penalty, solver=solver, dual="dual" in name, random_state=0, **common
    )


def objective(X, y, loss, penalty, w):
    scores = X @ w
    losses = {
        "logistic": lambda: np.logaddexp(0, -y * scores),
        "hinge": lambda: np.maximum(0, 1 - y * scores),
        "pinball": lambda: np.maximum(QUANTILE * (y - scores), (1 - QUANTILE) * (scores - y)),
    }[loss]()
    return losses.sum() + (w @ w / 2 if penalty == 2 else np.abs(w).sum())


def peer_time(X, y, name, loss, penalty, optimum):
    """At the loosest tolerance that reaches the error."""
    if name == "skglm":  # it compiles itself on first use
        X = X.tocsc() if scipy.sparse.issparse(X) else np.asfortranarray(X)
        make_peer(name, loss, penalty, len(y), 1e-4).fit(X, y)
    yield None
    for tol in np.logspace(0, -9, 19):
        peer = make_peer(name, loss, penalty, len(y), tol)
        first = best_time(lambda peer=peer: peer.fit(X, y), runs=1)
        if objective(X, y, loss, penalty, np.ravel(peer.coef_)) <= optimum * (1 + ERROR):
            yield first
            yield min(first, best_time(lambda peer=peer: peer.fit(X, y)))
            return


def same_problem(X, y, loss, penalty):
    """Return wasserfit's parameters for the peers' problem, and that problem's optimum."""
    parameters = {"loss": loss, "norm": 2 if penalty == 2 else np.inf, "fit_intercept": False}
    if loss == "pinball":
        parameters["quantile"] = QUANTILE
    kind = WassersteinRegressor if loss == "pinball" else WassersteinClassifier
    per_radius = len(y) * (QUANTILE if loss == "pinball" else 1)

    def solution(weight):
        return kind(**parameters, radius=weight / per_radius, tol=1e-8).fit(X, y).coef_.ravel()

    def mismatch(logarithm):
        return np.log(np.linalg.norm(solution(np.exp(logarithm)))) - logarithm

    weight = 1.0
    if penalty == 2:
        guess = np.log(np.sqrt(len(y)) / 3)
        better = guess + mismatch(guess) / 3
        weight = np.exp(scipy.optimize.newton(mismatch, guess, x1=better, tol=1e-4))
    return {**parameters, "radius": weight / per_radius}, objective(
        X, y, loss, penalty, solution(weight)
    )


def run(folder):
    table = Table(
        "data",
        "loss",
        "penalty",
        "wasserfit, ms",
        "peer, ms",
        "peer",
        "ratio",
        "with label cost 1, ms",
    )
    ratios, slowdowns = [], []
    for name, loss, penalty in CASES:
        X, y = load(folder, name)
        parameters, optimum = same_problem(X, y, loss, penalty)
        ours, _ = time_wasserfit(X, y, **parameters, tol=ERROR)
        flipping, _ = time_wasserfit(X, y, **parameters, tol=ERROR, label_cost=1)
        theirs, winner = TIME_LIMIT, "time limit"
        for peer in peer_names(X, loss, penalty):
            limit = min(TIME_LIMIT, 15 * theirs + 1)
            seconds = isolated(peer_time, X, y, peer, loss, penalty, optimum, limit=limit)
            if seconds is not None and seconds < theirs:
                theirs, winner = seconds, peer
        slowdowns.append(flipping / ours)
        if winner == "time limit":  # its search ran out of time, so its own time is not known
            table.add(
                name,
                loss,
                f"L{penalty}",
                milliseconds(ours),
                "",
                "none in time",
                "",
                milliseconds(flipping),
            )
            continue
        ratios.append(theirs / ours)
        table.add(
            name,
            loss,
            f"L{penalty}",
            milliseconds(ours),
            milliseconds(theirs),
            winner,
            times(ratios[-1]),
            milliseconds(flipping),
        )
    return table.under(
        f"{summarise(ratios)}\n"
        f"A label cost of 1 takes {times(geometric_mean(slowdowns))} the time of an infinite one."
    )
