"""Fits and audits with a support set, judged by Theorems 4(i) and 14(i) in CVXPY."""

import itertools
import pickle

import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.linear_model import LogisticRegression

import wasserfit
from conic_model import affine_pieces
from helpers import NORMS, estimator, judged_value, solved
from wasserfit import (
    PiecewiseAffine,
    WassersteinClassifier,
    WassersteinClassifierCV,
    WassersteinRegressor,
    WassersteinRegressorCV,
    audit,
    kernels,
)
from wasserfit.support import Ball, Box, Ellipsoid, Polyhedron

pytestmark = pytest.mark.filterwarnings("ignore::wasserfit.ConstantModelWarning")

OWN_LOSS = PiecewiseAffine([-2, -0.5, 0, 0.7], [0, 0.5, 0.1, -1])
KINDS = ("box", "half", "ball", "diamond", "ellipsoid", "polyhedron", "both")


def bounded_data(loss, rows=30, features=4, seed=0):
    """Features in [0, 1], many of them at a bound, so that the set tends to bind."""
    rng = np.random.default_rng(seed)
    X = np.clip(3 * rng.random((rows, features)) - 1, 0, 1)
    signal = X @ rng.uniform(0.5, 1.5, features) + 0.1 * rng.normal(size=rows)
    if loss == "hinge":
        return X, np.where(signal > np.median(signal), 1.0, -1.0)
    return X, (signal - signal.min()) / np.ptp(signal)


def points_of(model, X, y):
    return X if is_classifier(model) else np.column_stack([X, y])


def set_around(points, kind):
    rng = np.random.default_rng(1)
    size, center = points.shape[1], points.mean(axis=0)
    mixed = np.eye(size) + 0.3 * rng.normal(size=(size, size))
    faces = np.vstack([mixed, -mixed])
    ball = Ball(center, np.linalg.norm(points - center, axis=1).max())
    return {
        "box": Box(0, 1),
        "half": Box(0, np.r_[np.inf, np.ones(size - 1)]),
        "ball": ball,
        "diamond": Ball(center, np.abs(points - center).sum(axis=1).max(), norm=1),
        "ellipsoid": Ellipsoid(
            center, mixed / np.linalg.norm((points - center) @ mixed.T, axis=1).max()
        ),
        "polyhedron": Polyhedron(faces, (points @ faces.T).max(axis=0)),
        "both": [Box(0, 1), ball],
    }[kind]


def excesses(sets, point, norm=np.linalg.norm):
    """Numbers, or CVXPY's expressions, that are at most 0 inside."""
    for one in sets if isinstance(sets, list) else [sets]:
        if isinstance(one, Box):
            yield np.maximum(one.lower, -1e3) - point
            yield point - np.minimum(one.upper, 1e3 if norm is cp.norm else np.inf)
        elif isinstance(one, Ball):
            yield norm(point - one.center, one.norm) - one.radius
        elif isinstance(one, Ellipsoid):
            yield norm(one.shape @ (point - one.center), 2) - 1
        else:
            yield np.asarray(one.A) @ point - one.b


def fitted(loss, kind, norm, label_cost, seed=0, **more):
    X, y = bounded_data(loss, seed=seed)
    radius = 0.02 if loss == "hinge" and norm == np.inf else 0.2
    model = estimator(loss, radius=radius, norm=norm, label_cost=label_cost, **more)
    return model.set_params(support=set_around(points_of(model, X, y), kind)).fit(X, y), X, y


def assert_optimal(model, X, y, sample_weight=None, **overrides):
    optimum = judged_value(model, X, y, sample_weight, **overrides)
    own = judged_value(model, X, y, sample_weight, of_model=True, **overrides)
    assert 0 <= model.duality_gap_ <= 1e-6
    assert_allclose([model.worst_case_loss_, own], optimum, rtol=2e-6)
    assert model.lower_bound_ <= optimum * (1 + 1e-7)
    assert model.worst_case_loss_ >= own * (1 - 1e-7)


CASES = [
    (loss, kind, norm, costs[k % len(costs)])
    for k, (kind, norm) in enumerate(itertools.product(KINDS, NORMS))
    for loss, costs in (
        ("hinge", (np.inf, 4)),
        ("epsilon_insensitive", (0.5, 0.2)),
        ("pinball", (0.2, 0.2, 0.1, np.inf)),
    )
]


