"""Each feature through C++, Python and the command, beside scikit-learn's ordinary model."""

import subprocess
import tempfile
import warnings
from pathlib import Path

import numpy as np
from sklearn import linear_model, neural_network, svm
from sklearn.preprocessing import minmax_scale

import wasserfit
from datasets import load
from measure import best_time, isolated, milliseconds, times
from pages import Table
from wasserfit import WassersteinClassifier, audit, kernels, support

TIME_LIMIT = 20
RADII = [0.01, 0.1]
DATA = ("climate_model", "ijcnn1_test")
# A feature's estimator, its flags and its peer. time_library.cpp has the same features.
FITS = {
    "logistic": (WassersteinClassifier(), "--radius auto", linear_model.LogisticRegression()),
    "hinge, label cost 1": (
        WassersteinClassifier("hinge", label_cost=1),
        "--radius auto --loss hinge --label-cost 1",
        svm.LinearSVC(loss="hinge"),
    ),
    "logistic, norm inf": (
        WassersteinClassifier(norm=np.inf),
        "--radius auto --norm inf",
        linear_model.LogisticRegression(l1_ratio=1, solver="liblinear"),
    ),
    "huber": (
        wasserfit.WassersteinRegressor("huber"),
        "--radius auto --loss huber",
        linear_model.HuberRegressor(),
    ),
    "ridge": (wasserfit.RegularizedRegressor(), "--alpha 1 --loss squared", linear_model.Ridge()),
    "search": (wasserfit.WassersteinClassifierCV(), "", linear_model.LogisticRegressionCV()),
    "kernel": (
        WassersteinClassifier("hinge", kernel=kernels.Gaussian()),
        "--radius auto --loss hinge --kernel gaussian",
        svm.SVC(),
    ),
    "support": (
        WassersteinClassifier("hinge", radius=0.1, norm=np.inf, support=support.Box(-1, 1)),
        "--radius 0.1 --loss hinge --norm inf --support box:-1:1",
        None,
    ),
    "network": (
        wasserfit.NetworkClassifier(max_iter=10, random_state=0),
        "--hidden 100 --max-iter 10",
        neural_network.MLPClassifier(max_iter=10),
    ),
}
MOST_ROWS = {"kernel": 20_000, "support": 20_000}


def job(feature, model, X, y):
    if feature in FITS:
        return lambda: model.fit(X, y)
    model.fit(X, y)
    if feature == "predict":
        return lambda: model.predict_proba(X)
    return lambda: (
        audit.risk_bounds(model, X, y, RADII),
        audit.worst_case_loss(model, X, y, RADII),
    )


def peer_time(*arguments):
    call = job(*arguments)
    yield None
    yield best_time(call)


def output_of(*command):
    return subprocess.run(list(map(str, command)), check=True, capture_output=True).stdout


def command_time(feature, table, saved):
    fit = ["wasserfit", "fit", table, "--no-standardize", "-o", saved]
    if feature in FITS:
        return best_time(lambda: output_of(*fit, *FITS[feature][1].split()))
    output_of(*fit, "--radius", "auto")
    radii = ["--radius", *RADII] if feature == "audit" else []
    return best_time(lambda: output_of("wasserfit", feature, saved, table, *radii))


def compare(feature, X, y, scratch):
    """Return the seconds in C++, in Python, of the command and of the peer, if it has a time."""
    model, _, peer = FITS.get(feature, FITS["logistic"])
    binary, table = scratch / "data", scratch / "data.csv"
    np.concatenate([X.ravel(), y]).tofile(binary)
    np.savetxt(table, np.column_stack([X, y]), "%.6g", ",")
    return (
        float(output_of("time_library", feature, binary, X.shape[1])),
        best_time(job(feature, model, X, y)),
        command_time(feature, table, scratch / "model.json"),
        None
        if peer is None or feature == "audit"
        else isolated(peer_time, feature, peer, X, y, limit=TIME_LIMIT),
    )


def run(folder):
    warnings.simplefilter("ignore")
    columns = "C++, ms", "Python, ms", "command, ms", "scikit-learn, ms", "ratio to Python"
    table = Table("feature", "rows", *columns)
    for feature in [*FITS, "predict", "audit"]:
        for name in DATA:
            X, y = load(folder, name)
            rows = MOST_ROWS.get(feature, len(y))
            X, y = minmax_scale(X[:rows], (-1, 1)).round(5), (y[:rows] + 1) / 2
            with tempfile.TemporaryDirectory() as scratch:
                *ours, theirs = compare(feature, np.ascontiguousarray(X), y, Path(scratch))
            peer = (milliseconds(theirs), times(theirs / ours[1])) if theirs else ("", "")
            table.add(feature, f"{len(y):,}", *map(milliseconds, ours), *peer)
    return table.under("The command's time includes reading the CSV file and writing its results.")
