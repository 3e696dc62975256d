"""Dask collections as matching lists of partitions, and tasks on each."""

from collections.abc import Callable
from typing import Any

import dask
import dask.array as da
import numpy as np
import scipy.sparse


def is_frame(collection: Any) -> bool:
    """Tell a data frame or a series from an array."""
    return hasattr(collection, "divisions")


def in_whole_rows(array: Any) -> Any:
    """Return an array whose blocks have all the columns."""
    return array.rechunk({1: -1}) if array.ndim == 2 and array.numblocks[1] > 1 else array


def _lengths(collection: Any) -> tuple[int, ...]:
    if is_frame(collection):
        return tuple(compute([dask.delayed(len)(block) for block in _blocks(collection)]))
    if np.isnan(collection.shape[0]):
        collection = collection.copy().compute_chunk_sizes()
    return tuple(collection.chunks[0])


def _blocks(collection: Any) -> list[Any]:
    if is_frame(collection):
        # The optimiser would merge partitions by their size, and so the features unlike the target.
        return list(collection.to_delayed(optimize_graph=False))
    return list(in_whole_rows(collection).to_delayed().ravel())


def _cut_like(X: Any, other: Any, name: str) -> Any:
    """Return ``other`` in the partitions of ``X``. Unknown lengths are checked on the workers."""
    if dask.is_dask_collection(other):
        counts = [one.npartitions if is_frame(one) else one.numblocks[0] for one in (X, other)]
        known = not any(is_frame(one) or np.isnan(one.shape[0]) for one in (X, other))
        if counts[0] == counts[1] and (not known or X.chunks[0] == other.chunks[0]):
            return other
        own = _lengths(other)
        if is_frame(other):
            other = da.concatenate(
                [
                    da.from_delayed(
                        dask.delayed(np.asarray)(block),
                        (rows, *other._meta.shape[1:]),
                        meta=np.asarray(other._meta),
                    )
                    for block, rows in zip(_blocks(other), own, strict=True)
                ]
            )
        elif np.isnan(other.shape[0]):
            other = other.copy().compute_chunk_sizes()
    lengths = _lengths(X)
    if np.ndim(other) == 0:
        return da.full(sum(lengths), other, chunks=(lengths,))
    if len(other) != sum(lengths):
        raise ValueError(f"X has {sum(lengths)} rows, but {name} has {len(other)}")
    if dask.is_dask_collection(other):
        return other.rechunk({0: lengths})
    other = np.asarray(other)
    return da.from_array(other, chunks=(lengths, *other.shape[1:]))


def as_block(block: Any) -> Any:
    """Return a partition as the local estimators take it."""
    if hasattr(block, "to_scipy_sparse"):  # from the package "sparse"
        block = block.to_scipy_sparse()
    return block.tocsr() if scipy.sparse.issparse(block) else block


class Partitions:
    """The features, targets and weights of each partition."""

    def __init__(self, X: Any, y: Any, sample_weight: Any) -> None:
        if X.ndim != 2:
            raise ValueError(f"X must have two dimensions, not {X.ndim}")
        if y is None:
            raise ValueError("a fit requires y to be passed, but the target y is None")
        self.features = _blocks(X)
        self.targets = _blocks(_cut_like(X, y, "y"))
        self.weights: list[Any] = [None] * len(self.features)
        if sample_weight is not None:
            self.weights = _blocks(_cut_like(X, sample_weight, "sample_weight"))

    def tasks(self, function: Callable[..., Any], *more: Any) -> list[Any]:
        """Return ``function(number, X, y, weights, more)`` for each partition, as a task."""
        task, shared = dask.delayed(function), dask.delayed(more, traverse=False)
        parts = zip(self.features, self.targets, self.weights, strict=True)
        return [task(number, *part, shared) for number, part in enumerate(parts)]


def compute(tasks: list[Any]) -> list[Any]:
    """Run them. Their graph is plain, and optimising it would only take time."""
    return list(dask.compute(*tasks, optimize_graph=False))
