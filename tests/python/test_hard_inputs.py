"""Inputs on which similar software fails."""

import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning

from helpers import (
    LOSSES,
    NORMS,
    REGRESSION_LOSSES,
    assert_certified_optimum,
    estimator,
    random_data,
    scores,
)
from wasserfit import (
    ConstantModelWarning,
    PiecewiseAffine,
    WassersteinClassifier,
    WassersteinRegressor,
)

each_loss = pytest.mark.parametrize("loss", LOSSES)
each_norm = pytest.mark.parametrize("norm", NORMS)


@pytest.mark.parametrize(("rows", "features"), [(60, 5), (10, 50), (5000, 5)])
def test_separable_classes_have_no_minimiser_at_radius_zero(rows, features):
    X, _ = random_data("logistic", rows, features)
    y = X[:, 0] > np.median(X[:, 0])
    with pytest.warns(ConvergenceWarning, match="no minimiser.*positive radius"):
        model = WassersteinClassifier(radius=0).fit(X, y)
    assert model.status_ == "no_minimiser"
    assert np.isfinite(model.predict_proba(X)).all()
    assert model.score(X, y) == 1
    assert WassersteinClassifier(radius=1e-3).fit(X, y).status_ == "optimal"


def test_a_feature_seen_in_one_class_only_at_radius_zero():
    X, y = random_data("logistic", 200)
    rare = (y > 0) & (np.arange(200) < 20)
    assert WassersteinClassifier(radius=0).fit(np.c_[X, rare], y).duality_gap_ <= 1e-6


@each_loss
@each_norm
@pytest.mark.parametrize("flips", [False, True])
def test_a_huge_radius_gives_the_best_constant(loss, norm, flips):
    label_cost = 30 if flips and loss not in REGRESSION_LOSSES else np.inf
    X, y = random_data(loss, rows=61)
    with pytest.warns(ConstantModelWarning, match="smaller radius"):
        model = estimator(loss, radius=20, norm=norm, label_cost=label_cost).fit(X, y)
    assert not model.coef_.any()
    assert_certified_optimum(model, X, y)
    known = {
        "logistic": np.log(np.sum(y > 0) / max(1, np.sum(y < 0))),
        "squared": y.mean(),
        "absolute": np.median(y),
    }
    if label_cost == np.inf and loss in known:
        assert model.intercept_ == pytest.approx(known[loss], rel=1e-10)


@pytest.mark.parametrize("loss", ["squared", "absolute", "huber", "pinball"])
def test_a_noiseless_target(loss):
    X, _ = random_data(loss)
    model = estimator(loss, radius=0).fit(X, X @ [1, -2, 0, 3, 0.5] + 7)
    assert_allclose([*model.coef_, model.intercept_], [1, -2, 0, 3, 0.5, 7], atol=1e-6)


@pytest.mark.parametrize("loss", ["squared", "absolute"])
def test_a_noiseless_target_with_the_default_radius(loss):
    X, _ = random_data(loss)
    y = X @ [1, -2, 0, 3, 0.5] + 7
    assert_allclose(estimator(loss).fit(X, y).predict(X), y, atol=1e-5)


@pytest.mark.parametrize("loss", REGRESSION_LOSSES)
@pytest.mark.parametrize("radius", [0, "auto", 0.1])
def test_a_constant_target(loss, radius):
    X, _ = random_data(loss)
    model = estimator(loss, radius=radius).fit(X, np.full(len(X), 0.7))
    assert not model.coef_.any()
    assert (model.intercept_, model.worst_case_loss_, model.duality_gap_) == (0.7, 0, 0)


@pytest.mark.parametrize("radius", [0, 0.01])
def test_median_regression_with_many_ties(radius):
    rng = np.random.default_rng(0)
    X = rng.integers(0, 3, (400, 4)).astype(float)
    y = X[:, 0] + rng.choice([-1, 0, 0, 0, 1], 400)
    model = WassersteinRegressor("absolute", radius=radius).fit(X, y)
    assert_certified_optimum(model, X, y)
    assert_allclose(model.coef_, [1, 0, 0, 0], atol=1e-5)


@each_loss
@each_norm
@pytest.mark.parametrize("radius", [0, 0.02])
def test_degenerate_columns_and_duplicate_rows(loss, norm, radius):
    X, y = random_data(loss)
    X = np.c_[X, X[:, 0], np.full(60, 3.0), np.zeros(60), X[:, 1] - 2 * X[:, 2]]
    X, y = np.r_[X, X[:20]], np.r_[y, y[:20]]
    assert_certified_optimum(estimator(loss, radius=radius, norm=norm).fit(X, y), X, y)


@pytest.mark.parametrize("loss", ["logistic", "hinge", "smooth_hinge"])
def test_one_row_of_each_class(loss):
    X, y = np.array([[1.0, 2], [3, -1]]), np.array([-1.0, 1])
    assert_certified_optimum(estimator(loss, radius=0.1).fit(X, y), X, y)


