"""Robust models with kernels."""

import pickle

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.datasets import load_iris, make_circles
from sklearn.metrics import get_scorer
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.preprocessing import scale

import wasserfit
from conic_model import kernel_factor, loss_and_modulus
from helpers import (
    APPROXIMATIONS,
    EXACT_KERNELS,
    KERNELS,
    LOSSES,
    WARPED,
    classical,
    estimator,
    in_domain,
    judged_value,
    random_data,
    scores,
)
from wasserfit import (
    ConstantModelWarning,
    WassersteinClassifier,
    WassersteinClassifierCV,
    WassersteinRegressor,
    WassersteinRegressorCV,
    kernels,
)


def assert_certified(model, X, y, weights=None):
    K = model.kernel_(X)
    F = kernel_factor(K)
    optimum = judged_value(model, F, y, weights)
    assert model.duality_gap_ <= 1e-6
    assert model.worst_case_loss_ == pytest.approx(optimum, rel=2e-6)
    assert model.lower_bound_ <= optimum * (1 + 2e-7)

    beta = np.ravel(model.dual_coef_)
    assert_allclose(K[:, model.support_] @ beta + model.intercept_, scores(model, X), atol=1e-7)
    linear = clone(model)
    linear.radius_, linear.intercept_ = model.radius_, model.intercept_
    linear.coef_ = F[model.support_].T @ beta
    own = judged_value(linear, F, y, weights, of_model=True)
    assert model.worst_case_loss_ == pytest.approx(own, rel=2e-7)


@pytest.mark.parametrize("label_cost", [np.inf, 0.15])
@pytest.mark.parametrize("rows", [40, 130])
@pytest.mark.parametrize("loss", LOSSES)
def test_every_loss_against_cvxpy(loss, rows, label_cost):
    X, y = random_data(loss, rows, 3, seed=rows)
    weights = np.random.default_rng(0).uniform(0.2, 2, rows)
    model = estimator(
        loss,
        kernel=kernels.Gaussian(0.4),
        radius=0.01,
        label_cost=label_cost,
        fit_intercept=rows == 40,
    )
    if not is_classifier(model) and rows == 40:
        model.set_params(metric="joint")
    assert_certified(model.fit(X, y, weights), X, y, weights)


@pytest.mark.parametrize("loss", ["hinge", "squared"])
@pytest.mark.parametrize("kernel", [*EXACT_KERNELS, WARPED], ids=str)
def test_every_kernel_against_cvxpy(kernel, loss):
    X, y = random_data(loss, 45, 3)
    X = in_domain(kernel, X)
    assert_certified(estimator(loss, kernel=kernel, radius=0.01).fit(X, y), X, y)


@pytest.mark.parametrize("fit_intercept", [False, True])
@pytest.mark.parametrize("label_cost", [0.03, 0.1, 0.25])
@pytest.mark.parametrize("features", [3, 30])
def test_the_hinge_loss_with_cheap_flips(features, label_cost, fit_intercept):
    # With many features every margin can be 1. With few, the kernel matrix is nearly singular.
    X, y = random_data("hinge", 140, features, seed=features)
    X, y = np.vstack([X, X[:10]]), np.r_[y, y[:10]]
    weights = np.random.default_rng(0).uniform(0.2, 2, len(y))
    model = WassersteinClassifier(
        "hinge",
        kernel=kernels.Gaussian(),
        radius=0.005,
        label_cost=label_cost,
        fit_intercept=fit_intercept,
    )
    assert_certified(model.fit(X, y, weights), X, y, weights)


def test_a_loss_of_many_pieces():
    X, y = random_data("absolute", 50, 2)
    loss = wasserfit.PiecewiseAffine([-2, -0.5, 0.3, 1], [-1, 0.1, 0.1, -0.4])
    assert_certified(
        WassersteinRegressor(loss, kernel=kernels.Gaussian(), radius=0.01).fit(X, y), X, y
    )


@pytest.mark.filterwarnings("ignore::wasserfit.ConstantModelWarning")
@pytest.mark.parametrize("gamma", [1e-12, 1e-4, 1e4, 1e12])
@pytest.mark.parametrize("loss", ["hinge", "logistic", "squared", "absolute"])
def test_extreme_gamma_and_duplicate_rows(loss, gamma):
    X, y = random_data(loss, 50, 20)
    X[25:] = X[:25]
    assert_certified(estimator(loss, kernel=kernels.Gaussian(gamma), radius=0.01).fit(X, y), X, y)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("loss", ["hinge", "logistic", "squared"])
