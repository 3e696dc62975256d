"""Dense networks with a proven Lipschitz bound."""

import numbers
import sys
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from wasserfit import _core
from wasserfit._arrays import Data, Doubles
from wasserfit._base import Model
from wasserfit._classifier import Classifier
from wasserfit._docstrings import with_shared_docs
from wasserfit._losses import PiecewiseAffine
from wasserfit._parameters import convert, count, flag, seed
from wasserfit._regressor import Regressor

Activation = Literal["relu", "tanh", "sigmoid", "softmax", "elu"]
Penalty = Literal["spectral", "macs", "mars", "lasso", "tikhonov"]
Schedule = Literal["cosine", "constant", "inverse"]
Auto = Literal["auto"]

_NAMED = ("activation", "penalty", "schedule")
_OR_AUTO: dict[str, Any] = {"alpha": float, "learning_rate": float, "batch_size": count}
_PLAIN: dict[str, Any] = {
    "momentum": (float, "a number"),
    "n_iter_no_change": (count, "a whole number"),
    "early_stopping": (flag, "True or False"),
    "validation_fraction": (float, "a number"),
}


def _sizes(value: Any) -> list[int]:
    return [count(size) for size in ([value] if isinstance(value, numbers.Integral) else value)]


def _print_epoch(_output: int, epoch: int, objective: float, seconds: float) -> None:
    print(f"[wasserfit] epoch {epoch}: objective {objective:.6g}, {seconds:.2f} s", file=sys.stderr)


class Network(Model):
    """Minimises the mean loss plus a penalty on each layer."""

    hidden_layer_sizes: Sequence[int]
    random_state: Any
    kernel = None

    coefs_: list[Doubles]
    intercepts_: list[Doubles]
    alpha_: float
    lipschitz_bound_: float
    loss_curve_: list[float]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "coefs_")

    def _options(self) -> _core.Options:
        options = super()._options()
        network = _core.Network()
        network.hidden_layer_sizes = convert(
            "hidden_layer_sizes", self.hidden_layer_sizes, _sizes, "a list of whole numbers"
        )
        for name in _NAMED:
            setattr(network, name, str(getattr(self, name)))
        for name, kind in _OR_AUTO.items():
            if not (isinstance(value := getattr(self, name), str) and value == "auto"):
                setattr(network, name, convert(name, value, kind, "a number or 'auto'"))
        for name, (kind, expected) in _PLAIN.items():
            setattr(network, name, convert(name, getattr(self, name), kind, expected))
        options.network = network
        return options

    def _solve(self, data: Data, options: _core.Options) -> _core.Fit:
        self._seed = seed(self.random_state)
        self._set_strength(options)
        return _core.fit(data, options, None, _print_epoch if self.verbose else None)

    def _set_strength(self, options: _core.Options) -> None:
        network: Any = options.network
        network.seed = self._seed
        options.network = network

    @classmethod
    def _params_from(cls, model: _core.Model) -> dict[str, Any]:
        network: Any = model.options.network
        shared = super()._params_from(model)
        del shared["kernel"]
        return {
            **shared,
            "hidden_layer_sizes": tuple(network.hidden_layer_sizes),
            "random_state": network.seed,
            **{name: getattr(network, name) for name in (*_NAMED, *_PLAIN)},
            **{n: "auto" if getattr(network, n) is None else getattr(network, n) for n in _OR_AUTO},
        }

    def _adopt_result(self, fit: _core.Fit) -> None:
        model = fit.model
        network: Any = model.options.network
        self._seed, self._softmax = network.seed, model.has_softmax
        layers = model.hidden
        self.intercepts_ = [*(layer.biases for layer in layers), model.intercepts]
        self.coefs_ = [layer.weights.reshape(-1, len(layer.biases)) for layer in layers]
        self.coefs_.append(model.coefficients.reshape(len(self.intercepts_[-1]), -1).T.copy())
        self.alpha_, self.lipschitz_bound_ = model.alpha, _core.lipschitz_bound(model)
        self.loss_curve_ = list(fit.summary.loss_curve)
        self.n_iter_ = len(self.loss_curve_)

    def _core_fit(self) -> _core.Fit:
        fit = _core.Fit()
        model = fit.model
        options = self._as_fitted()._options_as_fitted()
        network: Any = options.network
        options.norm, options.threads = network.norm, self._threads()
        model.options, model.features, model.alpha = options, len(self.coefs_[0]), self.alpha_
        layers = [_core.Layer() for _ in self.coefs_[:-1]]
        for layer, weights, biases in zip(layers, self.coefs_, self.intercepts_, strict=False):
            layer.weights, layer.biases = weights, biases
        model.hidden = layers
        model.coefficients, model.intercepts = self.coefs_[-1].T.copy(), self.intercepts_[-1]
        model.multi_label = self._multi_label
        if self.scale_ is not None:
            model.deviations = self.scale_
        return fit

    def _describe_result(self, fit: _core.Fit) -> None:
        fit.summary.loss_curve = self.loss_curve_

    def _scores(self, X: Any) -> Doubles:
        check_is_fitted(self)
        scores = _core.network_scores(self._core_fit().model, self._features(X))
        return scores.reshape(-1, len(self.intercepts_[-1]))


