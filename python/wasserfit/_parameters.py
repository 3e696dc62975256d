"""Conversions of parameters' types. The core checks their ranges."""

import numbers
import operator
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from sklearn.utils import check_random_state

from wasserfit import _core
from wasserfit._arrays import Doubles

_Value = TypeVar("_Value")


def convert(name: str, value: Any, to: Callable[[Any], _Value], expected: str) -> _Value:
    """Return ``to(value)``, or say what was expected."""
    try:
        return to(value)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must be {expected}, not {value!r}") from None


def flag(value: Any) -> bool:
    """Take nothing but True and False."""
    if value not in (True, False):
        raise ValueError
    return bool(value)


def count(value: Any) -> int:
    """Take a whole number, and keep it within the core's type."""
    return max(-1, min(operator.index(value), 2**31 - 1))


def doubles(value: Any) -> Doubles:
    """Take an array of numbers, dense or sparse."""
    return np.asarray(value.toarray() if hasattr(value, "toarray") else value, np.float64, "C")


def positions(value: Any) -> list[int]:
    """Take column numbers, or a mask."""
    is_mask = np.asarray(value).dtype == bool
    return [operator.index(entry) for entry in (np.flatnonzero(value) if is_mask else value)]


def seed(random_state: Any) -> int:
    """Take a whole number as it is, so that it means what the command's seed does."""
    generator = check_random_state(random_state)
    is_number = isinstance(random_state, numbers.Integral)
    return int(random_state if is_number else generator.randint(2**31 - 1))


def in_order_of(names: list[Any], given: Any, what: str, has_target: bool = False) -> Any:
    """Order a Series, or a DataFrame's columns, by the features. Another label is the target's."""
    labels = list(given.axes[-1]) if hasattr(given, "loc") else []
    if not (names and labels and isinstance(labels[0], str)):
        return given
    order = names + [label for label in labels if label not in names]
    if not len(order) == len(labels) == len(names) + has_target:
        target = " and the target" if has_target else ""
        raise ValueError(f"{what} is labelled {labels}, but should be over {names}{target}")
    return given[order]


def set_feature_costs(options: _core.Options, given: Any, features: int, names: list[Any]) -> None:
    """Set a vector or a matrix of costs."""
    given = in_order_of(names, given, "feature_costs")
    if hasattr(given, "columns"):
        given = in_order_of(names, given.T, "feature_costs").T
    costs = convert("feature_costs", given, doubles, "an array of numbers")
    if costs.shape not in ((features,), (features, features)):
        raise ValueError(
            f"feature_costs must be a vector or a square matrix of size {features}, "
            f"the number of features, not of shape {costs.shape}"
        )
    both = (costs, np.zeros(0)) if costs.ndim == 1 else (np.zeros(0), costs)
    options.feature_costs, options.feature_cost_matrix = both
