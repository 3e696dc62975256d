"""Kernels, for the ``kernel`` parameter of every estimator, and features that approximate them.

In the formulas, ``z`` is the Euclidean distance between two rows ``x`` and ``y``.
"""

from wasserfit.kernels._approximations import Nystroem, RandomFourierFeatures
from wasserfit.kernels._families import (
    GammaExponential,
    Gaussian,
    Laplacian,
    Linear,
    Matern,
    Min,
    Periodic,
    Polynomial,
    RationalQuadratic,
    Warped,
)
from wasserfit.kernels._kernel import Kernel

__all__ = [
    "GammaExponential",
    "Gaussian",
    "Kernel",
    "Laplacian",
    "Linear",
    "Matern",
    "Min",
    "Nystroem",
    "Periodic",
    "Polynomial",
    "RandomFourierFeatures",
    "RationalQuadratic",
    "Warped",
]
