"""The local estimators, with a fit in passes and lazy predictions."""

import copy
from collections.abc import Callable
from typing import Any

import dask
import dask.array as da
import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.metrics import accuracy_score
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

import wasserfit
from wasserfit import _core
from wasserfit._arrays import Doubles, as_features, check_targets, check_weights
from wasserfit._base import Model, print_progress
from wasserfit._classifier import _is_logistic, _two_whole_numbers
from wasserfit.dask._partitions import Partitions, as_block, compute, in_whole_rows, is_frame


def _describe(model: Model, y: Any) -> tuple[int, NDArray[Any] | None]:
    """Return a partition's length, and its classes or else its first target."""
    if not len(y):
        return 0, None
    y = check_targets(model, y)
    if y.ndim == 2 or model._task == "regression":
        return len(y), y[:1]
    return len(y), (_two_whole_numbers(y) or [np.unique(y)])[0]


def _answer(number: int, X: Any, y: Any, weights: Any, shared: Any) -> Doubles:
    question, model, seed, first_rows, layout = shared
    X = as_block(X)
    if X.shape[0] != len(y):
        raise ValueError(f"partition {number} has {X.shape[0]} rows in X, but {len(y)} in y")
    if not len(y):
        return np.zeros(0)
    y = check_targets(model, y)
    if model._task == "classification" and y.dtype.kind not in "biuf":
        y = np.searchsorted(model.classes_, y)
    targets = np.ascontiguousarray(y, dtype=np.float64)
    data = as_features(X)[0], targets, check_weights(weights, len(y)), ()
    options = _options_with_seed(model, seed)
    options.threads = 1  # the worker's own threads take a partition each
    return _core.answer(question, data, first_rows[number], _core.Layout(*layout), options)


def _options_with_seed(model: Model, seed: int | None) -> _core.Options:
    options = model._options()
    model._set_strength(options)
    if seed is not None:  # all machines must draw the same Fourier features
        kernel: Any = options.kernel
        kernel.seed = seed
        options.kernel = kernel
    return options


def _on_block(block: Any, model: Model, method: str, like: NDArray[Any]) -> Any:
    block = as_block(block)
    return getattr(model, method)(block) if block.shape[0] else like


def _score_sums(_number: int, X: Any, y: Any, weights: Any, shared: Any) -> Doubles:
    """Return the weight, the sum of what is right or of the squared errors, and y's moments."""
    (model,) = shared
    if not len(y):
        return np.zeros(4)
    y, predicted = check_targets(model, y), model.predict(as_block(X))
    weights = np.ones(len(y)) if weights is None else np.asarray(weights, dtype=float)
    if model._task == "classification":
        right = accuracy_score(y, predicted, normalize=False, sample_weight=weights)
        return np.array([weights.sum(), right, 0, 0])
    mean = weights @ y / (weights.sum() or 1)
    return np.array(
        [weights.sum(), weights @ (y - predicted) ** 2, mean, weights @ (y - mean) ** 2]
    )


