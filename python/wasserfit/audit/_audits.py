"""The audits of one model on one data set."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wasserfit._arrays import Doubles, is_lazy
from wasserfit._parameters import convert, doubles
from wasserfit.audit._subject import Subject


class _Ends(NamedTuple):
    lower: Any
    upper: Any


class Bounds(_Ends):
    """A pair of floats, or of arrays of the radius's shape.

    Attributes
    ----------
    tight : bool
        False if the bounds hold, but there need be no distribution that reaches them.
    """

    tight = True

    def __repr__(self) -> str:
        return super().__repr__()[:-1] + (")" if self.tight else ", tight=False)")


@dataclass(frozen=True)
class Distribution:
    """Weighted rows on which a model does worst.

    Attributes
    ----------
    X, y, weights
        The atoms; the weights add up to 1. Of several labels, ``y`` is the one picked.
    origin : ndarray of int
        The position of the row that each atom came from.
    distance : ndarray
        How far each one moved, beside any flip of its label.
    value : float
        The worst-case loss.
    attained : bool
        False if that is only approached, by moving ever less mass ever farther. The expected loss
        is then within ``tol`` of it.
    transformed : bool
        True if no input of the pipeline gives these rows, so ``X`` is as its last step sees them.
    """

    X: Any
    y: NDArray[Any]
    weights: Doubles
    origin: NDArray[np.int64]
    distance: Doubles
    value: float
    attained: bool
    transformed: bool


@dataclass(frozen=True)
class RobustLoss:
    """The worst case when rows move whole.

    Attributes
    ----------
    value : float
        The loss.
    equals_worst_case : bool
        Whether splitting rows would gain the adversary nothing.
    X, y, transformed
        The rows after the worst move, in their order, as in `Distribution`. None for a kernel
        model.
    """

    value: float
    equals_worst_case: bool
    X: Any = None
    y: Any = None
    transformed: bool = False


def _radii(radius: ArrayLike) -> Doubles:
    return convert("radius", radius, doubles, "a number or an array")


def _shaped(values: Doubles, radii: Doubles) -> Any:
    return values.reshape(radii.shape) if radii.ndim else float(values[0])


def _of_standings(model: Any, X: Any, y: Any, adversary: dict[str, Any]) -> Subject:
    if not is_lazy(X):
        return Subject(model, X, y, **adversary)
    from wasserfit.dask._bounds import subject_of

    return subject_of(model, X, y, **adversary)


def _bounds(subject: Subject, radius: ArrayLike) -> Bounds:
    radii = _radii(radius)
    ends = subject.audit.bounds(np.ravel(radii))
    bounds = Bounds(_shaped(ends[::2], radii), _shaped(ends[1::2], radii))
    bounds.tight = subject.audit.is_tight()
    return bounds


def risk_bounds(model: Any, X: Any, y: Any, radius: ArrayLike, **adversary: Any) -> Bounds:
    """Bound a classifier's share of errors over all distributions within ``radius`` (Theorem 42).

    A row on the boundary counts as wrong above and as right below. With several classes the bounds
    are for the predicted class, and the lower one need not be tight. `wasserfit.audit` lists the
    keywords.
    """
    subject = _of_standings(model, X, y, adversary)
    if not subject.classifies:
        raise ValueError("risk_bounds is for classifiers; a regressor has error_bounds")
    return _bounds(subject, radius)


def error_bounds(model: Any, X: Any, y: Any, radius: ArrayLike, **adversary: Any) -> Bounds:
    """Bound a regressor's mean absolute error within ``radius`` of the data (Theorem 41).

    `wasserfit.audit` lists the keywords.
    """
    subject = _of_standings(model, X, y, adversary)
    if subject.classifies:
        raise ValueError("error_bounds is for regressors; a classifier has risk_bounds")
    return _bounds(subject, radius)


def breaking_radius(model: Any, X: Any, y: Any, limit: ArrayLike, **adversary: Any) -> Any:
    """Return the smallest radius at which the upper bound reaches ``limit``, or inf if none does.

    The bound is that of `risk_bounds` or `error_bounds`. `wasserfit.audit` lists the keywords.
    """
    audit = _of_standings(model, X, y, adversary).audit
    limits = convert("limit", limit, doubles, "a number or an array")
    return _shaped(np.array([audit.breaking_radius(each) for each in limits.flat]), limits)


def worst_case_loss(model: Any, X: Any, y: Any, radius: ArrayLike, **adversary: Any) -> Any:
    """Return the largest expected loss within ``radius`` of the data (Theorems 4 and 14).

    For the squared loss the distance is of order 2. For a network it is an upper bound (Theorem
    31). `wasserfit.audit` lists the keywords.
    """
    radii = _radii(radius)
    return _shaped(Subject(model, X, y, **adversary).audit.worst_case_loss(np.ravel(radii)), radii)


def worst_case_distribution(
    model: Any, X: Any, y: Any, radius: float, **adversary: Any
) -> Distribution:
    """Return a distribution within ``radius`` that has the worst-case loss (Theorems 9 and 20).

    A kernel model is refused, since its worst case lies in feature space. `wasserfit.audit` lists
    the keywords.
    """
    subject = Subject(model, X, y, **adversary)
    found = subject.audit.worst_case_distribution(convert("radius", radius, float, "one number"))
    rows, targets, transformed = subject.rows(found)
    return Distribution(
        rows,
        targets,
        found.weights,
        found.origins,
        found.moves,
        found.value,
        found.attained,
        transformed,
    )


def robust_loss(model: Any, X: Any, y: Any, radius: float, **adversary: Any) -> RobustLoss:
    """Return the worst case when rows move whole, and no label flips (Theorems 12 and 23).

    `wasserfit.audit` lists the keywords.
    """
    subject = Subject(model, X, y, **adversary)
    found = subject.audit.robust_loss(convert("radius", radius, float, "one number"))
    rows = found.rows
    return RobustLoss(found.value, found.equals_worst_case, *(subject.rows(rows) if rows else ()))


def feature_shares(model: Any, X: Any, y: Any, **adversary: Any) -> dict[str, float]:
    """Return each feature's share of the harm that moves do to a linear model, the largest first.

    `wasserfit.audit` lists the keywords.
    """
    subject = Subject(model, X, y, **adversary)
    shares = subject.audit.feature_shares()
    if not shares.size:
        raise ValueError("only a linear model's adversary moves along single features")
    names = subject.names or [f"x{j}" for j in range(len(shares))]
    return {str(names[j]): float(shares[j]) for j in np.argsort(-shares, kind="stable")}
