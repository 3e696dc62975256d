"""Bounds and worst cases, against the paper's programs and their own promises."""

import cvxpy as cp
import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.base import is_classifier
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression

from conic_model import DUAL_NORM, kernel_factor, loss_and_modulus
from helpers import LOSSES, NORMS, estimator, judged_value, random_data, scores, solved
from wasserfit import PiecewiseAffine, WassersteinClassifier, WassersteinRegressor, audit, kernels

WEIGHTS = np.random.default_rng(0).integers(0, 4, 60).astype(float)
SHARES = WEIGHTS / WEIGHTS.sum()


def linear(coefficients, intercept):
    model = LogisticRegression().fit(np.eye(2, len(coefficients)), [-1, 1])
    model.coef_, model.intercept_ = np.array([coefficients], float), np.array([intercept], float)
    return model


def largest_risk(margins, size, radius, label_cost):
    """Theorem 42's linear program."""
    price, s = cp.Variable(nonneg=True), cp.Variable(len(margins), nonneg=True)
    r, t = (cp.Variable(len(margins), nonneg=True) for _ in range(2))
    constraints = [1 - cp.multiply(r, margins) <= s, r * size <= price]
    if label_cost < np.inf:
        constraints += [1 + cp.multiply(t, margins) - price * label_cost <= s, t * size <= price]
    return solved(cp.Problem(cp.Minimize(radius * price + SHARES @ s), constraints))


def mean_loss(model, X, y, weights):
    if model.loss == "squared":
        return weights @ (model.predict(X) - y) ** 2
    points = y * scores(model, X) if is_classifier(model) else model.predict(X) - y
    own = {
        name: getattr(model, name)
        for name in ("delta", "epsilon", "quantile")
        if hasattr(model, name)
    }
    return weights @ loss_and_modulus(model.loss, **own)[0](points).value


def costs_of(model, X, y, moved_X, moved_y):
    costs = np.ones(X.shape[1]) if model.feature_costs is None else model.feature_costs
    moves = (moved_X - X) / (1 if model.scale_ is None else model.scale_)
    moves = moves @ costs.T if costs.ndim == 2 else moves * np.where(moves == 0, 0, costs)
    changes = 1.0 * (moved_y != y) if is_classifier(model) else np.abs(moved_y - y)
    parts = (
        np.linalg.norm(moves, model.norm, axis=1),
        changes * np.where(changes == 0, 0, model.label_cost),
    )
    return np.linalg.norm(
        parts, model.norm if getattr(model, "metric", "") == "joint" else 1, axis=0
    )


@pytest.mark.parametrize("label_cost", [np.inf, 0.4, 0])
@pytest.mark.parametrize("norm", NORMS)
def test_risk_bounds_against_the_linear_programs(norm, label_cost):
    X, y = random_data("hinge")
    model = WassersteinClassifier("hinge").fit(X, y)
    margins, size = y * model.decision_function(X), np.linalg.norm(model.coef_[0], DUAL_NORM[norm])
    radii = [0, 0.003, 0.05, 0.3, 5]
    lower, upper = audit.risk_bounds(
        model, X, y, radii, norm=norm, label_cost=label_cost, sample_weight=WEIGHTS
    )
    assert_allclose(upper, [largest_risk(margins, size, r, label_cost) for r in radii], atol=1e-6)
    assert_allclose(
        lower, [1 - largest_risk(-margins, size, r, label_cost) for r in radii], atol=1e-6
    )


def test_many_rows_against_a_sort():
    rng = np.random.default_rng(0)
    X = np.round(rng.standard_cauchy((30000, 1)), 2)
    y = np.where(rng.random(30000) < 0.8, np.sign(X[:, 0] + 1e-9), -1)
    prices = np.sort(np.clip(y * X[:, 0], 0, 3))
    radii = np.geomspace(1e-5, 2, 60)
    expected = np.interp(radii, np.cumsum(prices) / 30000, np.arange(1, 30001) / 30000)
    assert_allclose(audit.risk_bounds(linear([1], 0), X, y, radii, label_cost=3).upper, expected)


