"""What all estimators share."""

import copy
import operator
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from wasserfit import _core
from wasserfit._arrays import Data, Doubles, Features, check_features, check_weights
from wasserfit._basis import Basis
from wasserfit._losses import PiecewiseAffine
from wasserfit._parameters import convert, count, flag, positions
from wasserfit._tables import encode_table
from wasserfit.kernels import RandomFourierFeatures
from wasserfit.kernels._parameter import KernelParameter, from_core, is_precomputed, to_core


class ConstantModelWarning(UserWarning):
    """The radius or alpha is so large that the best model has no coefficient but zero."""


def print_progress(output: int, step: int, gap: float, seconds: float) -> None:
    print(
        f"[wasserfit] output {output}, step {step}: gap {gap:.1e}, {seconds:.2f} s", file=sys.stderr
    )


class Model(BaseEstimator):
    """A model that the core fits. Subclasses list the parameters in their constructors."""

    loss: str | PiecewiseAffine
    kernel: KernelParameter
    standardize: bool
    indicators: ArrayLike | None
    fit_intercept: bool
    tol: float
    max_iter: int
    warm_start: bool
    n_jobs: int | None
    verbose: int

    coef_: Doubles
    dual_coef_: Doubles
    intercept_: Any
    kernel_: Any
    scale_: Doubles | None
    lower_bound_: Any
    duality_gap_: Any
    n_iter_: Any
    status_: Any

    _value_name: ClassVar[str]  # of the attribute for what is minimised
    _basis: Basis | None
    _task: str
    _multi_label = False
    _softmax = False
    # For `save`: the parameters as they were at `fit`, and how the command finds the columns.
    _fitted_params: dict[str, Any]
    _schema: dict[str, Any]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = is_precomputed(self.kernel)
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "intercept_")

    def _keep(self, arguments: dict[str, Any]) -> None:
        """Store a constructor's ``locals()`` as the parameters."""
        self.__dict__.update({name: value for name, value in arguments.items() if name != "self"})

    def _certificate_fields(self) -> dict[str, str]:
        """Return the fitted attributes, by their names in a certificate."""
        return {
            "worst_case_loss": self._value_name,
            "lower_bound": "lower_bound_",
            "duality_gap": "duality_gap_",
            "iterations": "n_iter_",
            "status": "status_",
        }

    def _loss_parameters(self) -> _core.LossParameters:
        parameters = _core.LossParameters()
        if isinstance(self.loss, PiecewiseAffine):
            parameters.slopes = self.loss.slopes
            parameters.offsets = self.loss.offsets
        return parameters

    def _options(self) -> _core.Options:
        loss = "piecewise_affine" if isinstance(self.loss, PiecewiseAffine) else str(self.loss)
        options = _core.Options(self._task, loss, self._loss_parameters())
        options.standardize = convert("standardize", self.standardize, flag, "True or False")
        options.fit_intercept = convert("fit_intercept", self.fit_intercept, flag, "True or False")
        options.tol = convert("tol", self.tol, float, "a number")
        options.max_iter = convert("max_iter", self.max_iter, count, "a whole number")
        options.threads = self._threads()
        if self.indicators is not None:
            options.indicators = convert("indicators", self.indicators, positions, "column numbers")
        if self.kernel is not None:
            options.kernel = to_core(self.kernel)
        return options

    def _set_strength(self, options: _core.Options) -> None:
        """Set what a cross-validated model chooses instead."""
        raise NotImplementedError

    @classmethod
    def _params_from(cls, model: _core.Model) -> dict[str, Any]:
        """Invert `_options`."""
        options = model.options
        pieces = options.loss_parameters
        plain = ("standardize", "fit_intercept", "tol", "max_iter")
        return {
            "loss": PiecewiseAffine(pieces.slopes, pieces.offsets)
            if pieces.slopes
            else options.loss,
            "kernel": from_core(options.kernel),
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
        self._set_strength(options)
        is_warm = self.warm_start and self.__sklearn_is_fitted__() and self._basis is None
        start = self._functions()[:2] if is_warm else None
        return _core.fit(data, options, start, print_progress if self.verbose else None)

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
            fit = self._read_and_solve(X, y, sample_weight, solve or self._solve)
        except BaseException:  # a refused or interrupted fit leaves the earlier model whole
            self.__dict__ = earlier
            raise
        name = getattr(y, "name", None)
        self._adopt(fit, {"target_name": name} if isinstance(name, str) else {})
        for warning in fit.summary.warnings:
            category = ConstantModelWarning if warning.status == "constant" else ConvergenceWarning
            warnings.warn(warning.message, category, stacklevel=3)

    def _read_and_solve(
        self,
        X: Any,
        y: Any,
        sample_weight: ArrayLike | None,
        solve: Callable[[Data, _core.Options], _core.Fit],
    ) -> _core.Fit:
        features = check_features(self, X, reset=True)
        targets, class_names = self._encode_targets(y)
        weights = check_weights(sample_weight, len(targets))
        return solve((features, targets, weights, class_names), self._options())

    def _encode_targets(self, y: Any) -> tuple[Doubles, Sequence[Any]]:
        """Return the targets as the core takes them, and the names of the classes."""
        raise NotImplementedError

    def _adopt(self, fit: _core.Fit, schema: dict[str, Any]) -> None:
        """Set the fitted attributes."""
        self._adopt_result(fit)
        self.scale_ = fit.model.deviations if self.standardize else None
        self._fitted_params = {k: v for k, v in vars(self).items() if "_" not in (k[0], k[-1])}
        if self.kernel is not None:  # whose own parameters may be set later
            self._fitted_params["kernel"] = clone(self.kernel, safe=False)
        self._schema = schema

    def _adopt_result(self, fit: _core.Fit) -> None:
        self._set_functions(fit.model, self._chosen_kernel())
        certificates = fit.summary.certificates
        for field, attribute in self._certificate_fields().items():
            values = [getattr(certificate, field) for certificate in certificates]
            setattr(self, attribute, values[0] if len(values) == 1 else np.array(values))

    def _describe_result(self, fit: _core.Fit) -> None:
        """Add to `_core_fit` what a model file holds beside the functions."""
        certificates = [_core.Certificate() for _ in fit.model.intercepts]
        for field, attribute in self._certificate_fields().items():
            values = np.atleast_1d(getattr(self, attribute)).tolist()
            for certificate, value in zip(certificates, values, strict=True):
                setattr(certificate, field, value)
        fit.summary.certificates = certificates

    def _set_functions(self, fitted: _core.Model | _core.FoldModel, kernel: Any) -> None:
        for stale in ("coef_", "dual_coef_", "support_", "support_vectors_"):
            self.__dict__.pop(stale, None)
        coefficients, self.intercept_ = self._shaped(fitted.coefficients, fitted.intercepts)
        basis = fitted.basis
        self._basis = None if basis is None else Basis.from_core(basis)
        self.kernel_ = (
            kernel._settled(basis.kernel) if basis and not is_precomputed(kernel) else kernel
        )
        if self._basis is None or isinstance(kernel, RandomFourierFeatures):
            self.coef_ = coefficients
        else:
            self.dual_coef_, self.support_ = coefficients, self._basis.support
            self.support_vectors_ = self._basis.vectors

    def _shaped(self, coefficients: Doubles, intercepts: Doubles) -> tuple[Doubles, Any]:
        return coefficients.reshape(
            len(intercepts), coefficients.size // len(intercepts)
        ), intercepts

    def _chosen_kernel(self) -> Any:
        return self.kernel

    def _options_as_fitted(self) -> _core.Options:
        options = self._options()
        self._set_strength(options)
        return options

    def _takes_raw_tables(self) -> bool:
        return bool(getattr(self, "_schema", {}).get("encodings"))

    def _core_schema(self) -> _core.Schema:
        schema = _core.Schema()
        schema.feature_names = list(getattr(self, "feature_names_in_", ()))
        for field, value in getattr(self, "_schema", {}).items():
            setattr(schema, field, value)
        return schema

    def _functions(self) -> tuple[Doubles, Doubles, _core.Basis | None]:
        coefficients = self.coef_ if hasattr(self, "coef_") else self.dual_coef_
        return (
            np.ascontiguousarray(coefficients, dtype=np.float64),
            np.ascontiguousarray(self.intercept_, dtype=np.float64),
            None if self._basis is None else self._basis.to_core(to_core(self.kernel_)),
        )

    def _scores(self, X: Any) -> Doubles:
        """Return the functions' values, of shape (n_samples, n_outputs)."""
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        functions = self._functions()
        scores = _core.decision_function(*functions, self._features(X), self._threads())
        return scores.reshape(-1, len(functions[1]))

    def _features(self, X: Any) -> Features:
        if self._takes_raw_tables() and not scipy.sparse.issparse(X):
            return encode_table(X, self._core_schema())
        return check_features(self, X, reset=False)

    def _as_fitted(self) -> "Model":
        as_fitted = copy.copy(self)
        as_fitted.__dict__.update(self._fitted_params)
        return as_fitted

    def _core_fit(self) -> _core.Fit:
        """Return the fitted functions, with the options as they were at `fit`."""
        fit = _core.Fit()
        model = fit.model
        as_fitted = self._as_fitted()
        model.features = self._basis.features if self._basis else self.coef_.shape[-1]
        as_fitted.n_features_in_ = model.features
        model.options = as_fitted._options_as_fitted()
        model.coefficients, model.intercepts, model.basis = self._functions()
        model.multi_label = self._multi_label
        if self.scale_ is not None:
            model.deviations = self.scale_
        return fit
