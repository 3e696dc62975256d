"""What all kernels share."""

import copy
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from wasserfit import _core
from wasserfit._arrays import Doubles, as_features
from wasserfit._parameters import convert, doubles

_Self = TypeVar("_Self", bound="Kernel")


class Kernel(BaseEstimator):
    """A positive definite kernel. Its parameters nest in an estimator's, as ``kernel__gamma``."""

    _name: str

    def __call__(self, X: Any, Y: Any = None) -> Doubles:
        """Return the kernel matrix.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_rows, n_features)
            The rows of the result.
        Y : {array-like, sparse matrix} of shape (n_columns, n_features), default=None
            Its columns; None means ``X``. A ``gamma`` of "scale" follows these.

        Returns
        -------
        K : ndarray of shape (n_rows, n_columns)
            The kernel's values.
        """
        left, rows = as_features(X)
        right = left if Y is None else as_features(Y)[0]
        return _core.kernel_matrix(self._to_core(), left, right).reshape(rows, -1)

    def growth(self, distance: ArrayLike, X: Any) -> Any:
        """Bound how far apart in feature space two rows at this Euclidean distance can be.

        Parameters
        ----------
        distance : float or array-like
            Not negative.
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Gives the number of features and a ``gamma`` of "scale". For a polynomial kernel, the
            bound holds only for rows that are no longer than the longest of these.

        Returns
        -------
        bound : float or ndarray
            It is concave in the distance.
        """
        distances = convert("distance", distance, doubles, "a number or an array")
        bounds = _core.growth(self._to_core(), np.ravel(distances), as_features(X)[0])
        return bounds.reshape(distances.shape) if distances.ndim else float(bounds[0])

    def __eq__(self, other: Any) -> bool:
        return type(self) is type(other) and self.get_params(False) == other.get_params(False)

    def __hash__(self) -> int:
        return hash(type(self))

    def _to_core(self) -> _core.Kernel:
        expected = {"gamma": "a number or 'scale'"}
        parameters = {
            name: convert(name, value, float, expected.get(name, "a number"))
            for name, value in vars(self).items()
            if name[0] != "_"
            and not (name == "gamma" and isinstance(value, str) and value == "scale")
        }
        return _core.Kernel(self._name, parameters)

    def _settled(self: _Self, fitted: _core.Kernel) -> _Self:
        """Return a copy with what a fit has filled in."""
        settled = copy.copy(self)
        if "gamma" in fitted.parameters:
            settled.__dict__["gamma"] = fitted.parameters["gamma"]
        return settled


def check_kernel(kernel: Any) -> Kernel:
    """Refuse anything but a kernel."""
    if not isinstance(kernel, Kernel):
        raise ValueError(
            "kernel must be one from wasserfit.kernels, such as kernels.Gaussian(), or for an "
            f"estimator 'precomputed' or None, not {kernel!r}"
        )
    return kernel
