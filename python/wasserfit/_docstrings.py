"""The parts of the estimators' docstrings that several have."""

from typing import TypeVar

_Class = TypeVar("_Class", bound=type)

_KERNEL = """\
kernel : Kernel or "precomputed", default=None
        One from `wasserfit.kernels`; None gives a linear model. It sees the features after any
        scaling. With "precomputed", ``X`` has the kernel's value at each training row."""

_SHARED = {
    "radius": """\
radius : float, "auto" or "profile", default="auto"
        The mean transport cost that the adversary may spend; 0 gives the ordinary fit. "auto" is
        a fraction of the data's sampling noise, so it follows the data's scale and size.
        "profile" is `wasserfit.radius.profile`.""",
    "norm": """\
norm : {1, 2, inf}, default=2
        The norm in which moves of the features are priced. The coefficients are penalised in its
        dual, so ``inf`` gives sparse models.""",
    "robust_kernel": f"""\
{_KERNEL}
    radius_space : {{"feature", "input"}}, default="feature"
        Where a kernel model's radius is measured. With "input" it is mapped through the kernel's
        growth function, and the worst-case loss bounds that of moves of the features.
    feature_costs : array-like of shape (n_features,) or (n_features, n_features), default=None
        A vector ``c`` prices a move at ``norm(c * dx)``: ``inf`` fixes a feature in place and
        leaves it unpenalised, and 0 keeps it out of the model. An invertible matrix ``C`` prices
        it at ``norm(C @ dx)``. A kernel sees the features times their finite costs.
    support : Set or list of Set, default=None
        Sets from `wasserfit.support` that the data cannot leave, to intersect. They need a linear
        model and a piecewise-affine loss.""",
    "penalty": f"""\
alpha : float, default=1.0
        The weight of the penalty. Rows' weights are not rescaled, so a weight of 2 counts twice.
    penalty : {{"l2", "l1"}}, default="l2"
        The sum of the squared coefficients, which with a kernel is the function's squared norm, or
        of the absolute ones.
    tikhonov : array-like of shape (n_rows, n_features), default=None
        A matrix ``G`` of any rank; the l2 penalty is then ``sum((G @ w)**2)``.
    {_KERNEL}""",
    "loss_parameters": """\
delta : float, default=1.0
        Where the Huber loss turns from quadratic to linear, in the target's units.
    epsilon : float, default=0.1
        The error that the epsilon-insensitive loss ignores, in the target's units.
    quantile : float, default=0.5
        What the pinball loss predicts: 0.9 is the 90th percentile. Strictly between 0 and 1.""",
    "approximation": """\
It is a transformer. It may also be an estimator's ``kernel``, which then fits a linear model
    to the features, and can be saved.

    Parameters
    ----------
    kernel : Kernel, default=None
        The kernel to approximate; None is ``Gaussian()``.
    n_components : int, default=500
        The number of features.
    random_state : int, RandomState or None, default=None
        Give an int for the same features each time.

    Attributes
    ----------
    kernel_ : Kernel
        With the ``gamma`` that was used.""",
    "alphas": """\
alphas : int or array-like, default=None
        The alphas to try, or how many to spread over a range scaled to the data. None is 20.""",
    "features": """\
standardize : bool, default=False
        Measure each feature in its standard deviations. The coefficients stay in the data's units,
        and sparse data stays sparse.
    indicators : array-like of int, default=None
        The columns, by number or as a mask, that stand for categories. ``standardize`` leaves them
        as they are.
    fit_intercept : bool, default=True
        The intercept is never penalised.""",
    "warm_start": """\
warm_start : bool, default=False
        Start from the model of the last fit. The optimum is the same, and often found sooner. A
        kernel model starts afresh.""",
    "search": """\
kernels : list of Kernel or None, default=None
        The kernels to try in place of ``kernel``, each with a grid of its own. An entry of None is
        a linear model.
    cv : int, splitter or iterable of folds, default=None
        None is five shuffled folds, with each class spread evenly; they are repeated four
        times for up to 300 rows, and twice for up to 1,000. Anything else is as in
        ``GridSearchCV``. Given ``groups``, None and an int keep each group together.
    random_state : int, RandomState or None, default=0
        Shuffles the rows for ``cv=None``, as the command's ``--seed`` does.
    scoring : str or callable, default=None
        Any scikit-learn scorer. These are computed in C++, which is much faster: "accuracy", "auc",
        "average_precision", "log_loss", "mae", "rmse", "pinball", and scikit-learn's names for
        them. None takes the log loss, RMSE or pinball loss if that is the model's, else accuracy
        or MAE.""",
    "radii": """\
radii : int or array-like, default=None
        The radii to try, or how many to spread down from about the one at which the model
        becomes constant. None is 20 for up to 1,000 rows, else 10.""",
    "robust_selection": """\
radius_, label_cost_ : float
        The pair with the best mean score, with which the model was then fitted to all the data.
    radii_, label_costs_ : ndarray
        Those that were tried with the best kernel, in descending order.""",
    "classical_selection": """\
alpha_ : float
        The one with the best mean score, with which the model was then fitted to all the data.
    alphas_ : ndarray
        Those that were tried with the best kernel, in descending order.""",
    "selection": """\
kernel_ : Kernel or None
        The best one.
    cv_results_ : dict
        As in ``GridSearchCV``, with an entry for each setting. Larger scores are better, so losses
        are negated. A score that is undefined on a fold is NaN, and the mean leaves it out.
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
    "network": """\
hidden_layer_sizes : tuple of int, default=(100,)
        The units of each hidden layer. With none, the model is a last layer on its own.
    activation : {"relu", "tanh", "sigmoid", "softmax", "elu"}, default="relu"
    penalty : {"spectral", "macs", "mars", "lasso", "tikhonov"}, default="spectral"
        The first three are the operator norms for moves in the norms 2, 1 and inf. The others are
        the sums of the absolute and the squared weights.
    alpha : float or "auto", default="auto"
        The penalty's weight. "auto" is a light one, scaled to the data.
    learning_rate : float or "auto", default="auto"
        In units of a step that is sized for each layer from its inputs. "auto" is 1, and less if
        training would diverge. With a number, divergence raises ValueError.
    schedule : {"cosine", "constant", "inverse"}, default="cosine"
        "cosine" lowers the rate to 0 over ``max_iter`` epochs, and "inverse" by the epoch's root.
    momentum : float, default=0.9
    batch_size : int or "auto", default="auto"
        "auto" is 200, or less for up to 3,200 rows.
    max_iter : int, default=200
        The most epochs.
    tol, n_iter_no_change : float and int, default=1e-4 and 10
        Training stops once the objective has not fallen by ``tol`` times the first loss in so many
        epochs. With "cosine", the first two such stalls only divide the rate by 5.
    early_stopping, validation_fraction : bool and float, default=False and 0.1
        Watch the loss on that share of the rows instead, and keep the weights that did best there.
    random_state : int, RandomState or None, default=None
        Give an int for the same network each time.
    n_jobs, verbose
        As for `WassersteinClassifier`.""",
    "network_attributes": """\
coefs_, intercepts_ : list of ndarray
        Each layer's weights, of shape (inputs, outputs), and biases. They take the features in
        the data's units.
    lipschitz_bound_ : float
        Proven: a move of length 1, in the data's units, changes the outputs by at most this. The
        norm is 1 for "macs", inf for "mars", and else 2.
    alpha_ : float
        The weight of the penalty that was used.
    loss_curve_ : list of float
        The objective over each epoch.
    n_iter_ : int
        The number of epochs.
    scale_, n_features_in_, feature_names_in_
        As for `WassersteinClassifier`.""",
    "objective": """\
objective_ : float
        The sum of the losses plus ``alpha`` times the penalty, for the fitted model.""",
    "robust_attributes": """\
radius_, feature_radius_ : float
        The radius used, and what that is in a kernel's feature space.
    worst_case_loss_ : float
        The exact worst-case expected loss of the fitted model.""",
    "attributes": """\
lower_bound_ : float
        Proven: no model of this kind does better.
    duality_gap_ : float
        The difference of the last two, relative to the first.
    kernel_ : Kernel, "precomputed" or None
        The kernel, with the ``gamma`` that was used.
    support_, support_vectors_, dual_coef_
        With a kernel, in place of ``coef_``: the numbers of the training rows that the model uses,
        those rows, and the coefficients of the kernel at them. The rows are as they were given,
        before any centring and scaling.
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