@pytest.mark.parametrize(
    ("metric", "label_cost"), [("separable", np.inf), ("separable", 0.2), ("joint", 0.7)]
)
@pytest.mark.parametrize("norm", NORMS)
def test_error_bounds_against_the_programs(norm, metric, label_cost):
    X, y = random_data("absolute")
    model = WassersteinRegressor("absolute", norm=norm, metric=metric, label_cost=label_cost).fit(
        X, y
    )
    for radius in (0.05, 2):
        lower, upper = audit.error_bounds(model, X, y, radius, sample_weight=WEIGHTS)
        assert upper == pytest.approx(
            judged_value(model, X, y, WEIGHTS, of_model=True, radius=radius)
        )
        dx, dy = cp.Variable(X.shape), cp.Variable((len(y), 1))
        priced = label_cost * dy if label_cost < np.inf else 0 * dy
        costs = (
            cp.norm(cp.hstack([dx, priced]), norm, axis=1)
            if metric == "joint"
            else cp.norm(dx, norm, axis=1) + cp.abs(priced[:, 0])
        )
        errors = cp.abs(model.predict(X) - y + dx @ model.coef_ - (label_cost < np.inf) * dy[:, 0])
        assert lower == pytest.approx(
            solved(cp.Problem(cp.Minimize(SHARES @ errors), [SHARES @ costs <= radius])), abs=1e-6
        )


