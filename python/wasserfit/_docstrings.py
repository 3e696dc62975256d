"""The parts of the estimators' docstrings that both have."""

from typing import TypeVar

_Class = TypeVar("_Class", bound=type)

_SHARED = {
    "ball": """\
radius : float or "auto", default="auto"
        The mean transport cost that the adversary may spend; 0 gives the ordinary fit. "auto" is
        a fraction of the data's sampling noise, so it follows the data's scale and size.
    norm : {1, 2, inf}, default=2
        The norm in which moves of the features are priced. The coefficients are penalised in its
        dual, so ``inf`` gives sparse models.""",
    "features": """\
feature_costs : array-like of shape (n_features,) or (n_features, n_features), default=None
        A vector ``c`` prices a move at ``norm(c * dx)``: ``inf`` fixes a feature in place and
        leaves it unpenalised, and 0 keeps it out of the model. An invertible matrix ``C`` prices
        it at ``norm(C @ dx)``.
    standardize : bool, default=False
        Price moves in standard deviations of each feature. The coefficients stay in the data's
        units, and sparse data stays sparse.
    fit_intercept : bool, default=True
        The intercept is never penalised.""",
    "solver": """\
tol : float, default=1e-6
        The relative duality gap at which the fit stops. A fit that misses it warns.
    max_iter : int, default=1000
        The most solver steps.
    warm_start : bool, default=False
        Start from the model of the last fit. The optimum is the same, and often found sooner.
    n_jobs : int, default=None
        The number of threads; None leaves it to OpenMP, which joblib and threadpoolctl govern.
        The model does not depend on it.
    verbose : int, default=0
        If not 0, print the progress of the fit to standard error.""",
    "attributes": """\
radius_ : float
        The radius used.
    worst_case_loss_ : float
        The exact worst-case expected loss of the fitted model.
    lower_bound_ : float
        Proven: no linear model has a smaller worst-case loss.
    duality_gap_ : float
        Their difference, relative to ``worst_case_loss_``.
    status_ : {"optimal", "constant", "no_minimiser", "iteration_limit", "stalled"}
        How the fit ended. All but "optimal" come with a warning.
    n_iter_ : int
        The solver steps taken.
    scale_ : ndarray of shape (n_features,) or None
        With ``standardize``, each feature's standard deviation.
    n_features_in_ : int
        The number of features seen by ``fit``.
    feature_names_in_ : ndarray of shape (n_features,)
        Their names, where ``X`` had names that are all strings.""",
}


def with_shared_docs(cls: _Class) -> _Class:
    """Fill the fields of a class's docstring."""
    if cls.__doc__:
        # Python 3.13 strips a docstring's indentation, and earlier versions do not.
        indented = "\n    Parameters\n" in cls.__doc__
        cls.__doc__ %= {
            key: text if indented else text.replace("\n    ", "\n") for key, text in _SHARED.items()
        }
    return cls
