"""The error and risk bounds, from one pass."""

from typing import Any

import dask
import numpy as np
from numpy.typing import ArrayLike

from wasserfit import _core
from wasserfit._arrays import Doubles, check_weights
from wasserfit.audit._subject import Subject
from wasserfit.dask._partitions import Partitions, as_block, compute

_Summary = tuple[Doubles, Doubles, Any]
_MERGED_AT_ONCE = 8


def _summarise(_number: int, X: Any, y: Any, weights: Any, shared: Any) -> _Summary:
    """Return the rows' condensed standings, their weights, and the first row with its target."""
    model, adversary = shared
    X, weights = as_block(X), check_weights(weights, len(y))
    if not len(y):
        return np.zeros(0), np.zeros(0), None
    standings = Subject(model, X, y, **adversary).audit.row_standings()
    return *_core.condense(standings, np.zeros(0) if weights is None else weights), (X[:1], y[:1])


def _merge(*parts: _Summary) -> _Summary:
    values, weights, rows = zip(*parts, strict=True)
    first = next((row for row in rows if row is not None), None)
    return *_core.condense(np.concatenate(values), np.concatenate(weights)), first


def subject_of(
    model: Any, X: Any, y: Any, sample_weight: ArrayLike | None = None, **adversary: Any
) -> Subject:
    """Return a subject of one row, whose bounds are those of all the rows."""
    tasks = Partitions(X, y, sample_weight).tasks(_summarise, model, adversary)
    while len(tasks) > 1:
        starts = range(0, len(tasks), _MERGED_AT_ONCE)
        tasks = [dask.delayed(_merge)(*tasks[k : k + _MERGED_AT_ONCE]) for k in starts]
    standings, weights, first = compute(tasks)[0]
    if first is None:
        raise ValueError("the data has no rows")
    subject = Subject(model, *first, **adversary)
    subject.audit.stand_for(standings, weights)
    return subject
