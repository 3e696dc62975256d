"""scikit-learn's models, as the core's."""

from typing import Any

import numpy as np
import scipy.sparse
from sklearn import linear_model, svm
from sklearn.base import is_classifier, is_outlier_detector
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.kernel_ridge import KernelRidge

from wasserfit import _core, kernels
from wasserfit._basis import Basis
from wasserfit._parameters import doubles

_WITH_A_LINK = (
    linear_model.PoissonRegressor,
    linear_model.GammaRegressor,
    linear_model.TweedieRegressor,
)
_LOSSES = {"log_loss": "logistic", "huber": "huber", "epsilon_insensitive": "epsilon_insensitive"}


def _refuse(model: Any, reason: str = "") -> TypeError:
    return TypeError(
        f"cannot audit {type(model).__name__}{reason}; audits take wasserfit's models, and "
        "scikit-learn's linear models, SVC, SVR and KernelRidge, also in a Pipeline or a search"
    )


def require_auditable(model: Any) -> None:
    """Refuse any other kind of model."""
    is_linear = any(
        kind.__module__.startswith("sklearn.linear_model") for kind in type(model).__mro__
    )
    others = (
        svm.LinearSVC,
        svm.LinearSVR,
        svm.SVC,
        svm.SVR,
        svm.NuSVC,
        svm.NuSVR,
        KernelRidge,
        LinearDiscriminantAnalysis,
    )
    if isinstance(model, _WITH_A_LINK):
        raise _refuse(model, ", whose predictions pass through a link function")
    if not (is_linear or isinstance(model, others)) or is_outlier_detector(model):
        raise _refuse(model)


def _options(model: Any) -> _core.Options:
    """Take the model's own loss, where there is one like it."""
    parameters = _core.LossParameters()
    own = _LOSSES.get(getattr(model, "loss", ""))
    if is_classifier(model):
        logistic = own == "logistic" or isinstance(
            model,
            linear_model.LogisticRegression
            | linear_model.LogisticRegressionCV
            | LinearDiscriminantAnalysis,
        )
        return _core.Options("classification", "logistic" if logistic else "hinge", parameters)
    if isinstance(model, linear_model.QuantileRegressor):
        own, parameters.quantile = "pinball", model.quantile
    elif isinstance(model, linear_model.HuberRegressor):
        own, parameters.delta = "huber", model.epsilon * model.scale_
    elif own or isinstance(model, svm.SVR):
        own, parameters.epsilon, parameters.delta = (
            own or "epsilon_insensitive",
            model.epsilon,
            model.epsilon,
        )
    return _core.Options("regression", own or "squared", parameters)


def _kernel(model: Any) -> kernels.Kernel:
    gamma = getattr(model, "_gamma", model.gamma)
    gamma = 1 / model.n_features_in_ if gamma is None else gamma
    if model.kernel in ("poly", "polynomial"):
        return kernels.Polynomial(gamma, model.degree, model.coef0)
    if model.kernel in ("rbf", "laplacian"):
        return kernels.Gaussian(gamma) if model.kernel == "rbf" else kernels.Laplacian(gamma)
    raise _refuse(
        model, f" with the kernel {model.kernel!r}, only with linear, rbf, laplacian or poly"
    )


def to_core(model: Any) -> _core.Model:
    """Convert a fitted model, but for its classes."""
    result = _core.Fit().model
    result.options, result.features = _options(model), model.n_features_in_
    if hasattr(model, "dual_coef_"):
        if len(getattr(model, "classes_", ())) > 2:
            raise _refuse(model, " with more than two classes, whose pairs vote")
        vectors = model.X_fit_ if isinstance(model, KernelRidge) else model.support_vectors_
        vectors = (
            scipy.sparse.csr_array(vectors, dtype=np.float64)
            if scipy.sparse.issparse(vectors)
            else doubles(vectors)
        )
        coefficients = doubles(model.dual_coef_).ravel()
        if len(coefficients) != vectors.shape[0]:
            raise _refuse(model, " with several targets")
        if model.kernel == "linear":
            coefficients = vectors.T @ coefficients
        else:
            none = np.zeros(0)
            basis = Basis(
                model.n_features_in_, none, none, none, np.arange(len(coefficients)), vectors, none
            )
            result.basis = basis.to_core(_kernel(model)._to_core())
        result.coefficients = coefficients
        outputs = 1
    elif hasattr(model, "coef_"):
        result.coefficients = doubles(model.coef_).ravel()
        outputs = result.coefficients.size // model.n_features_in_
    else:
        raise _refuse(model, ", which has no coefficients of its own")
    if outputs > 1 and not is_classifier(model):
        raise _refuse(model, " with several targets")
    result.intercepts = np.zeros(outputs) + np.ravel(getattr(model, "intercept_", 0))
    return result
