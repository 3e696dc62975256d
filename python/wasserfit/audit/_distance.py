"""The distance between two data sets."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import column_or_1d

from wasserfit import _core
from wasserfit._arrays import as_features, check_weights
from wasserfit._parameters import convert, count, doubles, set_feature_costs


def wasserstein_distance(
    X1: Any,
    y1: Any,
    X2: Any,
    y2: Any,
    *,
    task: Literal["classification", "regression"],
    label_cost: float,
    order: int = 1,
    norm: float = 2,
    metric: Literal["separable", "joint"] = "separable",
    feature_costs: ArrayLike | None = None,
    sample_weight1: ArrayLike | None = None,
    sample_weight2: ArrayLike | None = None,
    subsample: int | None = None,
    random_state: int = 0,
) -> float:
    """Return the least mean cost of turning one data set into the other (Definition 2).

    Parameters
    ----------
    X1, y1, X2, y2
        The two data sets. To compare with a model's radius, give them in its units: for one with
        ``standardize``, pass ``feature_costs=1 / model.scale_``.
    task : {"classification", "regression"}
        Whether targets are classes or numbers.
    label_cost : float
        At ``inf`` the distance is infinite unless the targets have the same distribution.
    order : {1, 2}, default=1
        2 gives the root of the least mean squared cost, which the squared loss needs.
    norm, metric, feature_costs
        As for the estimators.
    sample_weight1, sample_weight2 : array-like, default=None
        The rows' weights.
    subsample : int, default=None
        Use at most so many rows of each, for an estimate that is usually too large. Without it the
        limit is 100,000,000 pairs of rows, and 50,000 rows a side.
    random_state : int, default=0
        Draws those rows.

    Returns
    -------
    distance : float
        Exact, and possibly infinite.
    """
    names = list(getattr(X1, "columns", ()))
    if names and list(getattr(X2, "columns", names)) != names:
        raise ValueError(f"X1 has the columns {names}, but X2 has {list(X2.columns)}")
    options = _core.Options(task, "hinge", _core.LossParameters())
    options.norm = convert("norm", norm, float, "1, 2 or inf")
    options.label_cost = convert("label_cost", label_cost, float, "a number")
    options.metric = metric
    if feature_costs is not None:
        set_feature_costs(options, feature_costs, np.shape(X1)[1], names)
    first, second = (column_or_1d(y) for y in (y1, y2))
    first, second = (np.array(y.tolist()) if y.dtype == object else y for y in (first, second))
    targets = np.concatenate([first, second])
    if task == "classification":
        if (first.dtype.kind in "biuf") != (second.dtype.kind in "biuf"):
            raise ValueError("one data set's classes are numbers, and the other's are not")
        targets = np.unique(targets, return_inverse=True)[1]
    parts = np.split(convert("y", targets, doubles, "numbers"), [len(first)])
    one, other = (
        (as_features(X)[0], y, check_weights(weights, len(y)), ())
        for X, y, weights in zip((X1, X2), parts, (sample_weight1, sample_weight2), strict=True)
    )
    rows = None if subsample is None else convert("subsample", subsample, count, "a whole number")
    order = convert("order", order, count, "1 or 2")
    return _core.wasserstein_distance(one, other, options, order, rows, random_state)