@each_loss
@each_norm
@pytest.mark.parametrize("radius", [0, 0.01])
def test_columns_of_very_different_sizes(loss, norm, radius):
    X, y = random_data(loss)
    sizes = np.array([1e-6, 1e9, 1, 1e3, 1e-3])
    model = estimator(loss, radius=radius, norm=norm).fit(X * sizes, y)
    model.coef_ = model.coef_ * sizes  # the same problem, in units that the judge can handle
    assert_certified_optimum(model, X, y, feature_costs=sizes if radius else None)


@each_loss
@pytest.mark.parametrize("sparse", [False, True])
def test_an_offset_changes_only_the_intercept(loss, sparse):
    X, y = (np.round(values * 1024) / 1024 for values in random_data(loss, features=30))
    if sparse:
        X[:, 1:] *= np.abs(X[:, 1:]) > 2.8
    form = scipy.sparse.csr_array if sparse else np.asarray
    plain = estimator(loss, tol=1e-9).fit(form(X), y)
    X[:, 0] += 1e9
    moved = estimator(loss, tol=1e-9).fit(form(X), y + (1e9 if loss in REGRESSION_LOSSES else 0))
    assert_allclose(moved.coef_, plain.coef_, atol=1e-5)
    assert moved.worst_case_loss_ == pytest.approx(plain.worst_case_loss_, rel=1e-8)


@each_loss
@each_norm
def test_whole_weights_repeat_rows(loss, norm):
    X, y = random_data(loss)
    weights = np.random.default_rng(0).integers(0, 4, len(y))
    parameters = {"norm": norm, "standardize": True, "label_cost": 3}
    weighted = estimator(loss, **parameters).fit(X, y, weights)
    repeated = estimator(loss, **parameters).fit(X.repeat(weights, axis=0), y.repeat(weights))
    assert_allclose(scores(weighted, X), scores(repeated, X), atol=1e-7)


def messy_csr(X):
    """Each value in two halves, in descending order, with 64-bit indices."""
    clean = scipy.sparse.csr_array(X[:, ::-1])
    messy = scipy.sparse.csr_array(
        (clean.data.repeat(2) / 2, X.shape[1] - 1 - clean.indices.repeat(2), 2 * clean.indptr),
        X.shape,
    )
    messy.indices, messy.indptr = messy.indices.astype(np.int64), messy.indptr.astype(np.int64)
    return messy


FORMS = {
    "uint8": lambda X: X.astype(np.uint8),
    "bool": lambda X: X.astype(bool),
    "float32": lambda X: X.astype(np.float32),
    "big_endian": lambda X: X.astype(">f8"),
    "fortran": np.asfortranarray,
    "strided": lambda X: X.repeat(2, axis=0).repeat(3, axis=1)[::2, ::3],
    "reversed": lambda X: X[::-1].copy()[::-1],
    "read_only": lambda X: np.broadcast_to(X, X.shape),
    "list": np.ndarray.tolist,
    "csr": scipy.sparse.csr_matrix,
    "csr_float32": lambda X: scipy.sparse.csr_array(X, dtype=np.float32),
    "csr_messy": messy_csr,
    "csc": scipy.sparse.csc_array,
    "coo": scipy.sparse.coo_matrix,
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("threshold", [0.5, 2.5])
def test_every_array_form_gives_the_same_model(form, threshold):
    X, y = random_data("logistic", 203, 21)
    X = (threshold < X).astype(float)
    given = FORMS[form](X)

    def contents():
        parts = [getattr(given, name, ()) for name in ("data", "indices", "indptr")]
        return [np.array(part) for part in (parts if scipy.sparse.issparse(given) else [given])]

    before = contents()
    model = WassersteinClassifier(tol=1e-10).fit(given, y)
    expected = WassersteinClassifier(tol=1e-10).fit(X, y).decision_function(X)
    assert_allclose(model.decision_function(given), expected, atol=1e-5)
    for old, new in zip(before, contents(), strict=True):
        assert_array_equal(old, new)


def changed(array, index, value):
    array = np.array(array, dtype=float)
    array[index] = value
    return array


X, Y = random_data("logistic")
BAD_DATA = {
    "NaN at row 3, column 1": (changed(X, (3, 1), np.nan), Y),
    "infinity at row 5": (scipy.sparse.csr_array(changed(X, (5, 0), np.inf)), Y),
    "too large": (X * 1e200, Y),
    "y contains NaN": (X, changed(Y, 2, np.nan)),
    "0 sample": (X[:0], Y[:0]),
    "only one class": (X, np.ones(60)),
    "60 rows, but got 59": (X, Y[1:]),
    "sample_weight must be finite and not negative": (X, Y, changed(np.ones(60), 0, -1)),
    "sample_weight has shape": (X, Y, np.ones(3)),
    "sample_weight is zero": (X, Y, np.zeros(60)),
    "class 1 has no row of positive weight": (X, Y, Y < 0),
    "label 1 .* only one class": (X, np.c_[Y > 0, np.zeros(60)]),
}


@pytest.mark.parametrize("message", BAD_DATA)
def test_bad_data_is_refused_and_the_earlier_model_kept(message):
    model = WassersteinClassifier().fit(X[:, :2], np.where(Y > 0, "a", "b"))
    before = model.predict(X[:, :2])
    with pytest.raises(ValueError, match=message):
        model.fit(*BAD_DATA[message])
    assert_array_equal(model.predict(X[:, :2]), before)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"radius": -1}, "radius must be finite and not negative, not -1"),
        ({"radius": np.nan}, "radius"),
        ({"radius": "big"}, "radius must be a number or 'auto'"),
        ({"norm": 3}, "norm must be 1, 2 or inf"),
        ({"label_cost": 0}, "label_cost must be positive"),
        ({"metric": "both"}, "metric must be one of separable, joint"),
        ({"loss": "hinge"}, "hinge loss is for classification"),
        ({"loss": "l2"}, "loss must be one of"),
        ({"loss": "pinball", "quantile": 0}, "quantile must be strictly between"),
        ({"loss": "pinball", "quantile": 1}, "quantile must be strictly between"),
        ({"loss": "huber", "delta": 0}, "delta must be positive"),
        ({"loss": PiecewiseAffine([1, 2], [0, 0])}, "unbounded below"),
        ({"loss": PiecewiseAffine([-1, 1], [0])}, "as many offsets"),
        ({"feature_costs": [1, 2]}, "size 5"),
        ({"feature_costs": [1, 1, 1, 1, -1]}, "feature_costs must be at least 0"),
        ({"feature_costs": np.ones((5, 5))}, "singular"),
        ({"tol": 0}, "tol"),
        ({"max_iter": 0}, "max_iter"),
        ({"standardize": "no"}, "standardize must be True or False"),
    ],
)
def test_bad_parameters_are_refused(parameters, message):
    with pytest.raises(ValueError, match=message):
        WassersteinRegressor(**parameters).fit(X, Y)


