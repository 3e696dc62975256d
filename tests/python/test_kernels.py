"""The kernels, their growth functions and their approximations."""

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.gaussian_process import kernels as reference
from sklearn.metrics import pairwise

from helpers import KERNELS, STATIONARY_KERNELS, in_domain
from wasserfit import kernels

FORMULAS = [
    (kernels.Linear(), pairwise.linear_kernel),
    (kernels.Gaussian(0.07), lambda X, Y: pairwise.rbf_kernel(X, Y, 0.07)),
    (kernels.Gaussian(), lambda X, Y: pairwise.rbf_kernel(X, Y, 1 / (Y.shape[1] * Y.var()))),
    (kernels.Laplacian(0.07), lambda X, Y: pairwise.laplacian_kernel(X, Y, 0.07)),
    (kernels.Polynomial(0.1, 4, 0.5), lambda X, Y: pairwise.polynomial_kernel(X, Y, 4, 0.1, 0.5)),
    *[(kernels.Matern(3, nu), reference.Matern(3, nu=nu)) for nu in (0.5, 1.5, 2.5, np.inf)],
    (kernels.RationalQuadratic(2, 0.6), reference.RationalQuadratic(2, 0.6)),
    (kernels.GammaExponential(3, 0.7), lambda X, Y: np.exp(-((cdist(X, Y) / 3) ** 0.7))),
    (
        kernels.Periodic(4, 1.7),
        lambda X, Y: np.prod(
            [reference.ExpSineSquared(4, 1.7)(X[:, [j]], Y[:, [j]]) for j in range(X.shape[1])],
            axis=0,
        ),
    ),
    (kernels.Warped(kernels.Linear(), np.sin), lambda X, Y: np.sin(X) @ np.sin(Y).T),
]


@pytest.mark.parametrize(("features", "density"), [(1, 1), (5, 1), (40, 1), (70, 0.1)])
@pytest.mark.parametrize(("kernel", "formula"), FORMULAS, ids=lambda value: str(value)[:20])
def test_values_in_every_layout(kernel, formula, features, density):
    rng = np.random.default_rng(features)
    X, Y = (
        rng.normal(size=(n, features)) * (rng.random((n, features)) < density) for n in (53, 101)
    )
    X[:3] = Y[:3]
    for layout in (np.asarray, np.asfortranarray, scipy.sparse.csr_matrix):
        assert_allclose(kernel(layout(X), Y), formula(X, Y), rtol=1e-11, atol=1e-13)
        assert_allclose(kernel(layout(Y)), formula(Y, Y), rtol=1e-11, atol=1e-13)


@pytest.mark.parametrize("nu", [0.01, 0.3, 1, 2, 3.7, 9.99, 25])
def test_matern_of_any_order(nu):
    distances = np.geomspace(1e-9, 300, 400)[:, None]
    expected = reference.Matern(2, nu=nu)(distances, [[0]])
    assert_allclose(kernels.Matern(2, nu)(distances, [[0]]), expected, rtol=1e-10, atol=1e-100)


def test_matern_tends_to_the_gaussian_kernel_where_bessel_functions_overflow():
    X = np.linspace(0, 5, 30)[:, None]
    assert_allclose(kernels.Matern(1, 1e7)(X), kernels.Gaussian(0.5)(X), atol=1e-7)


def test_min():
    X = np.array([[0.0], [2.0], [0.5], [2.0]])
    assert_array_equal(kernels.Min()(X), np.minimum(X, X.T))


@pytest.mark.parametrize("layout", [np.asarray, scipy.sparse.csr_matrix])
def test_near_rows_far_from_the_origin_keep_their_digits(layout):
    rng = np.random.default_rng(0)
    X = (1e9 + rng.normal(size=(60, 100))) * (np.arange(100) < 30)
    assert_allclose(kernels.Gaussian(0.02)(layout(X)), np.exp(-0.02 * cdist(X, X) ** 2), rtol=1e-12)
    assert_allclose(
        kernels.Laplacian(0.02)(layout(X)), np.exp(-0.02 * cdist(X, X, "cityblock")), rtol=1e-12
    )


