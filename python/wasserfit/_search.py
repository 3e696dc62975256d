"""What the cross-validated estimators share. The search itself runs in the core."""

import copy
import numbers
import sys
import threading
import warnings
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import is_classifier
from sklearn.metrics import check_scoring
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold, check_cv
from sklearn.utils import _safe_indexing, indexable

from wasserfit import _core
from wasserfit._arrays import Data
from wasserfit._base import Model
from wasserfit._parameters import convert, count, seed
from wasserfit.kernels._parameter import KernelParameter, to_core

Rows = NDArray[np.intp]
_Self = TypeVar("_Self", bound="CrossValidated")

# The scores that the core computes itself, by its names and by scikit-learn's.
_CORE_SCORINGS = {
    **{
        n: n for n in ("accuracy", "auc", "average_precision", "log_loss", "mae", "rmse", "pinball")
    },
    "roc_auc": "auc",
    "neg_log_loss": "log_loss",
    "neg_mean_absolute_error": "mae",
    "neg_root_mean_squared_error": "rmse",
}


def _values(name: str, given: Any) -> list[float]:
    values = convert(name, given, lambda v: np.array(v, dtype=np.float64, ndmin=1), "numbers")
    if values.ndim != 1 or not values.size:
        raise ValueError(f"{name} must be a list of at least one number, not {given!r}")
    return [float(value) for value in values]


def _row_numbers(rows: ArrayLike) -> Rows:
    rows = np.asarray(rows)
    return np.flatnonzero(rows) if rows.dtype == bool else np.ascontiguousarray(rows, dtype=np.intp)


def _print_progress(done: int, total: int) -> None:
    print(f"[wasserfit] cross-validation: {done} of {total} models", file=sys.stderr)


def _call_scorer(scorer: Callable[..., float], arguments: tuple[Any, ...], weights: Any) -> float:
    if weights is not None:
        try:
            return float(scorer(*arguments, sample_weight=weights))
        except TypeError as error:
            if "sample_weight" not in str(error):
                raise
            warnings.warn(
                "the scorer takes no sample_weight, so its scores are not weighted", stacklevel=1
            )
    return float(scorer(*arguments))