def test_reordered_columns_are_refused():
    frame = pd.DataFrame(X, columns=list("abcde"))
    with pytest.raises(ValueError, match="same order"):
        WassersteinClassifier().fit(frame, Y).predict(frame[list("badce")])


@pytest.mark.parametrize("labels", [(0, 1), (1, 2), ("no", "yes"), (False, True), (-1.0, 1.0)])
@pytest.mark.parametrize("direction", [1, -1])
def test_the_spelling_and_order_of_labels_do_not_matter(labels, direction):
    order = np.argsort(direction * Y)
    model = WassersteinClassifier().fit(X[order], np.array(labels)[(Y[order] > 0).astype(int)])
    assert_allclose(model.coef_, WassersteinClassifier().fit(X, Y).coef_, atol=1e-9)
    positive = model.predict(X) == labels[1]
    assert_array_equal(positive, model.decision_function(X) > 0)
    assert_array_equal(positive, model.predict_proba(X)[:, 1] > 0.5)


MEMORY_SCRIPT = """
import resource, sys, numpy as np, wasserfit
loss, rows, features, order = sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4]
rng = np.random.default_rng(0)
X = np.empty((rows, features), order=order)
rng.standard_normal(out=X)
y = X[:, 0] + rng.normal(size=rows)
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
assert wasserfit.WassersteinRegressor(loss).fit(X, y).duality_gap_ <= 1e-6
print((resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) * 1024 / X.nbytes)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="ru_maxrss is in kilobytes on Linux only")
@pytest.mark.parametrize(
    ("shape", "share_of_data"),
    [("pinball 2000000 5 C", 8), ("huber 100000 200 C", 0.5), ("huber 100000 200 F", 0.5)],
)
def test_memory_follows_the_data_and_arrays_are_not_copied(shape, share_of_data):
    used = subprocess.check_output([sys.executable, "-c", MEMORY_SCRIPT, *shape.split()])
    assert float(used) < share_of_data


def test_ctrl_c_stops_a_long_fit():
    big = random_data("hinge", 6000, 3000)
    model = WassersteinClassifier("hinge", norm=1, label_cost=1, radius=1e-3, tol=1e-10).fit(X, Y)
    before, sent = model.coef_, []

    def press():  # runs only because the fit releases the GIL
        sent.append(time.monotonic())
        os.kill(os.getpid(), signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.3, press).start()
            model.fit(*big)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert time.monotonic() - sent[0] < 0.5
    assert model.n_features_in_ == 5
    assert_array_equal(model.fit(X, Y).coef_, before)


@pytest.mark.filterwarnings("ignore::wasserfit.ConstantModelWarning")
def test_tiny_nearly_separable_tables_are_all_certified():
    for seed in range(3200):
        rng = np.random.default_rng(seed)
        rows, features = rng.integers(3, 30), rng.integers(1, 8)
        X = rng.normal(size=(rows, features))
        X[:, : features // 2] = X[:, : features // 2] > 0.3
        noisy = X @ rng.normal(size=features) + rng.choice([0, 1]) * rng.normal(size=rows)
        y = noisy > rng.normal()
        y[0] = not y[1]
        model = WassersteinClassifier(radius=10 ** rng.uniform(-3.5, -1)).fit(X, y)
        assert model.duality_gap_ <= 1e-6, seed