@pytest.mark.parametrize("features", [1, 4])
@pytest.mark.parametrize("kernel", KERNELS, ids=str)
def test_growth_bounds_the_distance_in_feature_space_and_is_concave(kernel, features):
    rng = np.random.default_rng(features)
    centres = rng.normal(size=(60, features))
    moves = rng.normal(size=centres.shape) * np.geomspace(1e-3, 3, 60)[:, None]
    X = in_domain(kernel, np.vstack([centres, centres + moves]))
    K = kernel(X)
    lifted = np.diag(K)[:, None] + np.diag(K) - 2 * K
    assert np.all(lifted <= kernel.growth(cdist(X, X), X) ** 2 + 1e-12 * K.max())
    assert np.linalg.eigvalsh(K)[0] > -1e-11 * K.max()

    steps = np.linspace(0, 6, 400)
    # The second form is what the squared loss needs.
    for values in (kernel.growth(steps, X), kernel.growth(np.sqrt(steps), X) ** 2):
        assert values[0] == 0
        assert np.diff(values).min() >= 0
        assert np.diff(values, 2).max() <= 1e-12 * values[-1]


def test_the_polynomial_slope_that_the_paper_understates():
    assert kernels.Polynomial(1, 3).growth(0.1, [[1.0], [0.9]]) == pytest.approx(0.1 * np.sqrt(24))


@pytest.mark.parametrize("kernel", STATIONARY_KERNELS, ids=str)
def test_fourier_features_converge(kernel):
    X = np.random.default_rng(0).normal(size=(25, 3)) / 2
    for components in (201, 40000):
        Z = kernels.RandomFourierFeatures(
            kernel, n_components=components, random_state=1
        ).fit_transform(X)
        assert Z.shape == (25, components)
        assert np.abs(Z @ Z.T - kernel(X)).max() < 4.5 / np.sqrt(components)


def test_fourier_features_of_sparse_rows_and_their_seed():
    X = scipy.sparse.random(70, 200, density=0.05, random_state=0, format="csr")
    features = kernels.RandomFourierFeatures(n_components=40, random_state=3)
    Z = clone(features).fit_transform(X)
    assert_allclose(clone(features).fit_transform(X.toarray()), Z, atol=1e-12)
    assert not np.allclose(features.set_params(random_state=4).fit_transform(X), Z)


def test_nystroem_features_converge_from_below():
    X = np.random.default_rng(0).normal(size=(300, 3))
    K = kernels.Gaussian()(X)
    errors = []
    for components in (20, 80, 300):
        Z = kernels.Nystroem(n_components=components, random_state=0).fit_transform(X)
        assert np.linalg.eigvalsh(K - Z @ Z.T)[0] > -1e-9
        errors.append(np.abs(K - Z @ Z.T).max())
    assert errors[0] > 5 * errors[1] > 1e6 * errors[2]


def test_nystroem_features_beyond_the_rank_are_zeros():
    X = np.random.default_rng(0).normal(size=(50, 3))
    Z = kernels.Nystroem(kernels.Linear(), n_components=10).fit_transform(X)
    assert_allclose(Z @ Z.T, X @ X.T, atol=1e-10)
    assert not Z[:, 3:].any()


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        (kernels.Gaussian(-1), "gamma must be positive"),
        (kernels.Gaussian("auto"), "gamma must be a number or 'scale'"),
        (kernels.Polynomial(degree=2.5), "degree must be a whole number"),
        (kernels.Polynomial(coef0=-1), "not positive definite"),
        (kernels.GammaExponential(power=3), "not positive definite"),
        (kernels.Matern(nu=0), "nu must be positive"),
        (kernels.Periodic(period=np.nan), "period must be positive"),
        (kernels.Min(), "features for the min kernel must be 1"),
        (kernels.Warped(kernels.Linear(), lambda X: X[:1]), "turned 2 rows"),
        (kernels.Warped(kernels.Linear(), lambda X: X * np.inf), "finite numbers"),
        (kernels.RandomFourierFeatures(kernels.Polynomial()), "stationary"),
        (kernels.Nystroem(n_components=0), "number of components"),
    ],
)
def test_bad_kernels_are_refused(kernel, message):
    with pytest.raises(ValueError, match=message):
        kernel([[1.0, 2.0], [3.0, 5.0]])
