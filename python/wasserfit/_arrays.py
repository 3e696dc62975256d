"""Checks of the caller's arrays.

scikit-learn's validation takes longer than a small fit, so arrays that are already as the core
wants them pass straight through. The core finds NaN and infinity in a pass that it makes anyway.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, column_or_1d, validate_data

Doubles = NDArray[np.float64]
Features = NDArray[Any] | tuple[NDArray[Any], NDArray[Any], NDArray[Any], int]
# The features, the targets, the weights and the names of the classes.
Data = tuple[Features, Doubles, Doubles | None, Sequence[Any]]

_FLOATS = (np.dtype(np.float64), np.dtype(np.float32))
_READY_TYPES = (np.ndarray, np.memmap, scipy.sparse.csr_matrix, scipy.sparse.csr_array)


def is_lazy(X: Any) -> bool:
    """Tell a Dask collection, without importing Dask."""
    return hasattr(X, "__dask_graph__")


def check_features(estimator: BaseEstimator, X: Any, *, reset: bool) -> Features:
    """Return ``X`` for the core, and set (or check) the estimator's feature count and names."""
    ready = (
        type(X) in _READY_TYPES
        and X.dtype in _FLOATS
        and X.ndim == 2
        and 0 not in X.shape
        and not hasattr(estimator, "feature_names_in_")
        and (reset or X.shape[1] == estimator.n_features_in_)
    )
    if not ready:
        if is_lazy(X):
            raise ValueError(
                f"{type(estimator).__name__} would load this whole Dask collection; wasserfit.dask "
                "fits robust linear and Fourier models to it, but no exact kernel, support set, "
                "network or search. Otherwise call its compute() first"
            )
        X = validate_data(
            estimator, X, reset=reset, accept_sparse="csr", dtype=_FLOATS, ensure_all_finite=False
        )
    elif reset:
        estimator.n_features_in_ = X.shape[1]
    return _for_core(X)


def as_features(X: Any) -> tuple[Features, int]:
    """Return ``X`` for the core, where there is no estimator, and its number of rows."""
    X = check_array(X, accept_sparse="csr", dtype=_FLOATS, ensure_all_finite=False)
    return _for_core(X), X.shape[0]


def _for_core(X: Any) -> Features:

    if isinstance(X, np.ndarray):
        return X if X.flags.aligned else X.copy()
    index = np.int32 if X.indices.dtype == X.indptr.dtype == np.int32 else np.int64
    return (
        np.ascontiguousarray(X.data),
        np.ascontiguousarray(X.indices, dtype=index),
        np.ascontiguousarray(X.indptr, dtype=index),
        X.shape[1],
    )


def check_targets(estimator: BaseEstimator, y: Any) -> NDArray[Any]:
    """Return ``y`` as a dense array of one or two dimensions, with no column vector."""
    if type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "biuf":
        return y
    if y is None:
        raise ValueError(
            f"{type(estimator).__name__} requires y to be passed, but the target y is None"
        )
    if hasattr(y, "isna"):  # pandas, whose nullable types scikit-learn would turn into floats
        if np.any(y.isna()):
            raise ValueError("Input y contains NaN or a missing value; drop those rows")
        y = y.to_numpy()
    y = check_array(y, accept_sparse=True, ensure_2d=False, dtype=None, input_name="y")
    if scipy.sparse.issparse(y):
        y = y.toarray()
    if y.dtype == object and not isinstance(y.flat[0], str):
        y = np.array(y.tolist())
    if y.dtype == object and any(value is None for value in y.flat):
        raise ValueError("Input y contains None; drop those rows")
    return np.asarray(y if y.ndim == 2 and y.shape[1] > 1 else column_or_1d(y, warn=True))


def check_weights(sample_weight: Any, rows: int) -> Doubles | None:
    """Return one weight a row, or None."""
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.shape not in ((), (rows,)):
        raise ValueError(f"sample_weight has shape {weights.shape}, but there are {rows} rows")
    return np.ascontiguousarray(np.broadcast_to(weights, rows))
