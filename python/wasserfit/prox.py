"""The exact proximal operators of a layer's penalties.

Each returns the minimiser over ``V`` of ``eta * penalty(V) + sum((V - W)**2) / 2``, as a new array.
As in the paper, ``W`` has a row for each of the layer's outputs.
"""

import numpy as np
from numpy.typing import ArrayLike

from wasserfit import _core
from wasserfit._arrays import Doubles
from wasserfit._parameters import convert, doubles

__all__ = ["lasso", "macs", "mars", "spectral", "tikhonov"]


def _apply(penalty: str, W: ArrayLike, eta: float) -> Doubles:
    matrix = convert("W", W, doubles, "a matrix of numbers").copy()
    if matrix.ndim != 2:
        raise ValueError(f"W must be a matrix, not of shape {matrix.shape}")
    _core.prox(penalty, matrix, convert("eta", eta, float, "a number"), np.zeros(0))
    return matrix


def spectral(W: ArrayLike, eta: float) -> Doubles:
    """For the largest singular value: cap the large ones, and leave the small ones.

    Examples
    --------
    >>> spectral([[3, 0], [0, 1]], 1).round(12).tolist()
    [[2.0, 0.0], [0.0, 1.0]]
    """
    return _apply("spectral", W, eta)


def macs(W: ArrayLike, eta: float) -> Doubles:
    """For the largest absolute column sum."""
    return _apply("macs", W, eta)


def mars(W: ArrayLike, eta: float) -> Doubles:
    """For the largest absolute row sum."""
    return _apply("mars", W, eta)


def lasso(W: ArrayLike, eta: float) -> Doubles:
    """For the sum of the absolute entries."""
    return _apply("lasso", W, eta)


def tikhonov(W: ArrayLike, eta: float) -> Doubles:
    """For the sum of the squared entries."""
    return _apply("tikhonov", W, eta)
