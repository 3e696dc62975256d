"""Into a model's last step, and back out."""

import copy
from typing import Any

import numpy as np
import scipy.sparse
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import check_is_fitted

from wasserfit._parameters import doubles

_MOST_DENSE_VALUES = 20_000_000


def unwrap(model: Any) -> tuple[list[Any], Any]:
    """Return the transformers, and the estimator that they lead to."""
    if isinstance(model, Pipeline):
        steps, last = unwrap(model.steps[-1][1])
        return [
            step for _, step in model.steps[:-1] if step not in (None, "passthrough")
        ] + steps, last
    if hasattr(model, "refit") and hasattr(model, "estimator"):
        check_is_fitted(model)
        if not hasattr(model, "best_estimator_"):
            raise ValueError("the search has no model to audit; run it with refit=True")
        return unwrap(model.best_estimator_)
    return [], model


def transform(steps: list[Any], X: Any) -> Any:
    """Return what the last step sees."""
    for step in steps:
        X = step.transform(
            copy.copy(X) if not scipy.sparse.issparse(X) else X.copy()
        )  # it may work in place
    return X


def like(given: Any, X: Any, columns: Any = None) -> Any:
    """Return the rows as a DataFrame, if the given ones were."""
    if not hasattr(given, "iloc") or hasattr(X, "iloc"):
        return X
    return type(given)(doubles(X), columns=given.columns if columns is None else columns)


def _invert_columns(step: ColumnTransformer, rows: Any, given: Any) -> Any:
    result = given.reset_index(drop=True) if hasattr(given, "iloc") else doubles(given).copy()
    table = doubles(rows)
    for name, transformer, columns in step.transformers_:
        part = table[:, step.output_indices_[name]]
        if not part.size:
            continue
        own = _safe_indexing(given, columns, axis=1)
        restored = np.asarray(
            part if transformer == "passthrough" else _invert_step(transformer, part, own)
        )
        if hasattr(given, "iloc"):
            for k, column in enumerate(own.columns):
                result[column] = restored[:, k]
        else:
            result[:, columns] = restored
    return result


def _invert_step(step: Any, rows: Any, given: Any) -> Any:
    """Return a guess at the input, which stays as near to the given one as it can."""
    seen = transform([step], given)
    if abs(doubles(rows) - doubles(seen)).max() == 0:
        return given
    if isinstance(step, ColumnTransformer):
        return _invert_columns(step, rows, given)
    if isinstance(step, Pipeline):
        return _invert_steps(
            [each for _, each in step.steps if each not in (None, "passthrough")], rows, given
        )
    if not hasattr(step, "inverse_transform") or hasattr(step, "statistics_"):  # as an imputer
        return rows
    # What the step drops, it cannot restore; but it can carry the change back.
    change = doubles(step.inverse_transform(copy.copy(rows))) - doubles(
        step.inverse_transform(seen)
    )
    return doubles(given) + change


def _invert_steps(steps: list[Any], rows: Any, given: Any) -> Any:
    if not steps:
        return like(given, rows)
    inner = _invert_steps(steps[1:], rows, transform(steps[:1], given))
    return like(given, _invert_step(steps[0], inner, given))


def invert(steps: list[Any], rows: Any, given: Any) -> Any:
    """Return the caller's rows that the steps turn into these, or None if there are none.

    ``given`` has the rows that they were made from.
    """
    if scipy.sparse.issparse(rows) and np.prod(rows.shape) > _MOST_DENSE_VALUES:
        return None
    try:
        restored = _invert_steps(steps, rows, given)
        again = transform(steps, restored)
    except (AttributeError, NotImplementedError, TypeError, ValueError):
        return None
    again = scipy.sparse.csr_array(again) if scipy.sparse.issparse(rows) else doubles(again)
    if hasattr(restored, "iloc"):
        restored = restored.reset_index(drop=True)
    return (
        restored
        if again.shape == rows.shape and abs(again - rows).max() <= 1e-9 * abs(rows).max()
        else None
    )


def names_after(steps: list[Any], X: Any) -> list[str]:
    """Return the names of the features that the last step sees, if all steps tell."""
    names = getattr(X, "columns", None)
    try:
        for step in steps:
            names = step.get_feature_names_out(names)
    except (AttributeError, ValueError):
        return []
    return [str(name) for name in ([] if names is None else names)]
