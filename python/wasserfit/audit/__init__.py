"""How bad can a fitted model get if the data shifts, and on what data?

Each function takes a wasserfit model, or one of scikit-learn's linear models, ``SVC``, ``SVR`` or
``KernelRidge``, also within a ``Pipeline`` or a grid search. The radius is in the units that the
model was trained in: the training data's deviations with ``standardize``, and what the last step
sees in a ``Pipeline``. The bounds and the breaking radius take Dask collections too.

These keywords describe the adversary. They default to a wasserfit model's own, and otherwise to
norm 2 and an infinite label cost:

loss, delta, epsilon, quantile, norm, label_cost, metric, feature_costs, support, radius_space
    As for the estimators. A classifier's ``label_cost`` may be 0, and ``support=[]`` lifts a
    model's own set. In a ``Pipeline`` the set is over what the last step sees.
sample_weight : array-like of shape (n_samples,)
    The rows' weights. A model's ``class_weight`` is not inherited.
label : a class, or a label's number
    Picks one of several labels, or for audits of a loss one class against the rest.
tol : float, default=1e-6
    How near a worst-case distribution gets to a worst case that is only approached.
"""

from wasserfit.audit._audits import (
    Bounds,
    Distribution,
    RobustLoss,
    breaking_radius,
    error_bounds,
    feature_shares,
    risk_bounds,
    robust_loss,
    worst_case_distribution,
    worst_case_loss,
)
from wasserfit.audit._distance import wasserstein_distance

__all__ = [
    "Bounds",
    "Distribution",
    "RobustLoss",
    "breaking_radius",
    "error_bounds",
    "feature_shares",
    "risk_bounds",
    "robust_loss",
    "wasserstein_distance",
    "worst_case_distribution",
    "worst_case_loss",
]
