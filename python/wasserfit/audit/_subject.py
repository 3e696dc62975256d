"""A caller's model, data and keywords, as the core's audit."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import is_classifier
from sklearn.utils import _safe_indexing, indexable
from sklearn.utils.validation import check_is_fitted

from wasserfit import _core
from wasserfit._arrays import Doubles, check_features, check_targets, check_weights
from wasserfit._base import Model
from wasserfit._basis import rows_from_core
from wasserfit._losses import PiecewiseAffine
from wasserfit._parameters import convert, set_feature_costs
from wasserfit._tables import respell_classes
from wasserfit.audit import _pipelines, _scikit_learn
from wasserfit.support import Support, _set_support


def _positions(y: NDArray[Any], classes: NDArray[Any]) -> Doubles:
    positions = np.zeros(len(y), dtype=np.min_scalar_type(len(classes)))
    known = np.zeros(len(y), dtype=bool)
    for position, name in enumerate(classes):
        is_own = np.asarray(y == name)
        known |= is_own
        positions += is_own * positions.dtype.type(position)
    if not known.all():
        unknown = y[~known][:1].tolist()[0]
        raise ValueError(
            f"the model never saw the class {unknown!r}; its classes are {classes.tolist()}"
        )
    return positions.astype(np.float64)


class Subject:
    """`wasserfit.audit` describes the keywords."""

    def __init__(
        self,
        model: Any,
        X: Any,
        y: Any,
        *,
        sample_weight: ArrayLike | None = None,
        label: Any = None,
        loss: str | PiecewiseAffine | None = None,
        delta: float | None = None,
        epsilon: float | None = None,
        quantile: float | None = None,
        norm: float | None = None,
        label_cost: float | None = None,
        metric: str | None = None,
        feature_costs: ArrayLike | None = None,
        support: Support = None,
        radius_space: str | None = None,
        tol: float = 1e-6,
    ) -> None:
        self.given = X
        self.steps, self.estimator = _pipelines.unwrap(model)
        last = self.estimator
        is_ours = isinstance(last, Model)
        if not is_ours:
            _scikit_learn.require_auditable(last)
        check_is_fitted(last)
        core = last._core_fit().model if is_ours else _scikit_learn.to_core(last)
        self.seen = _pipelines.transform(self.steps, X)
        features = (
            last._features(self.seen) if is_ours else check_features(last, self.seen, reset=False)
        )
        self.names = list(getattr(last, "encoded_names_", getattr(last, "feature_names_in_", ())))
        if self.steps and not self.names:
            self.names = _pipelines.names_after(self.steps, X)

        options = core.options
        parameters = options.loss_parameters
        if isinstance(loss, PiecewiseAffine):
            parameters.slopes, parameters.offsets = loss.slopes, loss.offsets
            loss = "piecewise_affine"
        numbers = {
            "delta": delta,
            "epsilon": epsilon,
            "quantile": quantile,
            "norm": norm,
            "label_cost": label_cost,
            "tol": tol,
        }
        for name, value in numbers.items():
            if value is not None:
                setattr(
                    parameters if hasattr(parameters, name) else options,
                    name,
                    convert(name, value, float, "a number"),
                )
        options = options.with_loss(loss or options.loss, parameters)
        options.metric = metric or options.metric
        options.radius_space = radius_space or options.radius_space
        if feature_costs is not None:
            set_feature_costs(options, feature_costs, core.features, self.names)
        if support is not None:
            _set_support(options, support, core.features, self.names)

        self.classifies = is_classifier(last)
        targets, output = self._encode(y, label, core)
        data = features, targets, check_weights(sample_weight, len(targets)), ()
        try:
            self.audit = _core.Audit(core, data, options, output)
        except ValueError as error:
            if not (self.steps and options.support):
                raise
            raise ValueError(
                f"{error}; in a Pipeline, a set is over what the last step sees"
            ) from None

    def _encode(self, y: Any, label: Any, core: _core.Model) -> tuple[Doubles, int | None]:
        """Return the targets and the output that the label picks, and set the model's classes."""
        last = self.estimator
        y = check_targets(last, y)
        self.classes = None
        if not self.classifies:
            if label is not None:
                raise ValueError("label is for classifiers")
            return convert(
                "y", y, lambda v: np.ascontiguousarray(v, dtype=np.float64), "numbers"
            ), None
        classes = last.classes_
        core.classes = list(range(len(classes)))
        core.multi_label = core.multi_label or (y.ndim == 2 and not isinstance(last, Model))
        if y.ndim != (2 if core.multi_label else 1):
            raise ValueError(f"y has the shape {y.shape}, which is not that of the model's targets")
        output = None if label is None else int(_positions(np.array([label]), classes)[0])
        if core.multi_label:
            return np.ascontiguousarray(y, dtype=np.float64), output
        self.classes, output = classes, output if len(classes) > 2 else None
        if isinstance(last, Model) and last._takes_raw_tables():
            y = respell_classes(y, classes)
        return _positions(y, classes), output

    def rows(self, found: _core.Distribution) -> tuple[Any, NDArray[Any], bool]:
        """Return the rows, their targets, and whether the rows are as the last step sees them."""
        X, y = rows_from_core(found.features), found.targets
        if self.classifies:
            y = y.astype(int) if self.classes is None else self.classes[y.astype(int)]
        encoded = list(getattr(self.estimator, "encoded_names_", ()))
        if encoded:
            differs = any(column.kind != "number" for column in self.estimator._schema["encodings"])
            return _pipelines.like(self.seen, X, encoded), y, differs or bool(self.steps)
        if self.steps:
            origins = _safe_indexing(indexable(self.given)[0], found.origins)
            if (restored := _pipelines.invert(self.steps, X, origins)) is not None:
                return restored, y, False
        return _pipelines.like(self.seen, X), y, bool(self.steps)
