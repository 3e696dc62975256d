"""The robust estimators that choose their own radius, label cost and kernel."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from numpy.typing import ArrayLike

from wasserfit._docstrings import with_shared_docs
from wasserfit._losses import PiecewiseAffine
from wasserfit._robust import WassersteinClassifier, WassersteinRegressor
from wasserfit._search import RobustSearch
from wasserfit.kernels._parameter import KernelParameter
from wasserfit.support import Support


@with_shared_docs
class WassersteinClassifierCV(RobustSearch, WassersteinClassifier):
    """A `WassersteinClassifier` whose radius and label cost are chosen by cross-validation.

    Each fold learns its own scaling. The parameters and attributes that are not listed here are
    those of `WassersteinClassifier`.

    Parameters
    ----------
    %(radii)s
    label_costs : array-like, default=None
        The label costs to try. None takes ``inf`` and, for a linear model, a finite one that is
        scaled to the data.
    %(search)s

    Attributes
    ----------
    %(robust_selection)s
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
        kernels: Sequence[KernelParameter] | None = None,
        cv: Any = None,
        random_state: Any = 0,
        scoring: str | Callable[..., float] | None = None,
        norm: float | Literal["inf"] = 2,
        feature_costs: ArrayLike | None = None,
        support: Support = None,
        kernel: KernelParameter = None,
        radius_space: Literal["feature", "input"] = "feature",
        standardize: bool = False,
        indicators: ArrayLike | None = None,
        fit_intercept: bool = True,
        class_weight: Mapping[Any, float] | Literal["balanced"] | None = None,
        tol: float = 1e-6,
        max_iter: int = 1000,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self._keep(locals())


@with_shared_docs
class WassersteinRegressorCV(RobustSearch, WassersteinRegressor):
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
    %(robust_selection)s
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
        kernels: Sequence[KernelParameter] | None = None,
        cv: Any = None,
        random_state: Any = 0,
        scoring: str | Callable[..., float] | None = None,
        norm: float | Literal["inf"] = 2,
        metric: Literal["separable", "joint"] = "separable",
        delta: float = 1.0,
        epsilon: float = 0.1,
        quantile: float = 0.5,
        feature_costs: ArrayLike | None = None,
        support: Support = None,
        kernel: KernelParameter = None,
        radius_space: Literal["feature", "input"] = "feature",
        standardize: bool = False,
        indicators: ArrayLike | None = None,
        fit_intercept: bool = True,
        tol: float = 1e-6,
        max_iter: int = 1000,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self._keep(locals())
