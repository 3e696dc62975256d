"""What the classifier and the regressor share."""

import operator
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeVar

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from wasserfit import _core
from wasserfit._arrays import Data, Doubles, check_features, check_weights
from wasserfit._losses import PiecewiseAffine
from wasserfit._tables import score_table

Radius = float | Literal["auto"]
_Value = TypeVar("_Value")

# Fitted attributes, by their names in a certificate.
CERTIFICATE_FIELDS = {
    "worst_case_loss": "worst_case_loss_",
    "lower_bound": "lower_bound_",
    "duality_gap": "duality_gap_",
    "iterations": "n_iter_",
    "status": "status_",
}


class ConstantModelWarning(UserWarning):
    """The radius is so large that the best model has no coefficient but zero."""


def convert(name: str, value: Any, to: Callable[[Any], _Value], expected: str) -> _Value:
    """Convert a parameter's type. The core checks its range."""
    try:
        return to(value)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must be {expected}, not {value!r}") from None


def _flag(value: Any) -> bool:
    if value not in (True, False):
        raise ValueError
    return bool(value)


def _doubles(value: Any) -> Doubles:
    return np.asarray(value, dtype=np.float64)


def _positions(value: Any) -> list[int]:
    is_mask = np.asarray(value).dtype == bool
    return [operator.index(entry) for entry in (np.flatnonzero(value) if is_mask else value)]


def _print_progress(output: int, step: int, gap: float, seconds: float) -> None:
    print(
        f"[wasserfit] output {output}, step {step}: gap {gap:.1e}, {seconds:.2f} s", file=sys.stderr
    )


