"""The robust estimators."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from wasserfit._classifier import Classifier
from wasserfit._docstrings import with_shared_docs
from wasserfit._losses import PiecewiseAffine
from wasserfit._penalties import Radius, Robust
from wasserfit._regressor import Regressor
from wasserfit.kernels._parameter import KernelParameter
from wasserfit.support import Support


@with_shared_docs
class WassersteinClassifier(Robust, Classifier):
    """The classifier with the smallest worst-case expected loss.

    The worst case is over all distributions within Wasserstein distance ``radius`` of the training
    data. Several classes are fitted one against the rest, and several labels one at a time; each
    then has its own adversary, and the certificate's attributes are arrays.

    Parameters
    ----------
    loss : {"logistic", "hinge", "smooth_hinge"} or PiecewiseAffine, default="logistic"
        Only the logistic loss gives probabilities.
    %(radius)s
    %(norm)s
    label_cost : float, default=inf
        The cost of flipping a label; ``inf`` means that labels are exact. A finite cost pulls
        probabilities toward one half, by about ``radius / label_cost``.
    %(robust_kernel)s
    %(features)s
    class_weight : dict or "balanced", default=None
        Multiplies the weights of each class's rows. With several labels the keys are 0 and 1.
    %(warm_start)s
    %(solver)s

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The classes in ascending order; with several labels, their column numbers.
    coef_ : ndarray of shape (1, n_features) or (n_classes, n_features)
        A linear model's coefficients, in the data's units.
    intercept_ : ndarray of shape (1,) or (n_classes,)
        The intercepts.
    %(robust_attributes)s
    %(attributes)s

    Examples
    --------
    >>> from wasserfit import WassersteinClassifier
    >>> X, y = [[-2.0], [-1.0], [1.0], [2.0]], ["no", "no", "yes", "yes"]
    >>> model = WassersteinClassifier("hinge", radius=0.1).fit(X, y)
    >>> model.predict([[0.5]]).tolist(), round(model.worst_case_loss_, 4)
    (['yes'], 0.1)
    """

    def __init__(
        self,
        loss: str | PiecewiseAffine = "logistic",
        *,
        radius: Radius = "auto",
        norm: float | Literal["inf"] = 2,
        label_cost: float = np.inf,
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
        warm_start: bool = False,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self._keep(locals())


@with_shared_docs
class WassersteinRegressor(Robust, Regressor):
    """The regressor with the smallest worst-case expected loss.

    The worst case is over all distributions within Wasserstein distance ``radius`` of the training
    data. The distance is of type 1, and of type 2 for the squared loss.

    Parameters
    ----------
    loss : str or PiecewiseAffine, default="squared"
        One of "squared", "absolute", "huber", "epsilon_insensitive" and "pinball".
    %(radius)s
    %(norm)s
    label_cost : float, default=inf
        The cost of moving a target by one unit; ``inf`` means that targets are exact.
    metric : {"separable", "joint"}, default="separable"
        A move costs ``norm(dx) + label_cost * abs(dy)``, or ``norm([dx, label_cost * dy])``.
    %(loss_parameters)s
    %(robust_kernel)s
    %(features)s
    %(warm_start)s
    %(solver)s

    Attributes
    ----------
    coef_ : ndarray of shape (n_features,)
        A linear model's coefficients, in the data's units.
    intercept_ : float
        The intercept.
    %(robust_attributes)s
    %(attributes)s

    Examples
    --------
    >>> from wasserfit import WassersteinRegressor
    >>> X, y = [[0.0], [1.0], [2.0], [3.0]], [1.0, 3.0, 5.0, 7.0]
    >>> model = WassersteinRegressor("absolute", radius=0.1).fit(X, y)
    >>> model.coef_.round(4).tolist(), round(model.worst_case_loss_, 4)
    ([2.0], 0.2)
    """

    def __init__(
        self,
        loss: str | PiecewiseAffine = "squared",
        *,
        radius: Radius = "auto",
        norm: float | Literal["inf"] = 2,
        label_cost: float = np.inf,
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
        warm_start: bool = False,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self._keep(locals())
