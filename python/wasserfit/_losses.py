"""Losses that need more than a name."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True, init=False)
class PiecewiseAffine:
    """The loss ``max(slopes[j] * t + offsets[j] for each j)``.

    For a classifier ``t`` is the margin ``y * (w @ x + b)`` with ``y`` in {-1, +1}, and for a
    regressor the residual ``w @ x + b - y``. The loss must be bounded below, so the slopes cannot
    all be positive or all be negative.

    Parameters
    ----------
    slopes, offsets : array-like of shape (n_pieces,)
        At most 256 pieces, in any order.

    Examples
    --------
    >>> hinge = PiecewiseAffine(slopes=[-1, 0], offsets=[1, 0])
    """

    slopes: tuple[float, ...]
    offsets: tuple[float, ...]

    def __init__(self, slopes: ArrayLike, offsets: ArrayLike) -> None:
        for name, values in (("slopes", slopes), ("offsets", offsets)):
            array = np.asarray(values, dtype=np.float64)
            if array.ndim != 1:
                raise ValueError(f"{name} must be a list of numbers, not of shape {array.shape}")
            object.__setattr__(self, name, tuple(array.tolist()))