@pytest.mark.parametrize("size", [1e3, 1e5, 1e6, 1e7, 1e9])
def test_the_certificate_holds_where_the_kernel_matrix_loses_digits(size, loss):
    X, y = random_data(loss, 80, 3)
    for given in (X * [size, 1, 1], X + np.array([size, 0, 0])):
        for model, value in (
            (estimator(loss, radius=0.01), "worst_case_loss_"),
            (classical(loss), "objective_"),
        ):
            optimum = getattr(model.fit(given, y), value)
            model.set_params(kernel=kernels.Linear()).fit(given, y)
            assert model.lower_bound_ <= optimum * (1 + 1e-7)
            assert getattr(model, value) >= optimum * (1 - 1e-6)


@pytest.mark.parametrize("loss", LOSSES)
def test_the_linear_kernel_gives_the_linear_model_on_many_rows(loss):
    X, y = random_data(loss, 1300, 4)
    parameters = {
        "radius": 0.02,
        "label_cost": 1.0,
        "standardize": True,
        "feature_costs": [1, 2, 0.5, 1],
    }
    model = estimator(loss, kernel=kernels.Linear(), **parameters).fit(X, y)
    linear = estimator(loss, **parameters).fit(X, y)
    assert model.worst_case_loss_ == pytest.approx(linear.worst_case_loss_, rel=2e-6)
    assert_allclose(scores(model, X), scores(linear, X), atol=0.05)


@pytest.mark.parametrize("loss", LOSSES)
def test_the_methods_for_many_rows_agree_with_the_linear_model_on_a_factor(loss):
    X, y = random_data(loss, 1100, 2)
    kernel = kernels.Gaussian(0.3)
    linear = estimator(loss, radius=0.003).fit(kernel_factor(kernel(X)), y)
    for given, features in ((kernel, X), ("precomputed", kernel(X))):
        model = estimator(loss, kernel=given, radius=0.003).fit(features, y)
        assert model.worst_case_loss_ == pytest.approx(linear.worst_case_loss_, rel=2e-6)
        assert model.lower_bound_ <= linear.worst_case_loss_


def test_the_hinge_loss_gives_a_sparse_model_that_threads_do_not_change():
    X, y = make_circles(2500, noise=0.1, factor=0.5, random_state=0)
    one, two = (
        WassersteinClassifier("hinge", kernel=kernels.Gaussian(), n_jobs=jobs).fit(X, y)
        for jobs in (1, 2)
    )
    assert len(one.support_) < 400
    assert_array_equal(one.support_vectors_, X[one.support_])
    assert_array_equal(one.dual_coef_, two.dual_coef_)
    assert not hasattr(one, "coef_")


def mean_loss(model, X, y, weights):
    if model.loss == "squared":
        return weights @ (model.predict(X) - y) ** 2
    points = y * scores(model, X) if is_classifier(model) else model.predict(X) - y
    return weights @ loss_and_modulus(model.loss)[0](points).value


@pytest.mark.filterwarnings("ignore::wasserfit.ConstantModelWarning")
@pytest.mark.parametrize(
    ("loss", "label_cost"),
    [("hinge", np.inf), ("logistic", 0.3), ("squared", np.inf), ("absolute", 0.5)],
)
@pytest.mark.parametrize(
    "kernel", [k for k in KERNELS if not isinstance(k, kernels.Polynomial)], ids=str
)
def test_no_move_of_the_inputs_beats_the_worst_case(kernel, loss, label_cost):
    rng = np.random.default_rng(0)
    X, y = random_data(loss, 30, 2)
    X, radius = in_domain(kernel, X), 0.004
    model = estimator(
        loss, kernel=kernel, radius=radius, label_cost=label_cost, radius_space="input"
    ).fit(X, y)
    assert model.radius_ == radius
    order = 2 if loss == "squared" else 1
    even = np.full(len(y), 1 / len(y))
    for _ in range(25):
        # Some mass of some rows moves, mostly up the loss, and some targets change with it.
        directions = rng.normal(size=X.shape)
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        rises = scores(model, in_domain(kernel, X + 1e-4 * directions)) - scores(model, X)
        harm = -y if is_classifier(model) else model.predict(X) - y
        lengths = rng.exponential(size=len(y)) * 10 ** rng.uniform(-3, 0)
        moved = in_domain(kernel, X + (np.sign(rises * harm) * lengths)[:, None] * directions)
        changed = (rng.random(len(y)) < 0.3) & (label_cost < np.inf)
        targets = np.where(changed, -y if is_classifier(model) else y - np.sign(harm), y)
        costs = lengths + np.where(changed, label_cost, 0)
        mass = even * (rng.random(len(y)) < rng.random())
        mass *= min(1, radius**order / max(mass @ costs**order, 1e-300))
        value = mean_loss(model, X, y, even - mass) + mean_loss(model, moved, targets, mass)
        assert value <= model.worst_case_loss_ * (1 + 1e-9)


