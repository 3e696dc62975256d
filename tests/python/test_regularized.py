"""The classical models, against scikit-learn and CVXPY."""

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import is_classifier
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.svm import SVC, SVR

import wasserfit
from conic_model import classical_program, kernel_factor
from helpers import LOSSES, classical, random_data, scores, solved
from wasserfit import (
    RegularizedClassifier,
    RegularizedClassifierCV,
    RegularizedRegressor,
    RegularizedRegressorCV,
    WassersteinRegressor,
    kernels,
)

SHAPES = [(60, 5), (25, 90), (3000, 12)]


def weights_for(y):
    return np.random.default_rng(0).uniform(0.1, 3, len(y))


@pytest.mark.parametrize("form", ["l2", "l1", "tikhonov", "kernel"])
@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("loss", LOSSES)
def test_against_cvxpy(loss, fit_intercept, form):
    X, y = random_data(loss, 70, 6)
    parameters = {"alpha": 0.7, "fit_intercept": fit_intercept}
    parameters |= {
        "l1": {"penalty": "l1"},
        "tikhonov": {"tikhonov": np.diff(np.eye(6), axis=0)},
    }.get(form, {})
    kernel = kernels.Gaussian(0.2) if form == "kernel" else None
    model = classical(loss, kernel=kernel, **parameters).fit(X, y, weights_for(y))
    optimum = solved(
        classical_program(
            kernel_factor(kernel(X)) if kernel else X,
            y,
            classify=is_classifier(model),
            loss=loss,
            sample_weight=weights_for(y),
            **parameters,
        )
    )
    assert model.objective_ == pytest.approx(optimum, rel=2e-6)
    assert model.lower_bound_ <= optimum * (1 + 1e-8)
    assert model.duality_gap_ <= 1e-6


@pytest.mark.parametrize("shape", SHAPES)
def test_ridge(shape):
    X, y = random_data("squared", *shape)
    model, peer = (
        kind(alpha=3.0).fit(X, y, weights_for(y)) for kind in (RegularizedRegressor, Ridge)
    )
    assert_allclose(model.coef_, peer.coef_, atol=1e-8)
    assert model.intercept_ == pytest.approx(peer.intercept_)
    objective = weights_for(y) @ (peer.predict(X) - y) ** 2 + 3 * peer.coef_ @ peer.coef_
    assert model.objective_ == pytest.approx(objective)


@pytest.mark.parametrize("shape", SHAPES)
def test_lasso(shape):
    X, y = random_data("squared", *shape)
    model = RegularizedRegressor(alpha=2 * len(y) * 0.2, penalty="l1", tol=1e-10).fit(X, y)
    peer = Lasso(0.2, tol=1e-12, max_iter=100000).fit(X, y)
    assert_allclose(model.coef_, peer.coef_, atol=1e-5)
    assert_array_equal(model.coef_ == 0, peer.coef_ == 0)


@pytest.mark.parametrize("shape", SHAPES)
def test_logistic_regression(shape):
    X, y = random_data("logistic", *shape)
    model = RegularizedClassifier(alpha=0.25, class_weight="balanced", tol=1e-10).fit(X, y)
    peer = LogisticRegression(
        C=2, class_weight="balanced", solver="newton-cholesky", tol=1e-12
    ).fit(X, y)
    assert_allclose(model.predict_proba(X), peer.predict_proba(X), atol=1e-5)


@pytest.mark.parametrize("penalty", ["l2", "l1"])
@pytest.mark.parametrize("loss", ["logistic", "hinge", "squared"])
def test_the_methods_for_sparse_data_agree_with_those_for_dense(loss, penalty):
    rng = np.random.default_rng(0)
    X = scipy.sparse.random(500, 700, density=0.01, random_state=0, format="csr")
    y = np.sign(X @ rng.normal(size=700) + rng.normal(size=500) / 3)
    sparse, dense = (
        classical(loss, penalty=penalty, alpha=0.5).fit(A, y) for A in (X, X.toarray())
    )
    assert sparse.objective_ == pytest.approx(dense.objective_, rel=2e-6)


@pytest.mark.parametrize(("rows", "error"), [(200, 1e-9), (1500, 2e-3)])
def test_kernel_ridge(rows, error):
    X, y = random_data("squared", rows)
    model = RegularizedRegressor(alpha=0.1, kernel=kernels.Gaussian(0.2), fit_intercept=False).fit(
        X, y, weights_for(y)
    )
    peer = KernelRidge(0.1, kernel="rbf", gamma=0.2).fit(X, y, weights_for(y))
    assert_allclose(model.predict(X + 0.1), peer.predict(X + 0.1), atol=error)


@pytest.mark.parametrize("rows", [80, 900])
@pytest.mark.parametrize(("loss", "kind"), [("hinge", SVC), ("epsilon_insensitive", SVR)])
def test_support_vector_machines(loss, kind, rows):
    X, y = random_data(loss, rows)
    model = classical(loss, alpha=0.25, kernel=kernels.Gaussian(), tol=1e-9).fit(X, y)
    peer = kind(C=2, tol=1e-9).fit(X, y)
    assert_allclose(scores(model, X), scores(peer, X), atol=1e-4)
    assert_array_equal(model.support_, np.sort(peer.support_))