@with_shared_docs
class NetworkClassifier(Network, Classifier):
    """A dense network, trained with a penalty on its layers' operator norms.

    It minimises the mean loss plus ``alpha`` times the sum of the layers' penalties, by stochastic
    proximal gradient steps. `wasserfit.audit` bounds its worst case.

    Parameters
    ----------
    loss : {"logistic", "hinge", "smooth_hinge"} or PiecewiseAffine, default="logistic"
        Among several classes, "logistic" is the cross-entropy of the softmax. Any other loss, and
        that of several labels, is summed over the outputs.
    %(network)s
    %(features)s
    class_weight : dict or "balanced", default=None
        Multiplies the weights of each class's rows.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The classes in ascending order; with several labels, their column numbers.
    %(network_attributes)s

    Examples
    --------
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    >>> NetworkClassifier(random_state=0).fit(X, y).predict(X).tolist()
    [0, 1, 1, 0]
    """

    def __init__(
        self,
        loss: str | PiecewiseAffine = "logistic",
        *,
        hidden_layer_sizes: Sequence[int] = (100,),
        activation: Activation = "relu",
        penalty: Penalty = "spectral",
        alpha: float | Auto = "auto",
        learning_rate: float | Auto = "auto",
        schedule: Schedule = "cosine",
        momentum: float = 0.9,
        batch_size: int | Auto = "auto",
        max_iter: int = 200,
        tol: float = 1e-4,
        n_iter_no_change: int = 10,
        early_stopping: bool = False,
        validation_fraction: float = 0.1,
        random_state: Any = None,
        n_jobs: int | None = None,
        verbose: int = 0,
        standardize: bool = False,
        indicators: ArrayLike | None = None,
        fit_intercept: bool = True,
        class_weight: Mapping[Any, float] | Literal["balanced"] | None = None,
    ) -> None:
        self._keep(locals())


@with_shared_docs
class NetworkRegressor(Network, Regressor):
    """A dense network for a quantity, trained with a penalty on its layers' operator norms.

    It minimises the mean loss plus ``alpha`` times the sum of the layers' penalties, by stochastic
    proximal gradient steps. `wasserfit.audit` bounds its worst case.

    Parameters
    ----------
    loss : str or PiecewiseAffine, default="squared"
        One of "squared", "absolute", "huber", "epsilon_insensitive" and "pinball".
    %(loss_parameters)s
    %(network)s
    %(features)s

    Attributes
    ----------
    %(network_attributes)s

    Examples
    --------
    >>> import numpy as np
    >>> X = np.linspace(-1, 1, 50)[:, None]
    >>> model = NetworkRegressor(random_state=0).fit(X, np.abs(X[:, 0]))
    >>> model.predict([[-0.5]]).round(1).tolist()
    [0.5]
    """

    def __init__(
        self,
        loss: str | PiecewiseAffine = "squared",
        *,
        delta: float = 1.0,
        epsilon: float = 0.1,
        quantile: float = 0.5,
        hidden_layer_sizes: Sequence[int] = (100,),
        activation: Activation = "relu",
        penalty: Penalty = "spectral",
        alpha: float | Auto = "auto",
        learning_rate: float | Auto = "auto",
        schedule: Schedule = "cosine",
        momentum: float = 0.9,
        batch_size: int | Auto = "auto",
        max_iter: int = 200,
        tol: float = 1e-4,
        n_iter_no_change: int = 10,
        early_stopping: bool = False,
        validation_fraction: float = 0.1,
        random_state: Any = None,
        n_jobs: int | None = None,
        verbose: int = 0,
        standardize: bool = False,
        indicators: ArrayLike | None = None,
        fit_intercept: bool = True,
    ) -> None:
        self._keep(locals())