@pytest.mark.filterwarnings("ignore::wasserfit.ConstantModelWarning")
@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("loss", [*LOSSES, PiecewiseAffine([-1, 0, 3], [0, 0.2, -1])], ids=str)
def test_worst_cases_keep_their_promises(loss, seed):
    rng = np.random.default_rng(seed)
    X, y = random_data(loss, seed=seed)
    X[30:40], y[30:40] = X[:10], y[:10]
    costs = [None, np.array([1, np.inf, 2, 0.5, 1]), np.eye(5) + 0.2 * rng.normal(size=(5, 5))][
        seed // 4
    ]
    model = estimator(
        loss,
        radius=0.02,
        norm=NORMS[seed % 3],
        label_cost=[np.inf, 0.3][seed % 2],
        feature_costs=costs,
        standardize=seed % 5 == 1,
    )
    if not is_classifier(model):
        model.set_params(
            metric=["joint", "separable"][seed % 4 // 2],
            quantile=[0.9, 0.2, 0.5][seed % 3],
            epsilon=[0.1, 9][seed % 2],
        )
    model.fit(X, y, WEIGHTS)
    assert audit.worst_case_loss(model, X, y, 0.02, sample_weight=WEIGHTS) == pytest.approx(
        model.worst_case_loss_
    )

    order = 2 if loss == "squared" else 1
    for radius in (0, 0.004, 0.6):
        worst = audit.worst_case_distribution(model, X, y, radius, sample_weight=WEIGHTS)
        assert worst.weights.min() > 0
        assert_allclose(np.bincount(worst.origin, worst.weights, len(y)), SHARES)
        spent = (
            worst.weights
            @ costs_of(model, X[worst.origin], y[worst.origin], worst.X, worst.y) ** order
        )
        assert spent <= radius**order * (1 + 1e-9)
        assert worst.value == audit.worst_case_loss(model, X, y, radius, sample_weight=WEIGHTS)
        assert mean_loss(model, worst.X, worst.y, worst.weights) == pytest.approx(
            worst.value, rel=1e-10 if worst.attained else 1e-6
        )

        shuffle = rng.permutation(len(y))
        again = audit.worst_case_distribution(
            model,
            scipy.sparse.csr_matrix(X[shuffle]),
            y[shuffle],
            radius,
            sample_weight=WEIGHTS[shuffle],
        )
        assert_allclose(
            again.weights @ again.X.toarray() ** 2, worst.weights @ worst.X**2, rtol=1e-6
        )

        whole = audit.robust_loss(model, X, y, radius, sample_weight=WEIGHTS)
        assert SHARES @ costs_of(model, X, y, whole.X, whole.y) ** order <= radius**order * (
            1 + 1e-9
        )
        assert mean_loss(model, whole.X, whole.y, SHARES) == pytest.approx(whole.value)
        assert whole.value <= worst.value * (1 + 1e-12) + 1e-15


def test_the_examples_that_the_paper_gets_wrong():
    model, X, y = linear([1], 0), [[2.0]], [1]
    worst = audit.worst_case_distribution(model, X, y, 0.5, loss="hinge")
    assert (worst.value, worst.attained) == (0.5, False)
    assert worst.X.min() < 0
    whole = audit.robust_loss(model, X, y, 0.5, loss="hinge")
    assert (whole.value, whole.equals_worst_case) == (0, False)
    assert audit.robust_loss(model, [[0.5]], y, 0.5, loss="hinge").equals_worst_case
    assert not audit.worst_case_distribution(model, [[-90.0]], y, 0.5).attained


def test_bounds_at_the_edges():
    X, y = [[0.0], [1.0], [-1.0], [2.0]], [1, 1, 1, 1]
    assert audit.risk_bounds(linear([1], 0), X, y, 0) == (0.25, 0.5)
    assert audit.risk_bounds(linear([0], 0), X, y, 0) == (0, 1)
    assert audit.risk_bounds(linear([0], 1), X, y, 9) == (0, 0)
    assert audit.risk_bounds(linear([0], 1), X, y, 0.1, label_cost=0.5) == (0, 0.2)
    assert audit.risk_bounds(linear([1], 0), X, y, 0, label_cost=0) == (0, 1)
    assert audit.worst_case_loss(linear([1], 0), X, y, 0.5, label_cost=0, loss="hinge") == 2.5
    assert audit.breaking_radius(linear([0], 1), X, y, 0.1) == np.inf


@pytest.mark.parametrize(
    "parameters", [{}, {"kernel": kernels.Gaussian(0.1), "radius_space": "input"}]
)
@pytest.mark.parametrize("loss", ["hinge", "squared"])
def test_the_breaking_radius_inverts_the_upper_bound(loss, parameters):
    X, y = random_data(loss)
    model = estimator(loss, **parameters).fit(X, y)
    bounds = audit.risk_bounds if loss == "hinge" else audit.error_bounds
    radii = np.array([0, 0.01, 0.1])
    assert_allclose(
        audit.breaking_radius(model, X, y, bounds(model, X, y, radii).upper), radii, atol=1e-12
    )


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("kernel", [None, kernels.Laplacian(0.1)])
@pytest.mark.parametrize("task", ["regression", "classification", "three classes"])
def test_the_error_on_other_data_lies_within_the_bounds_at_its_distance(task, kernel, seed):
    rng = np.random.default_rng(seed)
    X, y = random_data("squared", 40, 2, seed)
    rows = rng.permutation(np.arange(80) % 40)[: [80, 37][seed % 2]]
    other = X[rows] + rng.normal(size=2) * 0.1
    other_y = y[rows] + 0.1 * rng.normal(size=len(rows))
    parameters = {
        "norm": 2 if kernel else NORMS[seed % 3],
        "label_cost": 0.8,
        "feature_costs": [1, 3],
    }
    if task == "regression":
        parameters["metric"] = ["joint", "separable"][seed // 4]
        kind, bounds = WassersteinRegressor, audit.error_bounds
    else:
        cuts = np.quantile(y, [0.5] if task == "classification" else [0.3, 0.7])
        y, other_y, task = np.digitize(y, cuts), np.digitize(other_y, cuts), "classification"
        kind, bounds = WassersteinClassifier, audit.risk_bounds
    model = kind(kernel=kernel, radius=1e-4, radius_space="input", tol=1e-4, **parameters).fit(X, y)
    lower, upper = bounds(
        model, X, y, audit.wasserstein_distance(X, y, other, other_y, task=task, **parameters)
    )
    errors = np.abs(model.predict(other) - other_y)
    assert lower <= (errors if task == "regression" else errors > 0).mean() <= upper


def test_several_classes():
    X, y = load_iris(return_X_y=True)
    model = WassersteinClassifier(radius=0.01).fit(X, y)
    values = model.decision_function(X)
    leads = (values[np.arange(150), y][:, None] - values) / (
        cdist(model.coef_, model.coef_) + np.eye(3)
    )[y]
    prices = np.sort(np.where(np.eye(3)[y], np.inf, leads).min(axis=1).clip(0))
    assert audit.risk_bounds(model, X, y, prices[:40].sum() / 150).upper == pytest.approx(40 / 150)
    for k in range(3):
        assert audit.worst_case_loss(model, X, y, 0.01, label=k) == pytest.approx(
            model.worst_case_loss_[k]
        )
    assert audit.risk_bounds(model, X, y, 0.1, label=1) == audit.risk_bounds(model, X, y, 0.1)
    worst = audit.worst_case_distribution(model, X, y, 0.1, label=2, label_cost=0.4)
    flipped = worst.y != y[worst.origin]
    assert flipped.any()
    assert_array_equal(worst.y[flipped] == 2, y[worst.origin][flipped] != 2)
    again = audit.worst_case_loss(model, worst.X, worst.y, 0, label=2, sample_weight=worst.weights)
    assert again == pytest.approx(worst.value)
    with pytest.raises(ValueError, match="pick one as the label"):
        audit.worst_case_loss(model, X, y, 0.1)

    labels = np.eye(3)[y]
    assert audit.worst_case_loss(model.fit(X, labels), X, labels, 0.01, label=1) == pytest.approx(
        model.worst_case_loss_[1]
    )


@pytest.mark.parametrize(
    "kernel",
    [
        kernels.Gaussian(0.2),
        kernels.RandomFourierFeatures(n_components=30, random_state=0),
        "precomputed",
    ],
)
def test_kernel_models(kernel):
    X, y = random_data("hinge")
    K = kernels.Gaussian(0.2)(X)
    X = K if kernel == "precomputed" else X
    model = WassersteinClassifier("hinge", kernel=kernel, radius=0.02, label_cost=0.3).fit(
        X, y, WEIGHTS
    )
    assert audit.worst_case_loss(model, X, y, 0.02, sample_weight=WEIGHTS) == pytest.approx(
        model.worst_case_loss_
    )
    if hasattr(model, "dual_coef_"):
        size = np.linalg.norm(model.dual_coef_[0] @ kernel_factor(K)[model.support_])
        expected = largest_risk(y * model.decision_function(X), size, 0.01, 0.3)
        assert audit.risk_bounds(model, X, y, 0.01, sample_weight=WEIGHTS).upper == pytest.approx(
            expected
        )
    assert audit.robust_loss(model, X, y, 0.1).X is None
    with pytest.raises(ValueError, match="lies in feature space"):
        audit.worst_case_distribution(model, X, y, 0.1)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"radius": -1}, "radius must be finite and not negative"),
        ({"radius": [0.1, np.nan]}, "not NaN"),
        ({"loss": "huber"}, "for regression"),
        ({"norm": 3}, "1, 2 or inf"),
        ({"label_cost": -1}, "label_cost must be positive"),
        ({"feature_costs": [0, 1]}, "cost of 0"),
        ({"y": [1, 7]}, "never saw the class 7"),
        ({"y": [1]}, "expected 2 targets"),
        ({"X": [[0, 1], [np.inf, 0]]}, "infinity at row 1"),
    ],
)
def test_refusals(keywords, message):
    with pytest.raises(ValueError, match=message):
        audit.risk_bounds(
            linear([1, 1], 0), **{"X": np.eye(2), "y": [1, -1], "radius": 0.1, **keywords}
        )