@pytest.mark.parametrize("fit_intercept", [True, False])
def test_the_min_kernel_with_ties_and_zeros(fit_intercept):
    rng = np.random.default_rng(0)
    X = np.round(rng.random((300, 1)), 2)
    X[:9] = 0
    X[9:12] = X[12:15] + 1e-15
    y, at = np.sin(6 * X[:, 0]) + rng.normal(size=300), np.linspace(0, 1.5, 77)[:, None]
    for model in (RegularizedRegressor(alpha=0.05), WassersteinRegressor(radius=0.003, tol=1e-12)):
        model.set_params(fit_intercept=fit_intercept, kernel="precomputed")
        expected = model.fit(np.minimum(X, X.T), y, weights_for(y)).predict(np.minimum(at, X.T))
        model.set_params(kernel=kernels.Min()).fit(X, y, weights_for(y))
        assert_allclose(model.predict(at), expected, atol=1e-5)


def test_the_min_kernel_needs_no_matrix():
    rng = np.random.default_rng(0)
    X = rng.random((400_000, 1))
    model = RegularizedRegressor(kernel=kernels.Min(), alpha=100).fit(
        X, np.sin(6 * X[:, 0]) + rng.normal(size=len(X))
    )
    assert_allclose(model.predict(X), np.sin(6 * X[:, 0]), atol=0.15)


def test_the_robust_squared_fit_is_a_ridge_fit():
    X, y = random_data("squared")
    robust = WassersteinRegressor(radius=0.1, tol=1e-12).fit(X, y)
    alpha = (
        len(y) * 0.1 * np.sqrt(np.mean((robust.predict(X) - y) ** 2)) / np.linalg.norm(robust.coef_)
    )
    assert_allclose(RegularizedRegressor(alpha=alpha).fit(X, y).coef_, robust.coef_, atol=1e-5)


def test_alpha_zero_is_least_squares():
    X, y = random_data("squared")
    assert_allclose(
        RegularizedRegressor(alpha=0).fit(X, y).coef_, LinearRegression().fit(X, y).coef_
    )


def test_tikhonov_with_features_of_any_size():
    X, y = random_data("squared")
    G, sizes = np.diff(np.eye(5), axis=0), np.geomspace(1e-4, 1e7, 5)
    plain = RegularizedRegressor(tikhonov=G, alpha=20).fit(X, y)
    scaled = RegularizedRegressor(tikhonov=G * sizes, alpha=20).fit(X * sizes, y)
    assert_allclose(scaled.coef_ * sizes, plain.coef_)


@pytest.mark.parametrize(
    ("loss", "shape", "parameters"),
    [
        ("squared", (80, 6), {}),
        ("squared", (30, 70), {}),
        ("squared", (80, 6), {"penalty": "l1"}),
        ("squared", (80, 6), {"kernel": kernels.Gaussian()}),
        ("huber", (80, 6), {"kernel": kernels.Gaussian()}),
    ],
)
def test_a_path_matches_a_grid_search(loss, shape, parameters):
    X, y = random_data(loss, *shape)
    alphas, options = [10, 1, 0.1], {"cv": KFold(4), "scoring": "neg_mean_absolute_error"}
    parameters = {**parameters, "tol": 1e-10}
    search = GridSearchCV(classical(loss, **parameters), {"alpha": alphas}, **options).fit(X, y)
    model = RegularizedRegressorCV(loss, alphas=alphas, **options, **parameters).fit(X, y)
    assert_allclose(
        model.cv_results_["mean_test_score"], search.cv_results_["mean_test_score"], rtol=1e-4
    )
    assert model.best_params_ == search.best_params_
    assert_allclose(model.predict(X), search.predict(X))


@pytest.mark.parametrize(("penalty", "power"), [("l2", 2), ("l1", 1)])
def test_the_default_alphas_follow_the_scale_of_the_data(penalty, power):
    X, y = random_data("logistic", 150)
    small, large = (
        RegularizedClassifierCV(penalty=penalty).fit(factor * X, y) for factor in (1, 1000)
    )
    assert_allclose(large.alphas_, small.alphas_ * 1000**power)
    assert 0 < small.best_index_ == large.best_index_ < 19


@pytest.mark.parametrize(
    "model",
    [
        RegularizedRegressor("huber", alpha=2, delta=0.5, tikhonov=np.ones((2, 5))),
        RegularizedRegressorCV(kernels=[kernels.Gaussian(0.1), kernels.Laplacian(0.1)], cv=3),
        RegularizedClassifierCV("hinge", penalty="l1", cv=3),
    ],
)
def test_models_are_saved_whole(model, tmp_path):
    X, y = random_data(model.loss)
    wasserfit.save(model.fit(X, y), tmp_path / "model.json")
    loaded = wasserfit.load(tmp_path / "model.json")
    assert_array_equal(scores(loaded, X), scores(model, X))
    assert loaded.objective_ == model.objective_
    assert loaded.fit(X, y).objective_ == pytest.approx(model.objective_)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"alpha": -1}, "alpha must be finite and not negative"),
        ({"penalty": "elasticnet"}, "penalty must be one of l2, l1"),
        ({"penalty": "l1", "kernel": kernels.Gaussian()}, "with a kernel the penalty is l2"),
        ({"penalty": "l1", "tikhonov": np.eye(5)}, "for the l2 penalty"),
        ({"tikhonov": np.eye(4)}, "a column for each of the 5 features"),
        ({"tikhonov": np.full((1, 5), np.nan)}, "finite"),
    ],
)
def test_refusals(parameters, message):
    with pytest.raises(ValueError, match=message):
        RegularizedRegressor(**parameters).fit(*random_data("squared"))
