"""Raw tables, for models that the command fitted. The core reads and encodes the cells."""

import numbers
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wasserfit import _core
from wasserfit._arrays import Doubles, Features

_EXACT_BELOW = 2**53  # longer codes keep their digits as text


def _cell(value: Any) -> float | str:
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if is_number and abs(float(value)) < _EXACT_BELOW:
        return float(value)
    return "" if value is None else str(value)


def _column(values: Any) -> tuple[Doubles, list[float | str] | None]:
    """Return numbers; or each row's position among the distinct cells, and those."""
    is_pandas = hasattr(values, "factorize")
    if not is_pandas:
        values = np.asarray(values)
    kind = getattr(values.dtype, "kind", "O")
    if kind in "iuf":
        floats = values.to_numpy(np.float64, na_value=np.nan) if is_pandas else values
        if kind == "f" or not (np.abs(floats.astype(np.float64)) >= _EXACT_BELOW).any():
            return np.ascontiguousarray(floats, dtype=np.float64), None
    if is_pandas:
        codes, cells = values.factorize()
        cells = cells.astype(str) if kind == "M" else cells  # dates as pandas would write them
    else:
        cells = {}
        codes = np.array([cells.setdefault(value, len(cells)) for value in values])
    return codes.astype(np.float64), [_cell(value) for value in cells]


def _as_table(X: Any) -> Any:
    if hasattr(X, "columns") or isinstance(X, np.ndarray):
        return X
    array = np.asarray(X)
    return array if array.dtype.kind in "iuf" else np.array(X, dtype=object)


def encode_table(X: Any, schema: _core.Schema) -> Features:
    """Return the features of a DataFrame's or an array's rows."""
    X = _as_table(X)
    if len(X.shape) != 2:
        raise ValueError(f"X must be a table with rows and columns, not of shape {X.shape}")
    labels = list(getattr(X, "columns", ()))
    numbered = all(isinstance(label, int | np.integer) for label in labels)
    names = [str(label) for label in labels]
    if numbered and not set(_core.column_names(schema) or [""]) <= set(names):
        names = []
    positions = _core.match_columns(schema, names, X.shape[1])
    cells = X.iloc if hasattr(X, "iloc") else X
    columns = [_column(cells[:, position]) for position in positions]
    features, remarks = _core.encode_table(schema, columns)
    for index, count, example in remarks:
        column = repr(names[positions[index]]) if names else positions[index]
        warnings.warn(
            f"column {column} has categories that the model never saw, such as {example!r}, "
            f"in {count} of {len(X)} rows; they add nothing to the score",
            stacklevel=5,
        )
    return features


def respell_classes(y: Any, classes: NDArray[Any]) -> NDArray[Any]:
    """Return ``y`` with each class spelt as the model spells it, as the command matches them."""
    known = {_core.class_key(str(name)): name for name in classes}
    if classes.dtype == bool:
        known.update({0.0: False, 1.0: True})
    spellings, codes = np.unique(np.asarray(y).astype(str), return_inverse=True)
    for spelling in spellings.tolist():
        if _core.class_key(spelling) not in known:
            raise ValueError(
                f"the model never saw the class {spelling!r}; its classes are {classes.tolist()}"
            )
    respelt: NDArray[Any] = np.array([known[_core.class_key(text)] for text in spellings.tolist()])[
        codes
    ]
    return respelt