@pytest.mark.parametrize(("loss", "kind", "norm", "label_cost"), CASES)
def test_the_optimum_is_that_of_the_convex_program(loss, kind, norm, label_cost):
    assert_optimal(*fitted(loss, kind, norm, label_cost))


def test_most_of_those_sets_bind():
    def binds(case):
        model, X, y = fitted(*case)
        return (
            model.worst_case_loss_
            < clone(model).set_params(support=None).fit(X, y).lower_bound_ - 1e-5
        )

    assert np.mean([binds(case) for case in CASES]) > 0.5


@pytest.mark.parametrize("kind", ["box", "half", "ellipsoid"])
@pytest.mark.parametrize("norm", NORMS)
@pytest.mark.parametrize(
    "costs", [None, [1, np.inf, 0.5, 3], [1, 0, 2, 1], np.eye(4) + 0.2 * np.tri(4, k=-1)]
)
def test_own_losses_weights_metrics_and_feature_costs(kind, norm, costs):
    weights = np.random.default_rng(0).uniform(0.2, 3, 30)
    for model in (
        WassersteinClassifier(OWN_LOSS, label_cost=1.0, fit_intercept=norm != 1),
        WassersteinRegressor("absolute", label_cost=0.5, metric="joint"),
    ):
        X, y = bounded_data("hinge" if is_classifier(model) else "absolute", seed=2)
        support = set_around(points_of(model, X, y), kind)
        model.set_params(radius=0.15, norm=norm, feature_costs=costs, support=support)
        assert_optimal(model.fit(X, y, weights), X, y, weights)


@pytest.mark.parametrize("norm", NORMS)
def test_a_set_with_no_inside(norm):
    X, y = bounded_data("hinge")
    X = (X + 0.01) / (X + 0.01).sum(axis=1, keepdims=True)
    simplex = [Box(lower=0), Polyhedron([[1] * 4, [-1] * 4], [1, -1])]
    model = WassersteinClassifier("hinge", radius=0.01, norm=norm, support=simplex).fit(X, y)
    assert_optimal(model, X, y)
    assert_allclose(audit.worst_case_distribution(model, X, y, 0.05).X.sum(axis=1), 1, atol=1e-8)


@pytest.mark.parametrize("support", [Box(-5, 200), Ball(50, 250)])
def test_standardize_prices_moves_but_the_set_keeps_its_units(support):
    X, y = bounded_data("hinge")
    X = X * [1, 10, 100, 5]
    model = WassersteinClassifier("hinge", radius=0.6, standardize=True, support=support).fit(X, y)
    assert_optimal(model, X, y, feature_costs=1 / X.std(axis=0))


def test_a_constant_column_can_make_room_in_a_ball():
    X, y = bounded_data("hinge")
    X[:, 0] = 0
    assert_optimal(WassersteinClassifier("hinge", radius=0.3, support=Ball(0.5, 1)).fit(X, y), X, y)


@pytest.mark.parametrize("norm", NORMS)
@pytest.mark.parametrize(
    ("loss", "label_cost"), [("hinge", 3), ("epsilon_insensitive", 0.5), ("pinball", np.inf)]
)
@pytest.mark.parametrize("radius", [0.003, 0.3])
def test_the_shortcuts_of_a_large_box_agree_with_a_general_set(norm, loss, label_cost, radius):
    X, y = bounded_data(loss, rows=1600, features=20)
    size = 20 + (loss != "hinge")
    model = estimator(loss, radius=radius, norm=norm, label_cost=label_cost, support=Box(0, 1))
    idle = Polyhedron([np.ones(size)], [2 * size])
    general = clone(model).set_params(support=[Box(0, 1), idle]).fit(X, y)
    assert_allclose(model.fit(X, y).worst_case_loss_, general.worst_case_loss_, rtol=2e-6)
    assert_allclose(audit.worst_case_loss(model, X, y, radius), model.worst_case_loss_, rtol=1e-6)


