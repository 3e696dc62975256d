"""Cases whose answers are known from formulas or from scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.svm import SVC

from helpers import LOSSES, estimator, random_data, scores
from wasserfit import WassersteinClassifier, WassersteinRegressor


def test_radius_zero_is_least_squares():
    X, y = random_data("squared")
    assert_allclose(
        WassersteinRegressor(radius=0).fit(X, y).coef_,
        LinearRegression().fit(X, y).coef_,
        rtol=1e-7,
    )


def test_the_squared_loss_is_a_ridge_regression():
    X, y = random_data("squared")
    model = WassersteinRegressor(radius=0.2, tol=1e-10).fit(X, y)
    rmse = np.sqrt(np.mean((model.predict(X) - y) ** 2))
    ridge = Ridge(len(y) * 0.2 * rmse / np.linalg.norm(model.coef_)).fit(X, y)
    assert_allclose(model.coef_, ridge.coef_, atol=1e-5)


def test_the_logistic_loss_is_a_logistic_regression():
    X, y = random_data("logistic")
    theirs = LogisticRegression(C=0.5, tol=1e-12).fit(X, y)
    ours = WassersteinClassifier(
        radius=np.linalg.norm(theirs.coef_) / (0.5 * len(y)), tol=1e-10
    ).fit(X, y)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-5)


@pytest.mark.parametrize(("rows", "features"), [(100, 30), (40, 500)])
def test_sparse_optima_have_the_zeros_of_the_lasso(rows, features):
    X, y = random_data("squared", rows, features)
    lasso = Lasso(0.3, tol=1e-12, max_iter=100_000).fit(X, y)
    rmse = np.sqrt(np.mean((lasso.predict(X) - y) ** 2))
    model = WassersteinRegressor(radius=0.3 / rmse, norm=np.inf).fit(X, y)
    assert 0 < np.count_nonzero(model.coef_) <= features / 2
    assert_array_equal(model.coef_ == 0, lasso.coef_ == 0)


@pytest.mark.parametrize("loss", LOSSES)
def test_sparse_optima_have_no_dust(loss):
    X, y = random_data(loss, 150, 40)
    coefficients = estimator(loss, radius=0.06, norm=np.inf).fit(X, y).coef_
    assert np.count_nonzero(coefficients) < 35
    assert np.abs(coefficients[coefficients != 0]).min() > 1e-5


@pytest.mark.parametrize("loss", LOSSES)
def test_a_warm_start_reaches_the_same_optimum(loss):
    X, y = random_data(loss, 300, 8)
    cold = estimator(loss, radius=0.02, standardize=True).fit(X, y)
    warm = estimator(loss, radius=0.022, standardize=True, warm_start=True).fit(X, y)
    warm.set_params(radius=0.02).fit(X, y)
    assert warm.worst_case_loss_ == pytest.approx(cold.worst_case_loss_, rel=1e-6)
    if loss in ("logistic", "hinge", "pinball"):  # the others take few steps from any start
        assert warm.n_iter_ < cold.n_iter_
    with pytest.raises(ValueError, match="warm start needs"):
        warm.fit(X[:, 1:], y)


def test_pinball_predicts_the_quantile():
    X, y = random_data("pinball", rows=2000)
    model = WassersteinRegressor("pinball", quantile=0.9).fit(X, y)
    assert np.mean(y < model.predict(X)) == pytest.approx(0.9, abs=0.005)


def test_a_feature_of_cost_zero_is_left_out():
    X, y = random_data("hinge")
    model = WassersteinClassifier("hinge", radius=0.02, feature_costs=[0, 1, 1, 1, 1]).fit(X, y)
    without = WassersteinClassifier("hinge", radius=0.02).fit(X[:, 1:], y)
    assert model.coef_[0, 0] == 0
    assert model.worst_case_loss_ == pytest.approx(without.worst_case_loss_, rel=1e-6)


def test_a_standardised_constant_column_is_an_intercept():
    X, y = random_data("logistic")
    model = WassersteinClassifier(radius=0.02, standardize=True).fit(X, y)
    padded = np.c_[X, np.full(len(y), 4.0)]
    other = WassersteinClassifier(radius=0.02, standardize=True, fit_intercept=False).fit(padded, y)
    assert other.intercept_ == 0
    assert_allclose(other.decision_function(padded), model.decision_function(X), atol=1e-8)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("factor", [1e-3, 1e3])
def test_the_automatic_radius_follows_the_scale(loss, factor):
    X, y = random_data(loss)
    plain, scaled = estimator(loss).fit(X, y), estimator(loss).fit(factor * X, y)
    assert scaled.radius_ == pytest.approx(factor * plain.radius_)
    assert_allclose(scores(scaled, factor * X), scores(plain, X), atol=1e-7)


def test_weights_that_are_shares_do_not_inflate_the_automatic_radius():
    X, y = random_data("logistic")
    shares = WassersteinClassifier().fit(X, y, np.full(len(y), 1 / len(y)))
    assert shares.radius_ == pytest.approx(WassersteinClassifier().fit(X, y).radius_)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("loss", ["hinge", "smooth_hinge", "logistic"])
def test_separable_classes_at_radius_0_get_the_widest_margin(loss):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((60, 55))
    y = np.sign(X[:, 0])
    model = WassersteinClassifier(loss, radius=0).fit(X, y)
    hard = SVC(kernel="linear", C=1e6, tol=1e-8).fit(X, y)
    scores = model.decision_function(X)
    assert model.worst_case_loss_ < 1e-11
    assert_allclose(scores / (y * scores).min(), hard.decision_function(X), atol=5e-3)


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_large_dense_data_in_any_layout_gives_the_logistic_regression(dtype, order):
    rng = np.random.default_rng(0)
    X = np.asarray(rng.standard_normal((5000, 220)) + 3, dtype, order)
    y = X[:, 0] + rng.logistic(size=len(X)) > 3
    model = WassersteinClassifier(radius=0.05, tol=1e-9).fit(X, y)
    C = np.linalg.norm(model.coef_) / (0.05 * len(X))
    judge = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-10).fit(X.astype(float), y)
    assert_allclose(model.coef_, judge.coef_, atol=1e-4)
