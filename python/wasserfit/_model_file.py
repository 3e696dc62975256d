"""Saving and loading, in the command's JSON format."""

import os
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from wasserfit import _core
from wasserfit._base import Model
from wasserfit._classifier import Classifier
from wasserfit._networks import NetworkClassifier, NetworkRegressor
from wasserfit._penalties import Robust
from wasserfit._regressor import Regressor
from wasserfit._regularized import RegularizedClassifier, RegularizedRegressor
from wasserfit._robust import WassersteinClassifier, WassersteinRegressor

_SCHEMA_FIELDS = (
    "target_name",
    "table_width",
    "feature_columns",
    "target_column",
    "first_index",
    "feature_names",
    "encodings",
    "decimal_comma",
)


def save(model: Classifier | Regressor, path: str | os.PathLike[str]) -> None:
    """Write a fitted model, with its certificate, to a JSON file that the command reads too.

    If writing fails, an earlier file stays as it was.

    Parameters
    ----------
    model : estimator
        A fitted model whose classes, if any, are strings, numbers or booleans. A cross-validated
        one is saved as the model that it chose. One with a warped kernel is refused.
    path : str or path-like
        The file to write.
    """
    if not isinstance(model, Model):
        raise TypeError(f"save takes a wasserfit model, not {type(model).__name__}; use pickle")
    check_is_fitted(model)
    fit = model._core_fit()
    saved = fit.model
    if isinstance(model, Robust):
        saved.radius, saved.feature_radius = model.radius_, model.feature_radius_
    if isinstance(model, Classifier):
        classes = model.classes_.tolist()
        if model.classes_.dtype.kind not in "biufUO" or not isinstance(
            classes[0], str | int | float
        ):
            raise ValueError(f"cannot save classes such as {classes[0]!r}; use strings or numbers")
        saved.classes = classes
        if saved.classes != classes:
            raise ValueError("cannot save classes beyond 64-bit integers; use strings")
    saved.schema = model._core_schema()
    model._describe_result(fit)
    _core.save(fit, path)


def load(path: str | os.PathLike[str]) -> Classifier | Regressor:
    """Read a model that `save` or the command wrote.

    Parameters
    ----------
    path : str or path-like
        The file to read. One that is cut short or edited raises ValueError.

    Returns
    -------
    model : estimator
        The fitted model. One that the command fitted to a table predicts from raw DataFrames, as
        the command does from files, and its ``encoded_names_`` name the entries of ``coef_``.
    """
    fit = _core.load(path)
    saved = fit.model
    kind: Any = WassersteinClassifier if saved.is_classifier else WassersteinRegressor
    if saved.options.regularization is not None:
        kind = RegularizedClassifier if saved.is_classifier else RegularizedRegressor
    if saved.options.network is not None:
        kind = NetworkClassifier if saved.is_classifier else NetworkRegressor
    model: Classifier | Regressor = kind(**kind._params_from(saved))
    model._adopt(fit, {field: getattr(saved.schema, field) for field in _SCHEMA_FIELDS})
    model.n_features_in_ = len(saved.schema.encodings) or saved.features
    if names := _core.column_names(saved.schema):
        model.feature_names_in_ = np.array(names, dtype=object)
    if saved.schema.encodings:
        model.encoded_names_ = np.array(saved.schema.feature_names, dtype=object)
    if isinstance(model, Classifier):
        model.classes_ = np.array(saved.classes)
        model._multi_label = saved.multi_label
    return model
