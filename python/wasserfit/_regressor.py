"""What the regressors share."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin

from wasserfit import _core
from wasserfit._arrays import Doubles, check_targets
from wasserfit._base import Model
from wasserfit._parameters import convert

_Self = TypeVar("_Self", bound="Regressor")
_LOSS_PARAMETERS = ("delta", "epsilon", "quantile")


class Regressor(RegressorMixin, Model):
    """The methods of every regressor."""

    _task = "regression"

    def fit(self: _Self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> _Self:
        """Fit the model and, unless it is a network, prove its duality gap.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Float arrays and CSR matrices are read in place.
        y : array-like of shape (n_samples,)
            The targets. They are never rescaled.
        sample_weight : array-like of shape (n_samples,), default=None
            A whole number counts as that many copies of the row.

        Returns
        -------
        self : object
            The fitted estimator.
        """
        self._fit(X, y, sample_weight)
        return self

    def predict(self, X: Any) -> Doubles:
        """Return the predictions: for a linear model, ``X @ coef_ + intercept_``.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            The rows to predict for.

        Returns
        -------
        y : ndarray of shape (n_samples,)
            The predictions.
        """
        return self._scores(X).ravel()

    def _encode_targets(self, y: Any) -> tuple[Doubles, Sequence[Any]]:
        y = check_targets(self, y)
        if y.ndim != 1:
            raise ValueError(
                f"y should be a 1d array, not of shape {y.shape}; "
                "for several targets, wrap the model in MultiOutputRegressor"
            )
        try:
            return np.ascontiguousarray(y, dtype=np.float64), ()
        except ValueError as error:
            raise ValueError(f"a regressor's y must be numbers: {error}") from None

    def _loss_parameters(self) -> _core.LossParameters:
        parameters = super()._loss_parameters()
        for name in _LOSS_PARAMETERS:
            setattr(parameters, name, convert(name, getattr(self, name), float, "a number"))
        return parameters

    @classmethod
    def _params_from(cls, model: _core.Model) -> dict[str, Any]:
        parameters = model.options.loss_parameters
        return {
            **super()._params_from(model),
            **{name: getattr(parameters, name) for name in _LOSS_PARAMETERS},
        }

    def _shaped(self, coefficients: Doubles, intercepts: Doubles) -> tuple[Doubles, Any]:
        return coefficients, float(intercepts[0])