def test_an_input_radius_is_lifted_by_the_growth_function():
    X, y = random_data("hinge")
    kernel = kernels.Gaussian(0.02)
    model = WassersteinClassifier("hinge", kernel=kernel, radius=0.02, radius_space="input")
    assert model.fit(X, y).feature_radius_ == pytest.approx(kernel.growth(0.02, X))
    lifted = WassersteinClassifier("hinge", kernel=kernel, radius=model.feature_radius_).fit(X, y)
    assert model.worst_case_loss_ == lifted.worst_case_loss_
    # The slope is below 1, and flips must not get cheaper.
    assert model.set_params(label_cost=1.0).fit(X, y).feature_radius_ == pytest.approx(0.02)


def test_a_kernel_sees_the_centred_and_scaled_features():
    X, y = random_data("logistic")
    for kernel in (kernels.Polynomial(), kernels.Gaussian()):
        model = WassersteinClassifier(kernel=kernel, standardize=True)
        expected = WassersteinClassifier(kernel=kernel).fit(scale(X), y).decision_function(scale(X))
        for given in (1000 * X + 7, scipy.sparse.csr_matrix(X)):
            assert_allclose(model.fit(given, y).decision_function(given), expected, atol=1e-6)


def test_several_classes_and_rows_without_weight():
    X, y = load_iris(return_X_y=True)
    weights = np.arange(150) % 3
    kernel = kernels.Gaussian(0.5)
    model = WassersteinClassifier("hinge", kernel=kernel, radius=0.01).fit(X, y, weights)
    assert weights[model.support_].all()
    for k in range(3):
        single = clone(model).fit(X, y == k, weights)
        assert_allclose(model.decision_function(X)[:, k], single.decision_function(X), atol=1e-9)
    given = clone(model).set_params(kernel="precomputed").fit(kernel(X), y, weights)
    assert_allclose(
        given.decision_function(kernel(X[:9], X)), model.decision_function(X[:9]), atol=1e-6
    )


@pytest.mark.parametrize("kind", [kernels.RandomFourierFeatures, kernels.Nystroem])
def test_an_approximation_as_the_kernel_is_the_linear_model_on_its_features(kind):
    X, y = random_data("squared", 200)
    features = kind(kernels.Laplacian(), n_components=30, random_state=5)
    model = WassersteinRegressor(kernel=features, radius=0.01).fit(X, y)
    Z = features.fit_transform(X)
    assert_allclose(
        model.predict(X), WassersteinRegressor(radius=0.01).fit(Z, y).predict(Z), atol=1e-7
    )


def test_a_large_radius_gives_the_constant_model():
    X, y = random_data("hinge")
    with pytest.warns(ConstantModelWarning):
        model = WassersteinClassifier("hinge", kernel=kernels.Gaussian(), radius=2).fit(X, y)
    assert model.support_.size == 0
    assert_array_equal(model.decision_function(X), -1)


@pytest.mark.parametrize("scoring", ["neg_log_loss", get_scorer("neg_log_loss")])
def test_cross_validation_over_kernels_matches_a_grid_search(scoring):
    X, y = make_circles(120, noise=0.15, factor=0.4, random_state=0)
    choices, radii, folds = [kernels.Gaussian(), kernels.Laplacian(0.1)], [0.01, 0.003], KFold(3)
    search = GridSearchCV(
        WassersteinClassifier(standardize=True),
        {"kernel": choices, "radius": radii},
        cv=folds,
        scoring="neg_log_loss",
    ).fit(X, y)
    model = WassersteinClassifierCV(
        kernels=choices, radii=radii, cv=folds, scoring=scoring, standardize=True
    ).fit(X, y)
    assert_allclose(
        model.cv_results_["mean_test_score"], search.cv_results_["mean_test_score"], rtol=3e-3
    )
    assert model.best_params_["kernel"] == search.best_params_["kernel"]
    assert model.kernel_ == search.best_estimator_.kernel_
    assert WassersteinClassifierCV(kernels=[None, *choices], cv=folds).fit(X, y).score(X, y) > 0.9


