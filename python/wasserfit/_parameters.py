"""Conversions of parameters' types. The core checks their ranges."""

import operator
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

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
