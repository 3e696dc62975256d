"""The parts of the estimators' docstrings that several have."""

from typing import TypeVar

_Class = TypeVar("_Class", bound=type)

_SHARED = {
    "radius": """\
radius : float or "auto", default="auto"
        The mean transport cost that the adversary may spend; 0 gives the ordinary fit. "auto" is
        a fraction of the data's sampling noise, so it follows the data's scale and size.""",
    "norm": """\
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
    indicators : array-like of int, default=None
        The columns, by number or as a mask, that stand for categories. ``standardize`` leaves them
        as they are.
    fit_intercept : bool, default=True
        The intercept is never penalised.""",
    "warm_start": """\
warm_start : bool, default=False
        Start from the model of the last fit. The optimum is the same, and often found sooner.""",
    "search": """\
cv : int, splitter or iterable of folds, default=None
        None is five shuffled folds, the same each time, with each class spread evenly; they
        are dealt four times for up to 300 rows, and twice for up to 1,000. Anything else is as in
        ``GridSearchCV``. Given ``groups``, None and an int keep each group together.
    scoring : str or callable, default=None
        Any scikit-learn scorer. These are computed in C++, which is much faster: "accuracy", "auc",
        "average_precision", "log_loss", "mae", "rmse", "pinball", and scikit-learn's names for
        them. None takes the log loss, RMSE or pinball loss if that is the model's, else accuracy
        or MAE.""",
    "radii": """\
radii : int or array-like, default=None
        The radii to try, or how many to spread down from about the one at which the model
        becomes constant. None is 20 for up to 1,000 rows, else 10.""",
    "selection": """\
radius_, label_cost_ : float
        The pair with the best mean score, with which the model was then fitted to all the data.
    radii_, label_costs_ : ndarray
        Those that were tried, in descending order.
    cv_results_ : dict
        As in ``GridSearchCV``, with an entry for each pair. Larger scores are better, so losses are
        negated. A score that is undefined on a fold is NaN, and the mean leaves it out.
    best_score_, best_index_, best_params_
        As in ``GridSearchCV``.""",
    "solver": """\
tol : float, default=1e-6
        The relative duality gap at which the fit stops. A fit that misses it warns.
    max_iter : int, default=1000
        The most solver steps.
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
        With ``standardize``, each feature's standard deviation, or 1 for an indicator.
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
