"""What the two cross-validated estimators share. The search itself runs in the core."""

import copy
import numbers
import sys
import threading
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import is_classifier
from sklearn.metrics import check_scoring
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold, check_cv
from sklearn.utils import _safe_indexing, indexable

from wasserfit import _core
from wasserfit._arrays import Data
from wasserfit._base import WassersteinModel, convert

Rows = NDArray[np.intp]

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


class CrossValidated(WassersteinModel):
    """Chooses the ball by a grid search."""

    radii: ArrayLike | int | None
    label_costs: ArrayLike | None
    cv: Any
    scoring: str | Callable[..., float] | None

    label_cost_: float

    def _set_ball(self, options: _core.Options) -> None:
        if self.__sklearn_is_fitted__():
            options.radius, options.label_cost = self.radius_, self.label_cost_

    def _cross_validate(self, X: Any, y: Any, sample_weight: Any, groups: Any) -> None:
        def solve(data: Data, options: _core.Options) -> _core.Fit:
            search = self._grid()
            held_out = self._add_folds(search, X, y, groups, len(data[1]))
            scorer = None
            if isinstance(self.scoring, str) and self.scoring in _CORE_SCORINGS:
                search.set_scoring(_CORE_SCORINGS[self.scoring])
            elif self.scoring is not None:
                held_out = held_out or _core.validation_rows(data, options)
                scorer = self._scorer(X, y, data[2], held_out)
            progress = _print_progress if self.verbose else None
            fit, selection = _core.cross_validate(data, options, search, scorer, progress)
            self._adopt_selection(selection)
            return fit

        self._fit(X, y, sample_weight, solve)

    def _grid(self) -> _core.Search:
        search = _core.Search()
        if isinstance(self.radii, numbers.Integral):
            search.radius_count = max(-1, min(int(self.radii), 2**31 - 1))
        elif self.radii is not None:
            search.radii = _values("radii", self.radii)
        if self.label_costs is not None:
            search.label_costs = _values("label_costs", self.label_costs)
        return search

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
            model._set_functions(fitted.coefficients, fitted.intercepts)
            model.radius_, model.label_cost_ = fitted.radius, fitted.label_cost
            rows = held_out[fitted.fold]
            arguments = model, _safe_indexing(X, rows), _safe_indexing(y, rows)
            with one_at_a_time:
                return _call_scorer(scorer, arguments, None if weights is None else weights[rows])

        return score

    def _adopt_selection(self, selection: _core.Selection) -> None:
        trials = selection.trials
        params = [{"radius": trial.radius, "label_cost": trial.label_cost} for trial in trials]
        scores = selection.sign * np.array([trial.scores for trial in trials])
        means = selection.sign * np.array([trial.mean for trial in trials])
        descending = np.sort(-means)
        ranks = 1 + np.searchsorted(descending, -means)
        ranks[selection.best] = 1
        self.cv_results_ = {
            "param_radius": np.array([trial.radius for trial in trials]),
            "param_label_cost": np.array([trial.label_cost for trial in trials]),
            "params": params,
            **{f"split{k}_test_score": column for k, column in enumerate(scores.T)},
            "mean_test_score": means,
            "std_test_score": np.array([trial.deviation for trial in trials]),
            "rank_test_score": ranks,
        }
        self.radii_ = np.array(selection.radii)
        self.label_costs_ = np.array(selection.label_costs)
        self.best_index_ = selection.best
        self.best_params_ = params[selection.best]
        self.best_score_ = float(means[selection.best])
        self.label_cost_ = self.best_params_["label_cost"]
