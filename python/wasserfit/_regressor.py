"""The robust linear regressor."""

from collections.abc import Sequence
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin

from wasserfit import _core
from wasserfit._arrays import Doubles, check_targets
from wasserfit._base import Radius, WassersteinModel, convert
from wasserfit._docstrings import with_shared_docs
from wasserfit._losses import PiecewiseAffine

_Self = TypeVar("_Self", bound="WassersteinRegressor")
_LOSS_PARAMETERS = ("delta", "epsilon", "quantile")


@with_shared_docs
class WassersteinRegressor(RegressorMixin, WassersteinModel):
    """The linear regressor with the smallest worst-case expected loss.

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
    delta : float, default=1.0
        Where the Huber loss turns from quadratic to linear, in the target's units.
    epsilon : float, default=0.1
        The error that the epsilon-insensitive loss ignores, in the target's units.
    quantile : float, default=0.5
        What the pinball loss predicts: 0.9 is the 90th percentile. Strictly between 0 and 1.
    %(features)s
    %(warm_start)s
    %(solver)s

    Attributes
    ----------
    coef_ : ndarray of shape (n_features,)
        The coefficients, in the data's units.
    intercept_ : float
        The intercept.
    %(attributes)s

    Examples
    --------
    >>> from wasserfit import WassersteinRegressor
    >>> X, y = [[0.0], [1.0], [2.0], [3.0]], [1.0, 3.0, 5.0, 7.0]
    >>> model = WassersteinRegressor("absolute", radius=0.1).fit(X, y)
    >>> model.coef_.round(4).tolist(), round(model.worst_case_loss_, 4)
    ([2.0], 0.2)
    """

    _task = "regression"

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
        standardize: bool = False,
        indicators: ArrayLike | None = None,
        fit_intercept: bool = True,
        tol: float = 1e-6,
        max_iter: int = 1000,
        warm_start: bool = False,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.loss = loss
        self.radius = radius
        self.norm = norm
        self.label_cost = label_cost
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
        self.warm_start = warm_start
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self: _Self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> _Self:
        """Fit the model and prove its duality gap.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Float arrays and CSR matrices are read in place.
        y : array-like of shape (n_samples,)
            The targets. They are never rescaled.
        sample_weight : array-like of shape (n_samples,), default=None
            A whole number counts as that many copies of the row.

        Returns
        -------
        self : object
            The fitted estimator.
        """
        self._fit(X, y, sample_weight)
        return self

    def predict(self, X: Any) -> Doubles:
        """Return ``X @ coef_ + intercept_``.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            The rows to predict for.

        Returns
        -------
        y : ndarray of shape (n_samples,)
            The predictions.
        """
        return self._scores(X).ravel()

    def _encode_targets(self, y: Any) -> tuple[Doubles, Sequence[Any]]:
        y = check_targets(self, y)
        if y.ndim != 1:
            raise ValueError(
                f"y should be a 1d array, not of shape {y.shape}; "
                "for several targets, wrap the model in MultiOutputRegressor"
            )
        try:
            return np.ascontiguousarray(y, dtype=np.float64), ()
        except ValueError as error:
            raise ValueError(f"a regressor's y must be numbers: {error}") from None

    def _loss_parameters(self) -> _core.LossParameters:
        parameters = super()._loss_parameters()
        for name in _LOSS_PARAMETERS:
            setattr(parameters, name, convert(name, getattr(self, name), float, "a number"))
        return parameters

    def _options(self) -> _core.Options:
        options = super()._options()
        options.metric = str(self.metric)
        return options

    @classmethod
    def _params_from(cls, model: _core.Model) -> dict[str, Any]:
        parameters = model.options.loss_parameters
        return {
            **super()._params_from(model),
            "metric": model.options.metric,
            **{name: getattr(parameters, name) for name in _LOSS_PARAMETERS},
        }

    def _set_functions(self, coefficients: Doubles, intercepts: Doubles) -> None:
        self.coef_, self.intercept_ = coefficients, float(intercepts[0])
