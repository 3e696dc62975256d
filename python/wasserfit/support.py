"""Sets that the data cannot leave, for an estimator's or an audit's ``support``.

A set is in the data's own units, whatever ``standardize`` says. A classifier's is over the
features, and a regressor's over the features and then the target. A list of sets stands for their
intersection. Members from pandas are matched to a DataFrame's columns by name.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from wasserfit import _core
from wasserfit._parameters import convert, doubles, in_order_of

__all__ = ["Ball", "Box", "Ellipsoid", "Polyhedron", "Set"]


@dataclass(frozen=True, eq=False)
class Set:
    """A closed convex set."""

    # The most dimensions of each member that runs over the coordinates.
    _over_coordinates: ClassVar[dict[str, int]]

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            np.array_equal(getattr(self, field.name), getattr(other, field.name))
            for field in fields(self)
        )

    def __hash__(self) -> int:
        return hash(type(self))


@dataclass(frozen=True, eq=False)
class Box(Set):
    """The points with ``lower <= x <= upper``.

    Parameters
    ----------
    lower, upper : float or array-like of shape (n_coordinates,)
        A bound may be infinite. A regressor's target counts as a coordinate, also for a float.

    Examples
    --------
    >>> pixels, concentrations = Box(0, 1), Box(lower=0)
    """

    lower: ArrayLike = -np.inf
    upper: ArrayLike = np.inf
    _over_coordinates: ClassVar = {"lower": 1, "upper": 1}


@dataclass(frozen=True, eq=False)
class Ball(Set):
    """The points with ``norm(x - center) <= radius``.

    Parameters
    ----------
    center : float or array-like of shape (n_coordinates,)
    radius : float
    norm : {1, 2, inf}, default=2
    """

    center: ArrayLike
    radius: float
    norm: float = 2
    _over_coordinates: ClassVar = {"center": 1}


@dataclass(frozen=True, eq=False)
class Ellipsoid(Set):
    """The points with ``norm(shape @ (x - center)) <= 1``, in the 2-norm.

    Parameters
    ----------
    center : float or array-like of shape (n_coordinates,)
    shape : array-like of shape (n_rows, n_coordinates)
        Of any rank.
    """

    center: ArrayLike
    shape: ArrayLike
    _over_coordinates: ClassVar = {"center": 1, "shape": 2}


@dataclass(frozen=True, eq=False)
class Polyhedron(Set):
    """The points with ``A @ x <= b``. Two opposite rows make an equality.

    Parameters
    ----------
    A : array-like of shape (n_faces, n_coordinates)
    b : array-like of shape (n_faces,)
    """

    A: ArrayLike
    b: ArrayLike
    _over_coordinates: ClassVar = {"A": 2}


Support = Set | Sequence[Set] | None
_KINDS = {kind.__name__.lower(): kind for kind in (Box, Ball, Ellipsoid, Polyhedron)}


def _members(one: Set, size: int, features: int, names: list[Any]) -> dict[str, list[float]]:
    members = {}
    for field in fields(one):
        what = f"{type(one).__name__}'s {field.name}"
        dimensions = one._over_coordinates.get(field.name)
        given = getattr(one, field.name)
        given = in_order_of(names, given, what, size > features) if dimensions else given
        values = convert(what, given, doubles, "made of numbers")
        if field.type is float and values.ndim:
            raise ValueError(f"{what} must be one number, not {given!r}")
        is_scalar = dimensions == 1 and values.shape in ((), (1,))
        if (
            dimensions
            and not is_scalar
            and (values.ndim > dimensions or values.shape[-1:] != (size,))
        ):
            raise ValueError(
                f"{what} has the shape {values.shape}, but needs "
                f"{'a column' if dimensions == 2 else 'one entry, or one'} for each of the "
                f"{features} features{' and, last, the target' if size > features else ''}"
            )
        members[field.name] = values.ravel().tolist()
    return members


def _set_support(options: _core.Options, given: Any, features: int, names: list[Any]) -> None:
    sets = given if isinstance(given, list | tuple) else [given]
    if not all(type(one) in _KINDS.values() for one in sets):
        raise ValueError(f"support must be sets from wasserfit.support, not {given!r}")
    size = features + (options.task == "regression")
    options.support = [
        (type(one).__name__.lower(), _members(one, size, features, names)) for one in sets
    ]


def _support_of(options: _core.Options, features: int) -> Support:
    size = features + (options.task == "regression")
    sets = []
    for name, members in options.support:
        kind = _KINDS[name]
        values: dict[str, Any] = {}
        for member, given in members.items():
            if kind._over_coordinates.get(member) == 2:
                values[member] = np.reshape(given, (-1, size))
            else:
                values[member] = given[0] if len(given) == 1 and member != "b" else np.array(given)
        sets.append(kind(**values))
    return sets[0] if len(sets) == 1 else sets or None
