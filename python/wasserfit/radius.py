"""Radii that come with a statistical guarantee, for independent rows.

They are cautious: for accuracy, cross-validation usually chooses a smaller one.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from wasserfit import _core
from wasserfit._arrays import as_features, check_weights
from wasserfit._parameters import convert, positions, set_feature_costs

__all__ = ["concentration", "dimension_free", "profile"]


def concentration(
    n_samples: float, n_features: int, *, a: float, c1: float, c2: float, confidence: float = 0.95
) -> float:
    """Return the radius at which the ball holds the true distribution (Theorem 36).

    Parameters
    ----------
    n_samples, n_features : int
        The data's size; at least 2 features.
    a, c1, c2 : float
        The tails' exponent of Assumption 34, above 1, and the theorem's constants. The paper proves
        that they exist, but gives no values.
    confidence : float, default=0.95
        The probability with which that holds.

    Returns
    -------
    radius : float
        At it, the worst case bounds the true loss of all models at once.
    """
    return _core.concentration_radius(n_samples, n_features, a, c1, c2, confidence)


def dimension_free(
    n_samples: float,
    n_features: int,
    *,
    A: float,
    smallest_size: float,
    largest_size: float,
    c3: float | None = None,
    c4: float | None = None,
    B: float | None = None,
    M: float = 1.0,
    confidence: float = 0.95,
) -> float:
    """Return Theorem 39's radius, which falls as one over the root of the number of rows.

    Parameters
    ----------
    n_samples, n_features : int
        The data's size. Too few rows for the theorem are refused.
    A : float
        The bound on the tails of Assumption 34.
    smallest_size, largest_size : float
        Of a set of models without an intercept, fixed in advance: a lower bound on their size, and
        an upper bound on it and on their diameter in the maximum norm.
    c3, c4 : float
        The theorem's constants, for which the paper gives no values.
    B : float
        In their place (Remark 50): the widest range of a row's norm, and of the loss over its
        Lipschitz modulus times ``largest_size``.
    M : float, default=1.0
        1 over the smallest feature cost.
    confidence : float, default=0.95
        The probability with which the guarantee holds.

    Returns
    -------
    radius : float
        At it, the worst case bounds the true loss of each of those models.
    """
    if B is None and (c3 is None or c4 is None):
        raise ValueError("give the constants c3 and c4, or the range B")
    first = n_samples, n_features, A, smallest_size, largest_size, c3 or 0, c4 or 0
    return _core.dimension_free_radius(first, B, M, confidence)


def profile(
    X: Any,
    *,
    loss: str = "logistic",
    norm: float = 2,
    confidence: float = 0.95,
    fit_intercept: bool = True,
    standardize: bool = False,
    indicators: ArrayLike | None = None,
    feature_costs: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Return the radius of the profile function, which an estimator takes as ``radius="profile"``.

    On many rows, the ball then holds a distribution for which the true coefficients are optimal.
    That is no bound on the loss.

    Parameters
    ----------
    X : {array-like, sparse matrix} of shape (n_samples, n_features)
        The targets are not needed.
    loss : {"logistic", "squared"}, default="logistic"
        The squared loss is taken to have normal noise.
    confidence : float, default=0.95
        The probability with which that holds.
    norm, fit_intercept, standardize, indicators, feature_costs, sample_weight
        As for the estimators.

    Returns
    -------
    radius : float
        From 4,000 draws, the same each time.
    """
    task = "classification" if loss == "logistic" else "regression"
    options = _core.Options(task, loss, _core.LossParameters())
    options.norm = convert("norm", norm, float, "1, 2 or inf")
    options.fit_intercept, options.standardize = fit_intercept, standardize
    if indicators is not None:
        options.indicators = convert(
            "indicators", indicators, positions, "column numbers or a mask"
        )
    features, rows = as_features(X)
    if feature_costs is not None:
        set_feature_costs(options, feature_costs, np.shape(X)[1], list(getattr(X, "columns", ())))
    data = features, np.zeros(0), check_weights(sample_weight, rows), ()
    return _core.profile_radius(data, options, confidence)
