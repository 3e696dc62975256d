"""The Wasserstein distance against POT, and the radii against their formulas."""

import numpy as np
import ot
import pytest
import scipy.sparse
import scipy.stats
from scipy.spatial.distance import cdist

import wasserfit
from helpers import NORMS, random_data
from wasserfit import WassersteinClassifier, WassersteinRegressor, radius
from wasserfit.audit import wasserstein_distance


@pytest.mark.parametrize("seed", range(48))
def test_against_pot(seed):
    rng = np.random.default_rng(seed)
    norm, order, features = NORMS[seed % 3], 1 + seed % 2, rng.choice([1, 3, 30])
    task, metric = [
        ("classification", "separable"),
        ("regression", "separable"),
        ("regression", "joint"),
    ][seed // 16]
    sides = []
    for rows in rng.choice([1, 2, 17, 60, 150], 2):
        X = rng.normal(size=(rows, features)) * (
            rng.random((rows, features)) < rng.choice([0.2, 1])
        )
        weights = (
            rng.integers(seed % 5 == 0, 5, rows) + np.eye(rows)[0] if seed % 4 else np.ones(rows)
        )
        sides.append((np.round(X, rng.choice([0, 9])), rng.integers(0, 3, rows), weights))
    (X1, y1, w1), (X2, y2, w2) = sides
    costs = rng.uniform(0.5, 2, features)
    moves = cdist(
        X1 * costs, X2 * costs, {1: "cityblock", 2: "euclidean", np.inf: "chebyshev"}[norm]
    )
    labels = 0.7 * np.abs(y1[:, None] - y2).clip(0, 1 if task == "classification" else None)
    matrix = np.linalg.norm([moves, labels], norm if metric == "joint" else 1, axis=0) ** order
    expected = ot.emd2(w1 / w1.sum(), w2 / w2.sum(), matrix) ** (1 / order)
    parameters = {
        "task": task,
        "norm": norm,
        "order": order,
        "metric": metric,
        "label_cost": 0.7,
        "feature_costs": costs,
    }
    first = scipy.sparse.csr_matrix(X1) if seed % 7 == 0 else X1
    found = wasserstein_distance(
        first, y1, X2, y2, sample_weight1=w1, sample_weight2=w2, **parameters
    )
    assert found == pytest.approx(expected, rel=1e-9, abs=1e-12)


def test_what_cannot_move():
    X, y = random_data("hinge", 90, 3)
    exact = {"task": "classification", "label_cost": np.inf}
    assert wasserstein_distance(X, y, X[::-1], y[::-1], **exact) == pytest.approx(0, abs=1e-12)
    doubled = np.vstack([X, X]) + np.array([3, 4, 0]), np.tile(y, 2)
    assert wasserstein_distance(X, y, *doubled, **exact) == pytest.approx(5)
    assert wasserstein_distance(
        X, y, *doubled, feature_costs=[1, 1, np.inf], **exact
    ) == pytest.approx(5)
    assert wasserstein_distance(X, y, *doubled, feature_costs=[1, np.inf, 1], **exact) == np.inf
    assert wasserstein_distance(X, y, X, -y, **exact) == np.inf


def test_too_many_rows_are_refused_with_the_way_out():
    X, y = random_data("squared", 20000, 1)
    keywords = {"task": "regression", "label_cost": 1}
    with pytest.raises(ValueError, match="subsample=3000"):
        wasserstein_distance(X, y, X + 5, y, **keywords)
    assert wasserstein_distance(X, y, X + 5, y, subsample=300, **keywords) == pytest.approx(
        5, abs=0.5
    )


def test_concentration():
    assert radius.concentration(1000, 3, a=2, c1=2, c2=0.5) == pytest.approx(
        (np.log(40) / 500) ** (1 / 4)
    )
    assert radius.concentration(2, 3, a=3, c1=2, c2=0.5, confidence=0.9) == pytest.approx(
        np.log(20) ** (1 / 3)
    )
    with pytest.raises(ValueError, match="at least 2"):
        radius.concentration(10, 1, a=2, c1=2, c2=1)


def test_dimension_free():
    sizes = {"A": 3, "smallest_size": 0.5, "largest_size": 2}
    expected = 8 / 1000 * (2 * 3 + np.sqrt((2 * np.log(1000) + np.log(40)) / 0.5))
    assert radius.dimension_free(10**6, 2, c3=2, c4=0.5, **sizes) == pytest.approx(expected)
    assert radius.dimension_free(10**6, 2, B=2, **sizes) == pytest.approx(expected)
    with pytest.raises(ValueError, match="at least 4096"):
        radius.dimension_free(100, 2, B=2, **sizes)


@pytest.mark.parametrize("shape", [(400, 6), (30, 900)])
@pytest.mark.parametrize("norm", NORMS)
def test_profile_against_a_simulation(norm, shape):
    X, _ = random_data("squared", *shape)
    draws = np.random.default_rng(0).normal(size=(4000, len(X))) @ (X - X.mean(axis=0)) / len(X)
    expected = np.quantile(np.linalg.norm(draws, norm, axis=1), 0.9)
    for given in (X, scipy.sparse.csr_matrix(X)):
        assert radius.profile(given, norm=norm, confidence=0.9) == pytest.approx(expected, rel=0.05)


def test_profile_as_an_estimators_radius(tmp_path):
    X, y = random_data("squared", 500, 1)
    model = WassersteinRegressor(radius="profile", standardize=True).fit(X, y)
    assert model.radius_ == radius.profile(X, loss="squared", standardize=True)
    assert model.radius_ == pytest.approx(
        1.659 * scipy.stats.norm.ppf(0.975) / np.sqrt(500), rel=0.04
    )
    wasserfit.save(model, tmp_path / "model.json")
    assert wasserfit.load(tmp_path / "model.json").radius == "profile"
    with pytest.raises(ValueError, match="logistic or squared loss"):
        WassersteinClassifier("hinge", radius="profile").fit(X, y > 3)