class WassersteinModel(BaseEstimator):
    """A linear model that the core fits. Subclasses list the parameters in their constructors."""

    loss: str | PiecewiseAffine
    radius: Radius
    norm: float | Literal["inf"]
    label_cost: float
    feature_costs: ArrayLike | None
    standardize: bool
    indicators: ArrayLike | None
    fit_intercept: bool
    tol: float
    max_iter: int
    warm_start: bool
    n_jobs: int | None
    verbose: int

    coef_: Doubles
    intercept_: Any
    radius_: float
    scale_: Doubles | None
    worst_case_loss_: Any
    lower_bound_: Any
    duality_gap_: Any
    n_iter_: Any
    status_: Any

    _task: str
    _multi_label = False
    # For `save`: the parameters as they were at `fit`, and how the command finds the columns.
    _fitted_params: dict[str, Any]
    _schema: dict[str, Any]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "coef_")

    def _loss_parameters(self) -> _core.LossParameters:
        parameters = _core.LossParameters()
        if isinstance(self.loss, PiecewiseAffine):
            parameters.slopes = self.loss.slopes
            parameters.offsets = self.loss.offsets
        return parameters

    def _options(self) -> _core.Options:
        loss = "piecewise_affine" if isinstance(self.loss, PiecewiseAffine) else str(self.loss)
        options = _core.Options(self._task, loss, self._loss_parameters())
        self._set_ball(options)
        options.norm = convert("norm", self.norm, float, "1, 2 or inf")
        options.standardize = convert("standardize", self.standardize, _flag, "True or False")
        options.fit_intercept = convert("fit_intercept", self.fit_intercept, _flag, "True or False")
        options.tol = convert("tol", self.tol, float, "a number")
        steps = convert("max_iter", self.max_iter, operator.index, "a whole number")
        options.max_iter = max(-1, min(steps, 2**31 - 1))
        options.threads = self._threads()
        if self.indicators is not None:
            options.indicators = convert(
                "indicators", self.indicators, _positions, "column numbers"
            )
        if self.feature_costs is not None:
            costs = convert(
                "feature_costs", self._costs_in_order(), _doubles, "an array of numbers"
            )
            if costs.shape == (self.n_features_in_,):
                options.feature_costs = np.ascontiguousarray(costs)
            elif costs.shape == (self.n_features_in_,) * 2:
                options.feature_cost_matrix = np.ascontiguousarray(costs)
            else:
                raise ValueError(
                    f"feature_costs must be a vector or a square matrix of size "
                    f"{self.n_features_in_}, the number of features, not of shape {costs.shape}"
                )
        return options

    def _set_ball(self, options: _core.Options) -> None:
        if not (isinstance(self.radius, str) and self.radius == "auto"):
            options.radius = convert("radius", self.radius, float, "a number or 'auto'")
        options.label_cost = convert("label_cost", self.label_cost, float, "a number")

    def _costs_in_order(self) -> Any:
        """Match a pandas Series of costs to the features by name."""
        costs: Any = self.feature_costs
        names = list(getattr(self, "feature_names_in_", ()))
        if not (names and hasattr(costs, "loc") and isinstance(costs.index[0], str)):
            return costs
        if sorted(costs.index) != sorted(names):
            raise ValueError(f"feature_costs is labelled {list(costs.index)}, but X has {names}")
        return costs.loc[names] if costs.ndim == 1 else costs.loc[names, names]

    @classmethod
    def _params_from(cls, model: _core.Model) -> dict[str, Any]:
        """Invert `_options`."""
        options = model.options
        pieces = options.loss_parameters
        costs = options.feature_costs
        if options.feature_cost_matrix.size:
            costs = options.feature_cost_matrix.reshape(model.features, -1)
        plain = ("label_cost", "standardize", "fit_intercept", "tol", "max_iter")
        return {
            "loss": PiecewiseAffine(pieces.slopes, pieces.offsets)
            if pieces.slopes
            else options.loss,
            "radius": "auto" if options.radius is None else options.radius,
            "norm": options.norm if options.norm == np.inf else int(options.norm),
            "feature_costs": costs if costs.size else None,
            "indicators": options.indicators or None,
            **{name: getattr(options, name) for name in plain},
        }

    def _threads(self) -> int:
        if self.n_jobs is None:
            return 0
        jobs = convert("n_jobs", self.n_jobs, operator.index, "a whole number or None")
        if jobs == 0:
            raise ValueError("n_jobs must not be 0; use None or -1 for all cores")
        cores = os.cpu_count() or 1
        return min(jobs, cores) if jobs > 0 else max(1, cores + 1 + jobs)

    def _solve(self, data: Data, options: _core.Options) -> _core.Fit:
        is_warm = self.warm_start and self.__sklearn_is_fitted__()
        start = self._linear_functions() if is_warm else None
        return _core.fit(data, options, start, _print_progress if self.verbose else None)

    def _fit(
        self,
        X: Any,
        y: Any,
        sample_weight: ArrayLike | None,
        solve: Callable[[Data, _core.Options], _core.Fit] | None = None,
    ) -> None:
        earlier = self.__dict__.copy()
        try:
            self._schema = {}
            self.__dict__.pop("encoded_names_", None)
            features = check_features(self, X, reset=True)
            targets, class_names = self._encode_targets(y)
            weights = check_weights(sample_weight, len(targets))
            fit = (solve or self._solve)((features, targets, weights, class_names), self._options())
        except BaseException:  # a refused or interrupted fit leaves the earlier model whole
            self.__dict__ = earlier
            raise
        name = getattr(y, "name", None)
        self._adopt(fit, {"target_name": name} if isinstance(name, str) else {})
        for warning in fit.summary.warnings:
            category = ConstantModelWarning if warning.status == "constant" else ConvergenceWarning
            warnings.warn(warning.message, category, stacklevel=4 if solve else 3)

    def _encode_targets(self, y: Any) -> tuple[Doubles, Sequence[Any]]:
        """Return the targets as the core takes them, and the names of the classes."""
        raise NotImplementedError

    def _adopt(self, fit: _core.Fit, schema: dict[str, Any]) -> None:
        """Set the fitted attributes."""
        model = fit.model
        self._set_functions(model.coefficients, model.intercepts)
        self.radius_ = model.radius
        self.scale_ = model.deviations if self.standardize else None
        certificates = fit.summary.certificates
        for field, attribute in CERTIFICATE_FIELDS.items():
            values = [getattr(certificate, field) for certificate in certificates]
            setattr(self, attribute, values[0] if len(values) == 1 else np.array(values))
        self._fitted_params = {k: v for k, v in vars(self).items() if "_" not in (k[0], k[-1])}
        self._schema = schema

    def _set_functions(self, coefficients: Doubles, intercepts: Doubles) -> None:
        self.coef_, self.intercept_ = coefficients.reshape(len(intercepts), -1), intercepts

    def _takes_raw_tables(self) -> bool:
        return bool(getattr(self, "_schema", {}).get("encodings"))

    def _core_schema(self) -> _core.Schema:
        schema = _core.Schema()
        schema.feature_names = list(getattr(self, "feature_names_in_", ()))
        for field, value in getattr(self, "_schema", {}).items():
            setattr(schema, field, value)
        return schema

    def _linear_functions(self) -> tuple[Doubles, Doubles]:
        return (
            np.ascontiguousarray(self.coef_, dtype=np.float64),
            np.ascontiguousarray(self.intercept_, dtype=np.float64),
        )

    def _scores(self, X: Any) -> Doubles:
        """Return ``w @ x + b``, of shape (n_samples, n_outputs)."""
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        functions = self._linear_functions()
        if self._takes_raw_tables() and not scipy.sparse.issparse(X):
            scores = score_table(X, self._core_schema(), functions, self._threads())
        else:
            features = check_features(self, X, reset=False)
            scores = _core.decision_function(*functions, features, self._threads())
        return scores.reshape(-1, len(functions[1]))
