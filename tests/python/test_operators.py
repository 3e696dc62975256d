"""The proximal operators, judged by CVXPY and by a full decomposition."""

import cvxpy as cp
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from helpers import solved
from wasserfit import prox

RNG = np.random.default_rng(0)
PENALTIES = {
    prox.spectral: cp.sigma_max,
    prox.macs: lambda V: cp.max(cp.sum(cp.abs(V), axis=0)),
    prox.mars: lambda V: cp.max(cp.sum(cp.abs(V), axis=1)),
    prox.lasso: lambda V: cp.sum(cp.abs(V)),
    prox.tikhonov: cp.sum_squares,
}
MATRICES = {
    "tall": RNG.normal(size=(6, 3)),
    "wide": RNG.normal(size=(3, 7)),
    "row": RNG.normal(size=(1, 5)),
    "column": RNG.normal(size=(4, 1)),
    "rank two": RNG.normal(size=(5, 2)) @ RNG.normal(size=(2, 5)),
    "tied values": 2 * np.linalg.qr(RNG.normal(size=(4, 4)))[0],
    "tied entries": RNG.integers(-1, 2, (5, 6)).astype(float),
    "ones": np.ones((3, 4)),
    "zeros": np.zeros((2, 3)),
}


@pytest.mark.parametrize("operator", PENALTIES)
@pytest.mark.parametrize("name", MATRICES)
def test_each_operator_is_the_minimiser(operator, name):
    W = MATRICES[name]
    V, eta = cp.Variable(W.shape), cp.Parameter(nonneg=True)
    objective = eta * PENALTIES[operator](V) + cp.sum_squares(V - W) / 2
    program = cp.Problem(cp.Minimize(objective))
    for eta.value in (0.01, 0.7, 3.1, 40):
        optimum, ours = solved(program), operator(W, eta.value)
        assert_allclose(ours, V.value, atol=2e-4)
        V.value = ours
        assert objective.value <= optimum + 1e-8
    assert_array_equal(operator(W, 0), W)


@pytest.mark.parametrize("shape", [(150, 400), (300, 90)])
@pytest.mark.parametrize("spectrum", ["flat", "falling", "tied", "low rank"])
@pytest.mark.parametrize("scale", [1e-120, 1, 1e120])
def test_the_spectral_operator_on_large_matrices(shape, spectrum, scale):
    left, values, right = np.linalg.svd(np.random.default_rng(1).normal(size=shape), False)
    steps = np.arange(len(values))
    values = {
        "flat": values / values[0],
        "falling": 0.6**steps,
        "tied": np.where(steps < 20, 1, 0.5),
        "low rank": np.where(steps < 3, 1 / (1 + steps), 0),
    }[spectrum]
    for eta in (1e-4, 0.1, 1.5, values.sum() * 0.999, values.sum() * 1.001):
        level = max(0, ((values.cumsum() - eta) / (steps + 1)).max())
        found = prox.spectral(scale * (left * values) @ right, scale * eta) / scale
        assert_allclose(found, (left * np.minimum(values, level)) @ right, atol=2e-9)


def test_large_column_sums_meet_the_conditions_of_optimality():
    W = np.random.default_rng(2).normal(size=(200, 300)).round(1)
    for eta in (0.01, 5, 500):
        V = prox.macs(W, eta)
        cuts, sums = np.abs(W - V).max(axis=0), np.abs(V).sum(axis=0)
        assert_allclose(cuts.sum(), eta)
        assert_allclose(sums[cuts > 1e-12], sums.max())
        assert_allclose(V, np.sign(W) * np.maximum(np.abs(W) - cuts, 0), atol=1e-12)


@pytest.mark.parametrize(
    ("W", "eta", "message"),
    [
        ([1.0], 1, "matrix"),
        ([[np.nan]], 1, "NaN"),
        ([[1.0]], -1, "eta"),
        (np.zeros((0, 2)), 1, "one row"),
    ],
)
def test_refusals(W, eta, message):
    with pytest.raises(ValueError, match=message):
        prox.spectral(W, eta)
