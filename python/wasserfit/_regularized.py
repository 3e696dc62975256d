"""The classical estimators, on the same solvers and with the same certificate."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from numpy.typing import ArrayLike

from wasserfit._classifier import Classifier
from wasserfit._docstrings import with_shared_docs
from wasserfit._losses import PiecewiseAffine
from wasserfit._penalties import Classical
from wasserfit._regressor import Regressor
from wasserfit._search import ClassicalSearch
from wasserfit.kernels._parameter import KernelParameter


@with_shared_docs
class RegularizedClassifier(Classical, Classifier):
    """The classifier with the smallest sum of losses plus ``alpha`` times a penalty.

    With the l2 penalty, ``alpha`` is ``1 / (2 * C)`` for scikit-learn's ``SVC`` and
    ``LogisticRegression``. Several classes are fitted one against the rest.

    Parameters
    ----------
    loss : {"logistic", "hinge", "smooth_hinge"} or PiecewiseAffine, default="logistic"
        Only the logistic loss gives probabilities. The hinge loss is the soft-margin SVM's.
    %(penalty)s
    %(features)s
    class_weight : dict or "balanced", default=None
        Multiplies the weights of each class's rows. With several labels the keys are 0 and 1.
    %(warm_start)s
    %(solver)s

    Attributes
    ----------
    classes_, coef_, intercept_
        As for `WassersteinClassifier`.
    %(objective)s
    %(attributes)s

    Examples
    --------
    >>> from wasserfit import RegularizedClassifier, kernels
    >>> X, y = [[0, 0], [1, 1], [0, 1], [1, 0]], ["same", "same", "differ", "differ"]
    >>> model = RegularizedClassifier("hinge", alpha=0.01, kernel=kernels.Gaussian()).fit(X, y)
    >>> model.predict([[0.1, 0.9]]).tolist()
    ['differ']
    """

    def __init__(
        self,
        loss: str | PiecewiseAffine = "logistic",
        *,
        alpha: float = 1.0,
        penalty: Literal["l2", "l1"] = "l2",
        tikhonov: ArrayLike | None = None,
        kernel: KernelParameter = None,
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
class RegularizedRegressor(Classical, Regressor):
    """The regressor with the smallest sum of losses plus ``alpha`` times a penalty.

    With the squared loss, ``alpha`` is that of scikit-learn's ``Ridge`` and ``KernelRidge``, and
    ``2 * n_samples`` times that of its ``Lasso``.

    Parameters
    ----------
    loss : str or PiecewiseAffine, default="squared"
        One of "squared", "absolute", "huber", "epsilon_insensitive" and "pinball".
    %(penalty)s
    %(loss_parameters)s
    %(features)s
    %(warm_start)s
    %(solver)s

    Attributes
    ----------
    coef_, intercept_
        As for `WassersteinRegressor`.
    %(objective)s
    %(attributes)s

    Examples
    --------
    >>> from wasserfit import RegularizedRegressor
    >>> model = RegularizedRegressor(alpha=2.0).fit([[-1.0], [1.0]], [-2.0, 2.0])
    >>> model.coef_.round(6).tolist(), round(model.objective_, 6)
    ([1.0], 4.0)
    """

    def __init__(
        self,
        loss: str | PiecewiseAffine = "squared",
        *,
        alpha: float = 1.0,
        penalty: Literal["l2", "l1"] = "l2",
        tikhonov: ArrayLike | None = None,
        delta: float = 1.0,
        epsilon: float = 0.1,
        quantile: float = 0.5,
        kernel: KernelParameter = None,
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


@with_shared_docs
class RegularizedClassifierCV(ClassicalSearch, RegularizedClassifier):
    """A `RegularizedClassifier` whose alpha is chosen by cross-validation.

    Each fold learns its own scaling. The parameters and attributes that are not listed here are
    those of `RegularizedClassifier`.

    Parameters
    ----------
    %(alphas)s
    %(search)s

    Attributes
    ----------
    %(classical_selection)s
    %(selection)s
    """

    def __init__(
        self,
        loss: str | PiecewiseAffine = "logistic",
        *,
        alphas: ArrayLike | int | None = None,
        kernels: Sequence[KernelParameter] | None = None,
        cv: Any = None,
        random_state: Any = 0,
        scoring: str | Callable[..., float] | None = None,
        penalty: Literal["l2", "l1"] = "l2",
        tikhonov: ArrayLike | None = None,
        kernel: KernelParameter = None,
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
class RegularizedRegressorCV(ClassicalSearch, RegularizedRegressor):
    """A `RegularizedRegressor` whose alpha is chosen by cross-validation.

    Each fold learns its own scaling. The parameters and attributes that are not listed here are
    those of `RegularizedRegressor`.

    Parameters
    ----------
    %(alphas)s
    %(search)s

    Attributes
    ----------
    %(classical_selection)s
    %(selection)s
    """

    def __init__(
        self,
        loss: str | PiecewiseAffine = "squared",
        *,
        alphas: ArrayLike | int | None = None,
        kernels: Sequence[KernelParameter] | None = None,
        cv: Any = None,
        random_state: Any = 0,
        scoring: str | Callable[..., float] | None = None,
        penalty: Literal["l2", "l1"] = "l2",
        tikhonov: ArrayLike | None = None,
        delta: float = 1.0,
        epsilon: float = 0.1,
        quantile: float = 0.5,
        kernel: KernelParameter = None,
        standardize: bool = False,
        indicators: ArrayLike | None = None,
        fit_intercept: bool = True,
        tol: float = 1e-6,
        max_iter: int = 1000,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self._keep(locals())
