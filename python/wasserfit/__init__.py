"""Linear models with the smallest worst-case loss over a Wasserstein ball, with a proof."""

from wasserfit import _core
from wasserfit._base import ConstantModelWarning
from wasserfit._classifier import WassersteinClassifier
from wasserfit._core import instruction_set
from wasserfit._cross_validated import WassersteinClassifierCV, WassersteinRegressorCV
from wasserfit._losses import PiecewiseAffine
from wasserfit._model_file import load, save
from wasserfit._regressor import WassersteinRegressor

__version__ = _core.version()

__all__ = [
    "ConstantModelWarning",
    "PiecewiseAffine",
    "WassersteinClassifier",
    "WassersteinClassifierCV",
    "WassersteinRegressor",
    "WassersteinRegressorCV",
    "instruction_set",
    "load",
    "save",
]
