"""The estimators that choose their own radius and label cost."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, TypeVar

from numpy.typing import ArrayLike

from wasserfit._classifier import WassersteinClassifier
from wasserfit._docstrings import with_shared_docs
from wasserfit._losses import PiecewiseAffine
from wasserfit._regressor import WassersteinRegressor
from wasserfit._search import CrossValidated

_Self = TypeVar("_Self", bound=CrossValidated)


@with_shared_docs
class WassersteinClassifierCV(CrossValidated, WassersteinClassifier):
    """A `WassersteinClassifier` whose radius and label cost are chosen by cross-validation.

    Each fold learns its own scaling. The parameters and attributes that are not listed here are
    those of `WassersteinClassifier`.

    Parameters
    ----------
    %(radii)s
    label_costs : array-like, default=None
        The label costs to try. None takes ``inf`` and a finite one that is scaled to the data.
    %(search)s

    Attributes
    ----------
    %(selection)s

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> model = WassersteinClassifierCV(radii=[0.003, 0.3], standardize=True).fit(X, y)
    >>> model.radius_
    0.003
    """

    def __init__(
        self,
        loss: str | PiecewiseAffine = "logistic",
        *,
        radii: ArrayLike | int | None = None,
        label_costs: ArrayLike | None = None,
        cv: Any = None,
        scoring: str | Callable[..., float] | None = None,
        norm: float | Literal["inf"] = 2,
        feature_costs: ArrayLike | None = None,
        standardize: bool = False,
        indicators: ArrayLike | None = None,
        fit_intercept: bool = True,
        class_weight: Mapping[Any, float] | Literal["balanced"] | None = None,
        tol: float = 1e-6,
        max_iter: int = 1000,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.loss = loss
        self.radii = radii
        self.label_costs = label_costs
        self.cv = cv
        self.scoring = scoring
        self.norm = norm
        self.feature_costs = feature_costs
        self.standardize = standardize
        self.indicators = indicators
        self.fit_intercept = fit_intercept
        self.class_weight = class_weight
        self.tol = tol
        self.max_iter = max_iter
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(
        self: _Self,
        X: Any,
        y: Any,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> _Self:
        """Score every radius and label cost, and fit the best pair to all the data.

        Parameters
        ----------
        X, y, sample_weight
            As for `WassersteinClassifier.fit`. The scores are weighted too.
        groups : array-like of shape (n_samples,), default=None
            For the splitter: rows that must not be parted.

        Returns
        -------
        self : object
            The fitted estimator.
        """
        self._cross_validate(X, y, sample_weight, groups)
        return self


@with_shared_docs
class WassersteinRegressorCV(CrossValidated, WassersteinRegressor):
    """A `WassersteinRegressor` whose radius and label cost are chosen by cross-validation.

    Each fold learns its own scaling. The parameters and attributes that are not listed here are
    those of `WassersteinRegressor`.

    Parameters
    ----------
    %(radii)s
    label_costs : array-like, default=None
        The label costs to try. None takes ``inf`` alone, since a finite one only weakens the
        penalty, as a smaller radius does.
    %(search)s

    Attributes
    ----------
    %(selection)s

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True)
    >>> WassersteinRegressorCV(radii=[0.01, 0.5], standardize=True).fit(X, y).radius_
    0.01
    """

    def __init__(
        self,
        loss: str | PiecewiseAffine = "squared",
        *,
        radii: ArrayLike | int | None = None,
        label_costs: ArrayLike | None = None,
        cv: Any = None,
        scoring: str | Callable[..., float] | None = None,
        norm: float | Literal["inf"] = 2,
        metric: Literal["separable", "joint"] = "separable",
        delta: float = 1.0,
        epsilon: float = 0.1,
        quantile: float = 0.5,
        feature_costs: ArrayLike | None = None,
        standardize: bool = False,
        indicators: ArrayLike | None = None,
        fit_intercept: bool = True,
        tol: float = 1e-6,
        max_iter: int = 1000,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.loss = loss
        self.radii = radii
        self.label_costs = label_costs
        self.cv = cv
        self.scoring = scoring
        self.norm = norm
        self.metric = metric
        self.delta = delta
        self.epsilon = epsilon
        self.quantile = quantile
        self.feature_costs = feature_costs
        self.standardize = standardize
        self.indicators = indicators
        self.fit_intercept = fit_intercept
        self.tol = tol
        self.max_iter = max_iter
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(
        self: _Self,
        X: Any,
        y: Any,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> _Self:
        """Score every radius and label cost, and fit the best pair to all the data.

        Parameters
        ----------
        X, y, sample_weight
            As for `WassersteinRegressor.fit`. The scores are weighted too.
        groups : array-like of shape (n_samples,), default=None
            For the splitter: rows that must not be parted.

        Returns
        -------
        self : object
            The fitted estimator.
        """
        self._cross_validate(X, y, sample_weight, groups)
        return self