class Distributed(Model):
    """Takes Dask collections too."""

    n_passes_: int
    bytes_moved_: int

    def _prepare(self, X: Any, y: Any, sample_weight: ArrayLike | None) -> Callable[..., _core.Fit]:
        parts = Partitions(X, y, sample_weight)
        validate_data(self, X._meta if is_frame(X) else X, skip_check_array=True)
        self.n_features_in_ = int(X.shape[1])
        blank = copy.copy(self)
        described = compute(
            [dask.delayed(_describe)(dask.delayed(blank, traverse=False), y) for y in parts.targets]
        )
        seen = [some for _, some in described if some is not None]
        if not seen:
            raise ValueError("the data has no rows")
        names = self._encode_targets(np.concatenate(seen))[1]
        labels = len(names) if self._multi_label else 0
        classes = getattr(self, "classes_", np.zeros(0))[: len(names) - labels]
        numbers = classes if classes.dtype.kind in "biuf" else np.arange(len(classes))
        layout = self.n_features_in_, numbers.astype(float).tolist(), names, labels
        first_rows = np.cumsum([0, *(rows for rows, _ in described)]).tolist()

        def solve() -> _core.Fit:
            kernel = self._options().kernel
            seed = None if kernel is None else kernel.seed
            model = copy.copy(self)
            self.n_passes_, self.bytes_moved_ = 1, 0  # the look at the targets counts

            def ask(question: Doubles) -> list[Doubles]:
                answers = compute(parts.tasks(_answer, question, model, seed, first_rows, layout))
                self.n_passes_ += 1
                self.bytes_moved_ += sum(question.nbytes + answer.nbytes for answer in answers)
                return answers

            options, progress = (
                _options_with_seed(self, seed),
                print_progress if self.verbose else None,
            )
            return _core.fit_partitions(ask, _core.Layout(*layout), options, progress)

        return solve

    def _read_and_solve(
        self, X: Any, y: Any, sample_weight: ArrayLike | None, solve: Any
    ) -> _core.Fit:
        if dask.is_dask_collection(X):
            return self._prepare(X, y, sample_weight)()
        self.n_passes_ = self.bytes_moved_ = 0
        y, sample_weight = dask.compute(y, sample_weight, traverse=False)
        return super()._read_and_solve(X, y, sample_weight, solve)

    def _apply(self, method: str, X: Any, local: Callable[[Any], Any]) -> Any:
        """Return a Dask array for a Dask collection."""
        if not dask.is_dask_collection(X):
            return local(X)
        check_is_fitted(self)
        validate_data(self, X._meta if is_frame(X) else X, reset=False, skip_check_array=True)
        model = copy.copy(self)
        model.__dict__.pop("feature_names_in_", None)
        model.n_jobs = 1
        like = getattr(model, method)(np.zeros((1, self.n_features_in_)))[:0]
        rows = X.to_dask_array(optimize=False) if is_frame(X) else in_whole_rows(X)
        shape = {"drop_axis": 1} if like.ndim == 1 else {"chunks": (rows.chunks[0], like.shape[1:])}
        return da.map_blocks(
            _on_block,
            rows,
            dask.delayed(model, traverse=False),
            method,
            dask.delayed(like, traverse=False),
            meta=like,
            **shape,
        )

    def _score(self, X: Any, y: Any, sample_weight: ArrayLike | None) -> float:
        tasks = Partitions(X, y, sample_weight).tasks(_score_sums, self)
        weights, sums, means, spreads = np.transpose(compute(tasks))
        if self._task == "classification":
            return float(sums.sum() / weights.sum())
        between = weights @ (means - np.average(means, weights=weights)) ** 2
        total = spreads.sum() + between
        return float(1 - sums.sum() / total if total else sums.sum() == 0)

    def predict(self, X: Any) -> Any:
        """Return the predictions, lazily for a Dask collection."""
        return self._apply("predict", X, super().predict)

    def score(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> float:
        """Return the accuracy or R², in one pass for a Dask collection."""
        if dask.is_dask_collection(X):
            return self._score(X, y, sample_weight)
        return float(super().score(X, y, sample_weight))


class WassersteinClassifier(Distributed, wasserfit.WassersteinClassifier):
    """`wasserfit.WassersteinClassifier`, for Dask arrays and data frames too.

    It has the same parameters, but takes no support set, and no kernel but
    `wasserfit.kernels.RandomFourierFeatures`. Persist a collection that fits in the workers'
    memory: any other is read again in each pass.

    Attributes
    ----------
    n_passes_, bytes_moved_ : int
        The passes over the data, and the size of all messages to and from the partitions.
    """

    def decision_function(self, X: Any) -> Any:
        """Return the scores, lazily for a Dask collection."""
        return self._apply("decision_function", X, super().decision_function)

    @available_if(_is_logistic)
    def predict_proba(self, X: Any) -> Any:
        """Return the probabilities, lazily for a Dask collection."""
        return self._apply("predict_proba", X, super().predict_proba)


class WassersteinRegressor(Distributed, wasserfit.WassersteinRegressor):
    """`wasserfit.WassersteinRegressor`, for Dask arrays and data frames too.

    `WassersteinClassifier` says what differs.
    """