@pytest.mark.parametrize("norm", NORMS)
@pytest.mark.parametrize("loss", ["hinge", "absolute"])
@pytest.mark.parametrize("rows", [30, 2000])
def test_a_larger_set_never_lowers_the_optimum_and_the_whole_space_is_no_set(norm, loss, rows):
    X, y = bounded_data(loss, rows=rows, seed=3)
    sets = [
        [Box(0, 1), Ball(0.5, 1.2)],
        Box(0, 1),
        Box(-0.2, 1.2),
        Box(lower=-0.2),
        Box(-1e4, 1e4),
        Box(),
        None,
    ]
    models = [
        estimator(loss, radius=0.2, norm=norm, label_cost=2, support=s).fit(X, y) for s in sets
    ]
    for smaller, larger in itertools.pairwise(models[:4] + models[-2:]):
        assert smaller.lower_bound_ <= larger.worst_case_loss_ * (1 + 1e-12)
    assert_allclose(models[4].worst_case_loss_, models[-1].worst_case_loss_, rtol=1e-4)
    assert_array_equal(models[-2].coef_, models[-1].coef_)


def test_weights_repeats_sparsity_and_threads():
    X, y = bounded_data("hinge", rows=400, features=12)
    model = WassersteinClassifier("hinge", radius=0.2, support=Box(0, 1))
    counts = np.arange(400) % 3
    weighted = clone(model).fit(X, y, counts).worst_case_loss_
    assert_allclose(
        clone(model).fit(X.repeat(counts, 0), y.repeat(counts)).worst_case_loss_,
        weighted,
        rtol=2e-6,
    )
    assert_allclose(
        clone(model).fit(scipy.sparse.csr_array(X), y, counts).worst_case_loss_, weighted, rtol=2e-6
    )
    assert_array_equal(*(clone(model).set_params(n_jobs=n).fit(X, y).coef_ for n in (1, 2)))


def test_the_norm_inf_gives_exact_zeros_and_a_huge_radius_a_constant():
    X, y = bounded_data("hinge", rows=80)
    X = np.column_stack([X, 0.5 + 0.02 * np.random.default_rng(0).random((80, 3))])
    model = WassersteinClassifier("hinge", radius=0.1, norm=np.inf, support=Box(0, 1)).fit(X, y)
    assert model.coef_[0, :4].any()
    assert not model.coef_[0, 4:].any()
    assert model.set_params(radius=5).fit(X, y).status_ == "constant"


def test_cross_validation_and_several_classes():
    X, target = bounded_data("absolute", rows=60)
    for search, y in (
        (
            WassersteinClassifierCV("hinge", radii=4, cv=3, support=Box(0, 1)),
            np.digitize(target, [0.35, 0.6]),
        ),
        (
            WassersteinRegressorCV("absolute", radii=[0, 0.05, 0.3], cv=3, support=Ball(0.5, 1.2)),
            target,
        ),
    ):
        search.fit(X, y)
        single = estimator(
            search.loss,
            radius=search.radius_,
            label_cost=search.label_cost_,
            support=search.support,
        )
        assert_allclose(search.worst_case_loss_, single.fit(X, y).worst_case_loss_, rtol=2e-6)
        assert search.score(X, y) > 0.7


@pytest.mark.parametrize("kind", KINDS)
def test_the_set_is_saved(kind, tmp_path):
    model, X, y = fitted("pinball", kind, 2, 1.0)
    wasserfit.save(model, tmp_path / "model.json")
    for again in (wasserfit.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model))):
        assert again.support == model.support
        assert audit.worst_case_loss(again, X, y, 0.2) == audit.worst_case_loss(model, X, y, 0.2)


