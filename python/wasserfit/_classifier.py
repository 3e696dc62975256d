"""What the classifiers share."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags, assert_all_finite
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets

from wasserfit import _core
from wasserfit._arrays import Doubles, check_targets
from wasserfit._base import Model
from wasserfit._parameters import convert
from wasserfit._tables import respell_classes

_Self = TypeVar("_Self", bound="Classifier")


def _is_logistic(estimator: "Classifier") -> bool:
    if estimator.loss != "logistic":
        raise AttributeError("only the logistic loss gives probabilities")
    return True


def _two_whole_numbers(y: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.bool_]] | None:
    """Return the classes and who has the larger, for the common case that needs no sort."""
    if y.dtype.kind not in "biuf" or not y.size:
        return None
    low, high = y[y.argmin()], y[y.argmax()]
    is_high = y == high
    if np.count_nonzero(is_high) + np.count_nonzero(y == low) != y.size:
        return None
    whole = float(low).is_integer() and float(high).is_integer()
    return (np.array([low, high]), is_high) if whole else None


class Classifier(ClassifierMixin, Model):
    """The methods of every classifier."""

    _task = "classification"
    classes_: NDArray[Any]
    class_weight: Mapping[Any, float] | Literal["balanced"] | None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags

    def fit(self: _Self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> _Self:
        """Fit the model and, unless it is a network, prove its duality gap.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Float arrays and CSR matrices are read in place.
        y : array-like of shape (n_samples,) or (n_samples, n_labels)
            Classes of any type, or a matrix of zeros and ones for several labels.
        sample_weight : array-like of shape (n_samples,), default=None
            A whole number counts as that many copies of the row.

        Returns
        -------
        self : object
            The fitted estimator.
        """
        self._fit(X, y, sample_weight)
        return self

    def decision_function(self, X: Any) -> Doubles:
        """Return the scores: for a linear model, ``X @ coef_.T + intercept_``.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            The rows to score.

        Returns
        -------
        scores : ndarray of shape (n_samples,) or (n_samples, n_classes)
            With two classes, a positive score means ``classes_[1]``.
        """
        scores = self._scores(X)
        return scores if self._multi_label or scores.shape[1] > 1 else scores.ravel()

    def predict(self, X: Any) -> NDArray[Any]:
        """Return each row's class, or its labels.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            The rows to classify.

        Returns
        -------
        y : ndarray of shape (n_samples,) or (n_samples, n_labels)
            The classes, or zeros and ones.
        """
        scores = self._scores(X)
        chosen = _core.predict_classes(scores, scores.shape[1], self._multi_label)
        return chosen.reshape(scores.shape) if self._multi_label else self.classes_[chosen]

    @available_if(_is_logistic)
    def predict_proba(self, X: Any) -> Doubles:
        """Return the probability of each class, or of each label.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            The rows to classify.

        Returns
        -------
        probabilities : ndarray of shape (n_samples, n_classes)
            In the order of ``classes_``. Those of several classes are scaled to add up to 1.
        """
        scores = self._scores(X)
        probabilities = _core.predict_probabilities(
            scores, scores.shape[1], self._multi_label, self._softmax
        )
        return probabilities.reshape(len(scores), -1)

    @available_if(_is_logistic)
    def predict_log_proba(self, X: Any) -> Doubles:
        """Return the logarithms of `predict_proba`.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            The rows to classify.

        Returns
        -------
        log_probabilities : ndarray of shape (n_samples, n_classes)
            In the order of ``classes_``.
        """
        logarithms: Doubles = np.log(self.predict_proba(X))
        return logarithms

    def score(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> float:
        """Return the share of rows that `predict` gets right.

        Parameters
        ----------
        X, y, sample_weight
            As for `fit`. A model from the command takes other spellings of its classes too.

        Returns
        -------
        accuracy : float
            With several labels, a row counts only if all of them are right.
        """
        if self._takes_raw_tables():
            y = respell_classes(y, self.classes_)
        return float(super().score(X, y, sample_weight))

    def _encode_targets(self, y: Any) -> tuple[Doubles, Sequence[Any]]:
        y = check_targets(self, y)
        self._multi_label = y.ndim == 2
        if self._multi_label:
            self.classes_, codes = np.arange(y.shape[1]), y
        elif binary := _two_whole_numbers(y):
            self.classes_, codes = binary
        else:
            assert_all_finite(y, input_name="y")
            check_classification_targets(y)
            self.classes_, codes = np.unique(y, return_inverse=True)
        names = [c if isinstance(c, int | float) else str(c) for c in self.classes_.tolist()]
        return np.ascontiguousarray(codes, dtype=np.float64), names

    def _options(self) -> _core.Options:
        options = super()._options()
        if self.class_weight is None:
            return options
        if isinstance(self.class_weight, Mapping):
            classes = [0, 1] if self._multi_label else self.classes_.tolist()
            unknown = [key for key in self.class_weight if key not in classes]
            # As in scikit-learn: a fold may lack a class, but a misspelt one is an error.
            if unknown and any(label not in self.class_weight for label in classes):
                raise ValueError(f"class_weight has {unknown}, but the classes are {classes}")
            options.class_weight.values = [
                convert("class_weight", self.class_weight.get(label, 1), float, "made of numbers")
                for label in classes
            ]
        elif isinstance(self.class_weight, str) and self.class_weight == "balanced":
            options.class_weight.balanced = True
        else:
            raise ValueError(
                f"class_weight must be a dict, 'balanced' or None, not {self.class_weight!r}"
            )
        return options

    @classmethod
    def _params_from(cls, model: _core.Model) -> dict[str, Any]:
        rule = model.options.class_weight
        weights = dict(
            zip([0, 1] if model.multi_label else model.classes, rule.values, strict=False)
        )
        class_weight = "balanced" if rule.balanced else weights or None
        return {**super()._params_from(model), "class_weight": class_weight}
