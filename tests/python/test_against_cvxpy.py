"""Random problems against the programs of the theorems."""

import numpy as np
import pytest
import scipy.sparse
from sklearn.exceptions import ConvergenceWarning

from conic_model import CLASSIFICATION_LOSSES
from helpers import (
    LOSSES,
    NORMS,
    REGRESSION_LOSSES,
    assert_certified_optimum,
    estimator,
    judged_value,
    random_data,
)
from wasserfit import PiecewiseAffine, WassersteinClassifier, WassersteinRegressor

each_norm = pytest.mark.parametrize("norm", NORMS)
each_loss = pytest.mark.parametrize("loss", LOSSES)


@each_norm
@pytest.mark.parametrize("loss", CLASSIFICATION_LOSSES)
@pytest.mark.parametrize("label_cost", [np.inf, 2, 0.3])
@pytest.mark.parametrize("fit_intercept", [True, False])
def test_classification(loss, norm, label_cost, fit_intercept):
    X, y = random_data(loss, seed=1)
    model = estimator(
        loss, radius=0.02, norm=norm, label_cost=label_cost, fit_intercept=fit_intercept
    )
    assert_certified_optimum(model.fit(X, y), X, y)


@each_norm
@pytest.mark.parametrize("loss", REGRESSION_LOSSES)
@pytest.mark.parametrize(
    ("label_cost", "metric"),
    [(np.inf, "joint"), (0.6, "joint"), (0.6, "separable"), (5, "separable")],
)
def test_regression(loss, norm, label_cost, metric):
    X, y = random_data(loss, seed=2)
    model = estimator(
        loss, radius=0.1, norm=norm, label_cost=label_cost, metric=metric, delta=0.4, quantile=0.8
    )
    assert_certified_optimum(model.fit(X, y), X, y)


@each_loss
@each_norm
@pytest.mark.parametrize("label_cost", [np.inf, 1])
def test_more_features_than_rows(loss, norm, label_cost):
    X, y = random_data(loss, rows=25, features=300, seed=3)
    model = estimator(loss, radius=0.05, norm=norm, label_cost=label_cost)
    assert_certified_optimum(model.fit(X, y), X, y)


@each_loss
@each_norm
def test_sparse_features(loss, norm):
    X, y = random_data(loss, rows=200, features=40, seed=4)
    X = scipy.sparse.csr_array(np.where(np.abs(X) > 2.5, X, 0))
    assert_certified_optimum(estimator(loss, radius=0.01, norm=norm).fit(X, y), X, y)


@each_loss
def test_radius_zero(loss):
    X, y = random_data(loss, seed=5)
    assert_certified_optimum(estimator(loss, radius=0).fit(X, y), X, y)


@each_loss
@each_norm
def test_weights_and_feature_costs(loss, norm):
    X, y = random_data(loss, seed=6)
    weights = np.random.default_rng(6).lognormal(size=len(y))
    model = estimator(
        loss, radius=0.02, norm=norm, label_cost=2, feature_costs=[1, np.inf, 0.2, 5, np.inf]
    )
    assert_certified_optimum(model.fit(X, y, weights), X, y, weights)


@each_norm
@pytest.mark.parametrize("loss", ["hinge", "huber"])
@pytest.mark.parametrize("matrix", [False, True])
@pytest.mark.parametrize("standardize", [False, True])
def test_costs_multiply_the_standardisation(loss, norm, matrix, standardize):
    rng = np.random.default_rng(7)
    X, y = random_data(loss, seed=7)
    X *= [1, 10, 0.3, 2, 1]
    weights = rng.uniform(0.5, 2, len(y))
    costs = np.eye(5) + 0.3 * rng.normal(size=(5, 5)) if matrix else rng.uniform(0.5, 2, 5)
    model = estimator(loss, radius=0.02, norm=norm, feature_costs=costs, standardize=standardize)
    deviations = np.sqrt(np.diag(np.cov(X.T, aweights=weights, ddof=0))) if standardize else 1
    model.fit(X, y, weights)
    assert_certified_optimum(model, X, y, weights, feature_costs=costs / deviations)


@pytest.mark.filterwarnings("ignore::wasserfit.ConstantModelWarning")
@pytest.mark.parametrize("seed", range(18))
@pytest.mark.parametrize("kind", [WassersteinClassifier, WassersteinRegressor])
def test_random_piecewise_affine_losses(kind, seed):
    rng = np.random.default_rng(seed)
    pieces = rng.integers(0, 6)
    loss = PiecewiseAffine(
        [-2, rng.choice([0, 0.3]), *rng.uniform(-2, 1, pieces)], rng.uniform(0.1, 2, pieces + 2)
    )
    X, y = random_data("hinge" if kind is WassersteinClassifier else "absolute", seed=seed)
    model = kind(loss, radius=0.02, norm=NORMS[seed % 3], label_cost=[np.inf, 1][seed % 2])
    assert_certified_optimum(model.fit(X, y), X, y)


@each_loss
@pytest.mark.parametrize("max_iter", [1, 2, 3])
def test_an_unfinished_fit_says_so_and_its_bounds_hold(loss, max_iter):
    X, y = random_data(loss, seed=8)
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        model = estimator(loss, radius=0.02, label_cost=1, tol=1e-12, max_iter=max_iter).fit(X, y)
    assert model.status_ == "iteration_limit"
    assert model.lower_bound_ <= judged_value(model, X, y) * (1 + 1e-8)
    assert model.worst_case_loss_ == pytest.approx(judged_value(model, X, y, of_model=True), 1e-7)


@each_loss
@each_norm
@pytest.mark.parametrize("label_cost", [np.inf, 1])
def test_tight_tolerance(loss, norm, label_cost):
    X, y = random_data(loss, rows=200, features=10, seed=9)
    model = estimator(loss, radius=0.02, norm=norm, label_cost=label_cost, tol=1e-10).fit(X, y)
    assert model.duality_gap_ <= 1e-10
    assert_certified_optimum(model, X, y)