def test_bounds_from_pandas_are_matched_by_name():
    X, y = bounded_data("hinge")
    frame = pd.DataFrame(X * [1, 2, 3, 4], columns=list("abcd"))
    named = Box(frame.min(), frame.max()[::-1])
    models = [
        WassersteinClassifier("hinge", radius=0.5, support=s).fit(frame, y)
        for s in (named, Box(0, [1, 2, 3, 4]))
    ]
    assert_array_equal(models[0].coef_, models[1].coef_)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"support": Box(1, 0)}, "support is empty: feature 0"),
        ({"support": [Box(0, 1), Box(2, 3)]}, "support is empty"),
        ({"support": Ball(0, -1)}, "radius must be at least 0"),
        ({"support": Polyhedron([[1, 1, 0, 0], [-1, -1, 0, 0]], [-1, -5])}, "may be empty"),
        ({"support": Polyhedron([[0, 0, 0, 0]], [-1])}, "support is empty"),
        (
            {"support": Box(0, [1, 1, 0.95, 1])},
            r"row 2 .* outside the support: feature 2 is 1, above 0.95",
        ),
        ({"support": Ball(0.5, 0.9)}, r"row \d+ .* outside the support: .* center of set 0"),
        ({"support": Box([0, 0], 1)}, "each of the 4 features"),
        ({"support": Ellipsoid(0, np.eye(2))}, "each of the 4 features"),
        ({"support": Polyhedron(np.ones((2, 4)), [9])}, "entries of b"),
        ({"support": Box(np.nan, 1)}, "NaN"),
        ({"support": (0, 1)}, "wasserfit.support"),
        ({"loss": "logistic"}, "piecewise-affine loss.*take hinge"),
        ({"loss": "smooth_hinge"}, "take hinge"),
        ({"kernel": kernels.Gaussian()}, "linear model, not one with a kernel"),
    ],
)
def test_refusals_name_the_cause(parameters, message):
    with pytest.raises(ValueError, match=message):
        WassersteinClassifier(**{"loss": "hinge", "support": Box(0, 1), **parameters}).fit(
            *bounded_data("hinge")
        )


def test_a_regressors_set_has_the_target():
    X, y = bounded_data("absolute")
    with pytest.raises(ValueError, match="and, last, the target"):
        WassersteinRegressor("absolute", support=Box(0, np.ones(4))).fit(X, y)
    with pytest.raises(ValueError, match="outside the support: the target"):
        WassersteinRegressor("absolute", support=Box(0, 1)).fit(X, y + 5)


def cost_of(model, moves):
    if is_classifier(model):
        return np.linalg.norm(moves, model.norm, axis=1)
    of_target = np.abs(moves[:, -1]) * min(model.label_cost, 1e300)
    return np.linalg.norm(moves[:, :-1], model.norm, axis=1) + of_target


@pytest.mark.parametrize(("loss", "kind", "norm", "label_cost"), CASES)
def test_a_worst_case_is_in_the_set_and_the_ball_and_has_the_loss(loss, kind, norm, label_cost):
    model, X, y = fitted(loss, kind, norm, label_cost)
    model.set_params(radius=0.02).fit(X, y)
    for radius in (0, 0.01, 0.3, 3):
        worst = audit.worst_case_distribution(model, X, y, radius)
        atoms = points_of(model, worst.X, worst.y)
        assert_allclose(np.bincount(worst.origin, worst.weights), 1 / len(y), rtol=1e-9)
        assert (
            max(np.max(excess) for atom in atoms for excess in excesses(model.support, atom))
            <= 1e-8
        )
        costs = cost_of(model, atoms - points_of(model, X, y)[worst.origin])
        assert_allclose(worst.distance, costs, rtol=1e-6, atol=1e-9)
        if loss == "hinge":
            costs += np.where(worst.y != y[worst.origin], label_cost, 0)
            t = worst.y * model.decision_function(worst.X)
        else:
            t = model.predict(worst.X) - worst.y
        assert worst.weights @ costs <= radius * (1 + 1e-9)
        losses = np.max([slope * t + offset for slope, offset in affine_pieces(loss)], axis=0)
        assert_allclose(worst.weights @ losses, worst.value, rtol=2e-6, atol=1e-12)
        assert worst.value == audit.worst_case_loss(model, X, y, radius)
    assert_allclose(worst.value, judged_value(model, X, y, of_model=True, radius=3), rtol=2e-6)


def test_an_escaping_atom_in_a_half_line():
    X, y = np.array([[0.0], [4.0]]), np.array([-1, 1])
    model = WassersteinClassifier("hinge", radius=0.01).fit(X, y)
    model.coef_, model.intercept_ = np.array([[1.0]]), np.array([-2.0])
    worst = audit.worst_case_distribution(model, X, y, 0.5, support=Box(lower=0))
    assert (worst.attained, worst.X.min()) == (False, 0)
    assert_allclose(worst.value, 0.5)
    assert_allclose(
        worst.weights @ np.maximum(0, 1 - worst.y * (worst.X[:, 0] - 2)), 0.5, rtol=1e-6
    )


