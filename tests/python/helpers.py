"""Random problems and the independent judge."""

import warnings

import cvxpy
import numpy as np
from sklearn.base import is_classifier

from conic_model import CLASSIFICATION_LOSSES, conic_program, support_program
from wasserfit import (
    RegularizedClassifier,
    RegularizedRegressor,
    WassersteinClassifier,
    WassersteinRegressor,
    kernels,
)

REGRESSION_LOSSES = ("squared", "absolute", "huber", "epsilon_insensitive", "pinball")
LOSSES = CLASSIFICATION_LOSSES + REGRESSION_LOSSES
NORMS = (1, 2, np.inf)
STATIONARY_KERNELS = (
    kernels.Gaussian(0.3),
    kernels.Laplacian(0.4),
    *(kernels.Matern(1.3, nu) for nu in (0.2, 0.5, 1, 1.5, 2.5, 3.7, np.inf)),
    kernels.RationalQuadratic(1.2, 0.7),
    *(kernels.GammaExponential(1.4, power) for power in (0.6, 1.5, 2)),
    kernels.Periodic(1.1, 2.5),
)
EXACT_KERNELS = (*STATIONARY_KERNELS, kernels.Linear(), kernels.Polynomial(0.2, 3), kernels.Min())
WARPED = kernels.Warped(kernels.Gaussian(0.5), np.tanh, lipschitz=1)
APPROXIMATIONS = (
    kernels.RandomFourierFeatures(kernels.Matern(), n_components=31, random_state=0),
    kernels.Nystroem(kernels.Gaussian(0.3), n_components=20, random_state=0),
)
KERNELS = (*EXACT_KERNELS, WARPED, *APPROXIMATIONS)


def estimator(loss, **parameters):
    kind = WassersteinClassifier if loss in CLASSIFICATION_LOSSES else WassersteinRegressor
    return kind(loss, **parameters)


def classical(loss, **parameters):
    kind = RegularizedClassifier if loss in CLASSIFICATION_LOSSES else RegularizedRegressor
    return kind(loss, **parameters)


def random_data(loss, rows=60, features=5, seed=0):
    """Correlated, off-centre features, and a noisy target that suits the loss."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, features)) + 0.5 * rng.normal(size=(rows, 1))
    signal = X @ (rng.normal(size=features) * 2 / np.sqrt(features)) + rng.normal(size=rows)
    X += rng.normal(size=features)
    if loss in CLASSIFICATION_LOSSES:
        return X, np.where(signal > np.quantile(signal, 0.6), 1.0, -1.0)
    return X, signal + 3


def in_domain(kernel, X):
    return np.abs(X[:, :1]) if kernel == kernels.Min() else X


def solved(program):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            program.solve(solver="CLARABEL", tol_gap_abs=1e-10, tol_gap_rel=1e-10, tol_feas=1e-10)
        except cvxpy.SolverError:  # it cannot always reach that accuracy
            try:
                program.solve(solver="CLARABEL", warm_start=False)
            except cvxpy.SolverError:
                program.solve(solver="SCS", eps=1e-10)
    return program.value


def judged_value(model, X, y, sample_weight=None, *, of_model=False, **overrides):
    """The optimum of the model's problem by Clarabel, or the fitted model's own worst case."""
    parameters = {**model.get_params(deep=False), "radius": model.radius_, **overrides}
    for name in (
        "standardize",
        "class_weight",
        "tol",
        "max_iter",
        "n_jobs",
        "verbose",
        "warm_start",
        "indicators",
        "kernel",
        "radius_space",
        *(() if parameters["support"] else ("support",)),
    ):
        parameters.pop(name, None)
    program = (support_program if "support" in parameters else conic_program)(
        X,
        y,
        classify=is_classifier(model),
        sample_weight=sample_weight,
        fixed=(model.coef_, model.intercept_) if of_model else None,
        **parameters,
    )
    return solved(program) ** (2 if model.loss == "squared" else 1)


def assert_certified_optimum(model, X, y, sample_weight=None, **overrides):
    optimum = judged_value(model, X, y, sample_weight, **overrides)
    own = judged_value(model, X, y, sample_weight, of_model=True, **overrides)
    assert 0 <= model.duality_gap_ <= 1e-6
    assert abs(model.worst_case_loss_ - own) <= 1e-7 * abs(own)
    assert abs(model.worst_case_loss_ - optimum) <= 2e-6 * abs(optimum)
    assert model.lower_bound_ <= optimum + 1e-7 * abs(optimum)


def scores(model, X):
    return model.decision_function(X) if is_classifier(model) else model.predict(X)