@pytest.mark.parametrize("loss", ["squared", "huber"])
def test_cross_validation_of_a_precomputed_kernel(loss):
    X, y = random_data(loss, 80)
    kernel = kernels.Gaussian(0.1)
    model = WassersteinRegressorCV(loss, kernel=kernel, cv=3, radii=5).fit(X, y)
    given = clone(model).set_params(kernel="precomputed").fit(kernel(X), y)
    assert_allclose(
        given.cv_results_["mean_test_score"], model.cv_results_["mean_test_score"], rtol=1e-4
    )


@pytest.mark.parametrize("layout", [np.asarray, scipy.sparse.csr_matrix])
@pytest.mark.parametrize("kernel", [*EXACT_KERNELS, *APPROXIMATIONS, kernels.Gaussian()], ids=str)
def test_models_are_saved_whole(kernel, layout, tmp_path):
    X, y = load_iris(return_X_y=True)
    X = layout(in_domain(kernel, X))
    model = WassersteinClassifier(kernel=kernel, standardize=True, radius=0.005).fit(X, y)
    wasserfit.save(model, tmp_path / "model.json")
    for copy in (wasserfit.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model))):
        assert_array_equal(copy.predict_proba(X), model.predict_proba(X))
        assert_array_equal(copy.worst_case_loss_, model.worst_case_loss_)
        assert copy.kernel_ == model.kernel_
        assert copy.kernel == kernel


def test_a_warped_model_pickles_but_is_not_saved(tmp_path):
    X, y = random_data("squared")
    model = WassersteinRegressor(kernel=kernels.Warped(kernels.Gaussian(), np.tanh)).fit(X, y)
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict(X), model.predict(X))
    with pytest.raises(ValueError, match="warped kernel cannot be saved"):
        wasserfit.save(model, tmp_path / "model.json")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("parameters", "X", "message"),
    [
        ({"kernel": "rbf"}, np.eye(2), "one from wasserfit.kernels"),
        ({"kernel": kernels.Gaussian(), "norm": 1}, np.eye(2), "norm must be 2"),
        (
            {"kernel": kernels.Gaussian(), "feature_costs": [1, np.inf]},
            np.eye(2),
            "finite with a kernel",
        ),
        ({"kernel": kernels.Gaussian()}, [[0, 1], [np.nan, 0]], "NaN at row 1"),
        ({"kernel": kernels.Min()}, [[1], [-1]], "at least 0"),
        ({"kernel": kernels.Polynomial(1, 9)}, [[1e40], [-1e40]], "above 1e100"),
        (
            {"kernel": kernels.Polynomial(), "radius_space": "input"},
            np.eye(2),
            "no growth function",
        ),
        (
            {"kernel": kernels.Warped(kernels.Linear(), np.exp), "radius_space": "input"},
            np.eye(2),
            "lipschitz",
        ),
        ({"kernel": "precomputed", "radius_space": "input"}, np.eye(2), "no growth function"),
        ({"kernel": "precomputed", "standardize": True}, np.eye(2), "neither standardize"),
        ({"kernel": "precomputed"}, np.ones((2, 3)), "square"),
        ({"kernel": "precomputed"}, [[1, 2], [2, 1]], "positive semidefinite"),
        ({"kernel": "precomputed"}, [[0, 0.1], [0.1, 0]], "positive semidefinite"),
        ({"kernel": "precomputed"}, [[1, 0.5], [0, 1]], "symmetric"),
    ],
)
def test_refusals(parameters, X, message):
    with pytest.raises(ValueError, match=message):
        WassersteinClassifier(**parameters).fit(X, [0, 1])


def test_a_fit_that_is_too_large_names_the_approximations():
    X = np.random.default_rng(0).normal(size=(1_000_000, 2))
    with pytest.raises(ValueError, match="RandomFourierFeatures or Nystroem"):
        WassersteinRegressor(kernel=kernels.Gaussian()).fit(X, X[:, 0])