def knapsack(prices, radius):
    mass = 0
    for price in np.sort(prices[np.isfinite(prices)]):
        taken = min(1 / len(prices), radius / price) if price > 0 else 1 / len(prices)
        mass, radius = mass + taken, radius - taken * price
    return mass


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("norm", NORMS)
def test_a_rows_price_is_its_distance_to_the_wrong_side_within_the_set(kind, norm):
    X, y = bounded_data("hinge", rows=16)
    model = LogisticRegression(C=10).fit(X, y)
    y[:3] *= -1
    support, start, side = set_around(X, kind), cp.Parameter(4), cp.Parameter()
    end = cp.Variable(4)
    inside = [excess <= 0 for excess in excesses(support, end, cp.norm)]
    program = cp.Problem(
        cp.Minimize(cp.norm(end - start, norm)),
        [*inside, side * (model.coef_[0] @ end + model.intercept_[0]) <= 0],
    )
    distances = []
    for start.value, side.value in zip(X, model.predict(X), strict=True):
        distances.append(solved(program))
    right, radii = model.predict(X) == y, [0, 0.003, 0.05, 0.3]
    bounds = audit.risk_bounds(model, X, y, radii, norm=norm, support=support)
    assert bounds.tight
    assert_allclose(bounds.upper, [knapsack(right * distances, r) for r in radii], atol=1e-6)
    assert_allclose(bounds.lower, [1 - knapsack(~right * distances, r) for r in radii], atol=1e-6)


@pytest.mark.parametrize("support", [Box(0, 1), Ball(0.5, 1)])
def test_a_boundary_outside_the_set_is_never_reached(support):
    X, y = bounded_data("hinge")
    model = LogisticRegression().fit(X, y)
    model.intercept_ += 100
    assert_allclose(audit.risk_bounds(model, X, y, 1e3, support=support), 0.5)
    assert audit.breaking_radius(model, X, y, 0.6, support=support) == np.inf
    assert_allclose(audit.risk_bounds(model, X, y, 0.1, support=support, label_cost=1), (0.4, 0.6))


def test_several_classes_have_bounds_that_say_they_are_not_tight():
    X, target = bounded_data("absolute", rows=60)
    y = np.digitize(target, [0.35, 0.6])
    model = LogisticRegression(C=10).fit(X, y)
    plain, box, general = (
        audit.risk_bounds(model, X, y, 0.1, support=s)
        for s in (None, Box(0, 1), [Box(0, 1), Ball(0, 9)])
    )
    assert plain.lower <= box.lower <= box.upper < plain.upper
    assert_allclose(box, general, atol=1e-7)
    assert not box.tight


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("norm", NORMS)
def test_the_error_bounds_are_exact(kind, norm):
    model, X, y = fitted("absolute", kind, norm, 2.0)
    model.set_params(radius=0.01).fit(X[:5], y[:5])
    points, radius = np.column_stack([X, y]), 0.3 * np.abs(model.predict(X) - y).mean()
    ends = cp.Variable(points.shape)
    inside = [excess <= 0 for end in ends for excess in excesses(model.support, end, cp.norm)]
    moves = ends - points
    spent = cp.mean(cp.norm(moves[:, :-1], norm, axis=1) + 2 * cp.abs(moves[:, -1]))
    error = cp.mean(cp.abs(ends @ np.r_[model.coef_, -1] + model.intercept_))
    lower, upper = audit.error_bounds(model, X, y, radius)
    assert_allclose(
        lower, solved(cp.Problem(cp.Minimize(error), [*inside, spent <= radius])), atol=1e-7
    )
    assert_allclose(upper, judged_value(model, X, y, of_model=True, radius=radius), rtol=2e-6)
    limit = audit.error_bounds(model, X, y, 0.4).upper
    assert_allclose(audit.breaking_radius(model, X, y, limit), 0.4, rtol=1e-4)
    assert (audit.breaking_radius(model, X, y, 50) == np.inf) == (kind != "half")


def test_what_an_audit_with_a_set_refuses():
    model, X, y = fitted("hinge", "box", 2, np.inf)
    with pytest.raises(ValueError, match=r"row 0 .* outside the support: feature 0"):
        audit.risk_bounds(model, X + 2, y, 0.1)
    with pytest.raises(ValueError, match="take hinge"):
        audit.worst_case_loss(model, X, y, 0.1, loss="logistic")
    with pytest.raises(ValueError, match="only without a support set"):
        audit.robust_loss(model, X, y, 0.1)
    assert audit.robust_loss(model, X, y, 0.1, support=[]).value > 0
