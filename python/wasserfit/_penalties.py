"""The two ways to keep a model simple: an adversary, or a classical penalty."""

from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike

from wasserfit import _core
from wasserfit._base import Model
from wasserfit._parameters import convert, doubles, in_order_of, set_feature_costs
from wasserfit.support import Support, _set_support, _support_of

Radius = float | Literal["auto", "profile"]


class Robust(Model):
    """Minimises the worst-case loss."""

    radius: Radius
    norm: float | Literal["inf"]
    label_cost: float
    feature_costs: ArrayLike | None
    support: Support
    radius_space: Literal["feature", "input"]

    radius_: float
    feature_radius_: float
    worst_case_loss_: Any

    _value_name: ClassVar[str] = "worst_case_loss_"

    def _options(self) -> _core.Options:
        options = super()._options()
        options.norm = convert("norm", self.norm, float, "1, 2 or inf")
        options.radius_space = str(self.radius_space)
        if hasattr(self, "metric"):
            options.metric = str(self.metric)
        names = list(getattr(self, "encoded_names_", getattr(self, "feature_names_in_", ())))
        if self.support is not None:
            _set_support(options, self.support, self.n_features_in_, names)
        if self.feature_costs is not None:
            set_feature_costs(options, self.feature_costs, self.n_features_in_, names)
        return options

    def _set_strength(self, options: _core.Options) -> None:
        if isinstance(self.radius, str) and self.radius in ("auto", "profile"):
            options.radius_rule = self.radius
        else:
            options.radius = convert(
                "radius", self.radius, float, "a number or 'auto' or 'profile'"
            )
        options.label_cost = convert("label_cost", self.label_cost, float, "a number")

    @classmethod
    def _params_from(cls, model: _core.Model) -> dict[str, Any]:
        options = model.options
        costs = options.feature_costs
        if options.feature_cost_matrix.size:
            costs = options.feature_cost_matrix.reshape(model.features, -1)
        return {
            **super()._params_from(model),
            **({} if model.is_classifier else {"metric": options.metric}),
            "radius": options.radius_rule if options.radius is None else options.radius,
            "norm": options.norm if options.norm == np.inf else int(options.norm),
            "label_cost": options.label_cost,
            "feature_costs": costs if costs.size else None,
            "support": _support_of(options, model.features),
            "radius_space": options.radius_space,
        }

    def _adopt(self, fit: _core.Fit, schema: dict[str, Any]) -> None:
        super()._adopt(fit, schema)
        self.radius_, self.feature_radius_ = fit.model.radius, fit.model.feature_radius


class Classical(Model):
    """Minimises the sum of the losses plus a penalty."""

    alpha: float
    penalty: Literal["l2", "l1"]
    tikhonov: ArrayLike | None

    objective_: Any

    _value_name: ClassVar[str] = "objective_"

    def _options(self) -> _core.Options:
        options = super()._options()
        options.regularization = self._regularization(0)
        return options

    def _set_strength(self, options: _core.Options) -> None:
        options.regularization = self._regularization(
            convert("alpha", self.alpha, float, "a number")
        )

    def _regularization(self, alpha: float) -> _core.Regularization:
        regularization = _core.Regularization()
        regularization.alpha, regularization.penalty = alpha, str(self.penalty)
        if self.tikhonov is not None:
            names = list(getattr(self, "feature_names_in_", ()))
            given = in_order_of(names, self.tikhonov, "tikhonov")
            matrix = convert("tikhonov", given, doubles, "a matrix of numbers")
            if matrix.shape[1:] != (self.n_features_in_,) or not matrix.size:
                raise ValueError(
                    f"tikhonov must be a matrix with a column for each of the "
                    f"{self.n_features_in_} features, not of shape {matrix.shape}"
                )
            regularization.tikhonov = matrix
        return regularization

    @classmethod
    def _params_from(cls, model: _core.Model) -> dict[str, Any]:
        regularization: Any = model.options.regularization
        matrix = regularization.tikhonov
        return {
            **super()._params_from(model),
            "alpha": regularization.alpha,
            "penalty": regularization.penalty,
            "tikhonov": matrix.reshape(-1, model.features) if matrix.size else None,
        }
