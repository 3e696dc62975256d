"""Into a model's last step, and back out."""

from typing import Any

import numpy as np
import scipy.sparse
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from wasserfit._parameters import doubles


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
        X = step.transform(X)
    return X


def like(given: Any, X: Any, columns: Any = None) -> Any:
    """Return the rows as a DataFrame, if the given ones were."""
    if not hasattr(given, "iloc") or hasattr(X, "iloc"):
        return X
    return type(given)(doubles(X), columns=given.columns if columns is None else columns)


def _invert_columns(step: ColumnTransformer, rows: Any, given: Any) -> Any:
    result = given.reset_index(drop=True) if hasattr(given, "iloc") else doubles(given).copy()
    for name, transformer, columns in step.transformers_:
        part = doubles(rows)[:, step.output_indices_[name]]
        if not part.size:
            continue
        restored = (
            part
            if transformer == "passthrough"
            else np.asarray(transformer.inverse_transform(part))
        )
        if not hasattr(given, "iloc"):
            result[:, columns] = restored
            continue
        by_name = isinstance(np.ravel(columns)[0], str)
        for k, column in enumerate(np.ravel(columns) if by_name else given.columns[columns]):
            result[column] = restored[:, k]
    return result


def invert(steps: list[Any], rows: Any, given: Any) -> Any:
    """Return the caller's rows that the steps turn into these, or None if there are none.

    ``given`` has the rows that they were made from.
    """
    inputs = [given]
    for step in steps:
        inputs.append(step.transform(inputs[-1]))
    restored = like(inputs.pop(), rows)
    try:
        for step, own in zip(reversed(steps), reversed(inputs), strict=True):
            is_columns = isinstance(step, ColumnTransformer)
            restored = like(
                own,
                _invert_columns(step, restored, own)
                if is_columns
                else step.inverse_transform(restored),
            )
        again = transform(steps, restored)
    except (AttributeError, NotImplementedError, TypeError, ValueError):
        return None
    again = scipy.sparse.csr_array(again) if scipy.sparse.issparse(rows) else doubles(again)
    return restored if abs(again - rows).max() <= 1e-9 * abs(rows).max() else None


def names_after(steps: list[Any], X: Any) -> list[str]:
    """Return the names of the features that the last step sees, if all steps tell."""
    names = getattr(X, "columns", None)
    try:
        for step in steps:
            names = step.get_feature_names_out(names)
    except (AttributeError, ValueError):
        return []
    return [str(name) for name in ([] if names is None else names)]