class CrossValidated(Model):
    """Chooses a setting by a grid search."""

    kernels: Sequence[KernelParameter] | None
    cv: Any
    random_state: Any
    scoring: str | Callable[..., float] | None

    best_params_: dict[str, Any]

    # What varies beside the kernel: each name in a trial, and that of the list of its values.
    _searched: ClassVar[dict[str, str]]

    def fit(
        self: _Self,
        X: Any,
        y: Any,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> _Self:
        """Score every setting, and fit the best to all the data.

        Parameters
        ----------
        X, y, sample_weight
            As without cross-validation. The scores are weighted too.
        groups : array-like of shape (n_samples,), default=None
            For the splitter: rows that must not be parted.

        Returns
        -------
        self : object
            The fitted estimator.
        """

        def solve(data: Data, options: _core.Options) -> _core.Fit:
            search = self._grid()
            held_out = self._add_folds(search, X, y, groups, len(data[1]))
            scorer = None
            if isinstance(self.scoring, str) and self.scoring in _CORE_SCORINGS:
                search.set_scoring(_CORE_SCORINGS[self.scoring])
            elif self.scoring is not None:
                held_out = held_out or _core.validation_rows(data, options, search)
                scorer = self._scorer(X, y, data[2], held_out)
            progress = _print_progress if self.verbose else None
            fit, selection = _core.cross_validate(data, options, search, scorer, progress)
            self._adopt_selection(selection)
            return fit

        self._fit(X, y, sample_weight, solve)
        return self

    def _grid(self) -> _core.Search:
        search = _core.Search()
        search.seed = seed(self.random_state)
        for name in self._searched.values():
            given = getattr(self, name)
            if isinstance(given, numbers.Integral) and name != "label_costs":
                search.radius_count = count(given)
            elif given is not None:
                setattr(search, name, _values(name, given))
        if self.kernels is not None:
            if not isinstance(self.kernels, list | tuple) or not self.kernels:
                raise ValueError(f"kernels must be a list of at least one, not {self.kernels!r}")
            if self.kernel is not None:
                raise ValueError("give kernel or kernels, not both")
            search.kernels = [None if k is None else to_core(k) for k in self.kernels]
        return search

    def _kernel_at(self, position: int) -> Any:
        return self.kernel if self.kernels is None else self.kernels[position]

    def _chosen_kernel(self) -> Any:
        return self.best_params_.get("kernel", self.kernel)

    def _options_as_fitted(self) -> _core.Options:
        chosen = copy.copy(self)
        chosen.__dict__.update(self.best_params_)
        return Model._options_as_fitted(chosen)

    def _add_folds(
        self, search: _core.Search, X: Any, y: Any, groups: Any, rows: int
    ) -> list[Rows]:
        """Return the splitter's validation rows, or none to leave the folds to the core."""
        if self.cv is None and groups is None:
            return []
        stratify = is_classifier(self) and not self._multi_label
        cv = 5 if self.cv is None else self.cv
        if groups is not None and isinstance(cv, numbers.Integral):
            cv = (StratifiedGroupKFold if stratify else GroupKFold)(cv)
        splits = check_cv(cv, y, classifier=stratify).split(*indexable(X, y, groups))
        held_out = []
        for split in splits:
            training, validation = map(_row_numbers, split)
            if not training.size:
                raise ValueError("cv gave a fold with no training rows")
            # The usual ones go without saying, or leave-one-out would take rows squared of memory.
            others = np.flatnonzero(np.isin(np.arange(rows), validation, invert=True))
            search.add_fold(
                training[:0] if np.array_equal(training, others) else training, validation
            )
            held_out.append(validation.copy())
        if not held_out:
            raise ValueError("cv gave no folds; a generator can be used only once")
        return held_out

    def _scorer(
        self, X: Any, y: Any, weights: Any, held_out: list[Rows]
    ) -> Callable[[_core.FoldModel], float]:
        if isinstance(self.scoring, list | tuple | set | dict):
            raise ValueError(f"scoring must be one name or scorer, not {self.scoring!r}")
        scorer = check_scoring(self, self.scoring)
        X, y = indexable(X, y)
        one_at_a_time = threading.Lock()

        def score(fitted: _core.FoldModel) -> float:
            model = copy.copy(self)
            model._set_functions(fitted, self._kernel_at(fitted.kernel))
            model.__dict__.update({f"{name}_": getattr(fitted, name) for name in self._searched})
            rows = held_out[fitted.fold]
            arguments = model, _safe_indexing(X, rows), _safe_indexing(y, rows)
            with one_at_a_time:
                return _call_scorer(scorer, arguments, None if weights is None else weights[rows])

        return score

    def _adopt_selection(self, selection: _core.Selection) -> None:
        trials = selection.trials
        params = [{name: getattr(trial, name) for name in self._searched} for trial in trials]
        if self.kernels is not None:
            for setting, trial in zip(params, trials, strict=True):
                setting["kernel"] = self.kernels[trial.kernel]
        scores = selection.sign * np.array([trial.scores for trial in trials])
        means = selection.sign * np.array([trial.mean for trial in trials])
        descending = np.sort(-means)
        ranks = 1 + np.searchsorted(descending, -means)
        ranks[selection.best] = 1
        self.cv_results_ = {
            **{f"param_{name}": np.array([each[name] for each in params]) for name in params[0]},
            "params": params,
            **{f"split{k}_test_score": column for k, column in enumerate(scores.T)},
            "mean_test_score": means,
            "std_test_score": np.array([trial.deviation for trial in trials]),
            "rank_test_score": ranks,
        }
        self.best_index_ = selection.best
        self.best_params_ = params[selection.best]
        self.best_score_ = float(means[selection.best])
        for name, plural in self._searched.items():
            setattr(self, f"{name}_", self.best_params_[name])
            setattr(self, f"{plural}_", np.array(getattr(selection, plural)))


class RobustSearch(CrossValidated):
    """Chooses the radius and the label cost."""

    _searched: ClassVar[dict[str, str]] = {"radius": "radii", "label_cost": "label_costs"}


class ClassicalSearch(CrossValidated):
    """Chooses alpha."""

    _searched: ClassVar[dict[str, str]] = {"alpha": "alphas"}
