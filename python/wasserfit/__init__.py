"""Models with the smallest worst-case loss over a Wasserstein ball, with a proof."""

from wasserfit import _core, audit, kernels, plot, prox, radius, support
from wasserfit._base import ConstantModelWarning
from wasserfit._core import instruction_set
from wasserfit._losses import PiecewiseAffine
from wasserfit._model_file import load, save
from wasserfit._networks import NetworkClassifier, NetworkRegressor
from wasserfit._regularized import (
    RegularizedClassifier,
    RegularizedClassifierCV,
    RegularizedRegressor,
    RegularizedRegressorCV,
)
from wasserfit._robust import WassersteinClassifier, WassersteinRegressor
from wasserfit._robust_cv import WassersteinClassifierCV, WassersteinRegressorCV

__version__ = _core.version()

__all__ = [
    "ConstantModelWarning",
    "NetworkClassifier",
    "NetworkRegressor",
    "PiecewiseAffine",
    "RegularizedClassifier",
    "RegularizedClassifierCV",
    "RegularizedRegressor",
    "RegularizedRegressorCV",
    "WassersteinClassifier",
    "WassersteinClassifierCV",
    "WassersteinRegressor",
    "WassersteinRegressorCV",
    "audit",
    "instruction_set",
    "kernels",
    "load",
    "plot",
    "prox",
    "radius",
    "save",
    "support",
]
