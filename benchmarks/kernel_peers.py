"""Gaussian kernel models against LIBSVM and `KernelRidge`, which solve the same problems."""

import numpy as np
import scipy.sparse
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC, SVR

from datasets import load, mnist_pair
from measure import best_time, isolated, milliseconds, summarise, time_wasserfit, times
from pages import Table
from wasserfit import RegularizedClassifier, RegularizedRegressor, kernels

ERROR = 1e-5
TIME_LIMIT = 100
PREDICTED_ROWS = 5000
CASES = [
    ("mnist 3v8", 5000, "hinge", 0.5),
    ("mnist 4v9", 10000, "hinge", 0.05),
    ("ijcnn1", 20000, "hinge", 0.5),
    ("ijcnn1", 10000, "hinge", 0.005),
    ("a9a", 10000, "hinge", 0.5),
    ("a9a", 5000, "hinge", 0.05),
    ("cpusmall", 8192, "epsilon_insensitive", 0.5),
    ("cpusmall", 5000, "epsilon_insensitive", 0.05),
    ("mnist 3v8", 6000, "squared", 1),
    ("mnist 1v7", 10000, "squared", 0.1),
    ("ijcnn1", 15000, "squared", 0.1),
    ("a9a", 6000, "squared", 0.01),
    ("cpusmall", 8192, "squared", 0.1),
]


def first_rows(folder, name, rows):
    if name.startswith("mnist"):
        return mnist_pair(folder, *name.split()[1].split("v"), rows)
    X, y = load(folder, name)
    return X[:rows].toarray() if scipy.sparse.issparse(X) else X[:rows], y[:rows]


def evaluate(X, y, loss, gamma, support, coefficients, intercept):
    """The sum of the losses and the function's norm, by scikit-learn's kernel."""
    beta = np.ravel(coefficients.toarray() if scipy.sparse.issparse(coefficients) else coefficients)
    values = np.concatenate(
        [rbf_kernel(part, X[support], gamma) @ beta for part in np.array_split(X, 20)]
    )
    f = values + intercept
    losses = {
        "hinge": 1 - y * f,
        "epsilon_insensitive": np.abs(f - y) - 0.1,
        "squared": (f - y) ** 2,
    }[loss]
    return np.maximum(losses, 0).sum(), np.sqrt(beta @ values[support])


def peer_times(X, y, loss, alpha, gamma, optimum, sparse):
    """Yield the times to fit and to predict, at the loosest tolerance that is accurate enough."""
    given = scipy.sparse.csr_matrix(X) if sparse else X
    yield None
    if loss == "squared":
        peer = KernelRidge(alpha, kernel="rbf", gamma=gamma)
        seconds = best_time(lambda: peer.fit(given, y))
    else:
        peer = (SVC if loss == "hinge" else SVR)(C=0.5 / alpha, gamma=gamma, cache_size=2000)
        for tol in (1e-2, 1e-3, 1e-4, 1e-5):
            peer.set_params(tol=tol)
            seconds = best_time(lambda: peer.fit(given, y))
            total, norm = evaluate(
                X, y, loss, gamma, peer.support_, peer.dual_coef_, peer.intercept_
            )
            if total + alpha * norm**2 <= optimum * (1 + ERROR):
                break
    yield seconds, best_time(lambda: peer.predict(given[:PREDICTED_ROWS]))


def compare(X, y, loss, alpha):
    shared = {"kernel": kernels.Gaussian(), "fit_intercept": loss != "squared", "tol": ERROR}
    model = (RegularizedClassifier if loss == "hinge" else RegularizedRegressor)(
        loss, alpha=alpha, **shared
    )
    ours = best_time(lambda: model.fit(X, y)), best_time(lambda: model.predict(X[:PREDICTED_ROWS]))
    if model.duality_gap_ > ERROR:
        raise RuntimeError(f"{model} missed its tolerance")
    gamma = model.kernel_.gamma
    total, norm = evaluate(X, y, loss, gamma, model.support_, model.dual_coef_, model.intercept_)
    # The radius at which the robust model is the same function.
    radius = alpha * norm / len(y) * (np.sqrt(len(y) / total) if loss == "squared" else 2)
    robust, _ = time_wasserfit(X, y, loss, radius=radius, **shared)

    optimum = model.set_params(tol=1e-8).fit(X, y).objective_
    layouts = (False, True) if loss != "squared" and np.mean(X != 0) < 0.3 else (False,)
    results = [
        isolated(peer_times, X, y, loss, alpha, gamma, optimum, sparse, limit=TIME_LIMIT)
        for sparse in layouts
    ]
    return ours, np.min([result or (TIME_LIMIT, np.nan) for result in results], axis=0), robust


def run(folder):
    table = Table(
        "data",
        "rows",
        "loss",
        "alpha",
        "fit, ms",
        "peer, ms",
        "ratio",
        "predict, ms",
        "ratio",
        "robust / classical",
    )
    results = []
    for name, rows, loss, alpha in CASES:
        ours, theirs, robust = compare(*first_rows(folder, name, rows), loss, alpha)
        results.append((*(theirs / ours), robust / ours[0]))
        fit, predict, extra = map(times, results[-1])
        table.add(
            name,
            rows,
            loss,
            alpha,
            milliseconds(ours[0]),
            milliseconds(theirs[0]),
            fit,
            milliseconds(ours[1]),
            predict,
            extra,
        )
    fits, predictions, extras = np.transpose(results)
    return table.under(
        f"Fitting: {summarise(fits)}\nPrediction: {summarise(predictions)}\n"
        f"The robust fit takes at most {times(max(extras))} the time of the classical one."
    )
