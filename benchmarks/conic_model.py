"""The paper's convex programs in CVXPY, term for term.

The tests use them as an independent judge, and the benchmarks hand them to generic solvers.
"""

import itertools

import cvxpy as cp
import numpy as np
import scipy.sparse

CLASSIFICATION_LOSSES = ("logistic", "hinge", "smooth_hinge")
DUAL_NORM = {1: np.inf, 2: 2, np.inf: 1}


def loss_and_modulus(loss, *, delta=1.0, epsilon=0.1, quantile=0.5):
    """Return the loss as a function of an expression, and its Lipschitz modulus."""
    if not isinstance(loss, str):
        pieces = list(zip(loss.slopes, loss.offsets, strict=True))
        return lambda t: cp.maximum(*(a * t + o for a, o in pieces)), np.abs(loss.slopes).max()
    return {
        "logistic": (lambda m: cp.logistic(-m), 1),
        "hinge": (lambda m: cp.pos(1 - m), 1),
        "smooth_hinge": (lambda m: cp.huber(cp.pos(1 - m), 1) / 2, 1),
        "absolute": (cp.abs, 1),
        "huber": (lambda z: cp.huber(z, delta) / 2, delta),
        "epsilon_insensitive": (lambda z: cp.pos(cp.abs(z) - epsilon), 1),
        "pinball": (
            lambda z: cp.maximum(-quantile * z, (1 - quantile) * z),
            max(quantile, 1 - quantile),
        ),
    }[loss]


def kernel_factor(K):
    """A matrix F with F @ F.T = K, which serves as the features of Theorems 28 and 29."""
    values, vectors = np.linalg.eigh(K)
    kept = values > 1e-13 * values[-1]
    return vectors[:, kept] * np.sqrt(values[kept])


def classical_program(
    X,
    y,
    *,
    classify,
    loss,
    alpha,
    penalty="l2",
    tikhonov=None,
    fit_intercept=True,
    sample_weight=None,
    **loss_parameters,
):
    """The weighted sum of the losses plus alpha times the penalty."""
    w, b = cp.Variable(X.shape[1]), cp.Variable() if fit_intercept else 0.0
    scores = cp.multiply(y, X @ w + b) if classify else X @ w + b - y
    L = cp.square if loss == "squared" else loss_and_modulus(loss, **loss_parameters)[0]
    size = (
        cp.norm1(w) if penalty == "l1" else cp.sum_squares(w if tikhonov is None else tikhonov @ w)
    )
    weights = np.ones(len(y)) if sample_weight is None else sample_weight
    return cp.Problem(cp.Minimize(weights @ L(scores) + alpha * size))


def conic_program(
    X,
    y,
    *,
    classify,
    loss,
    radius,
    norm=2,
    label_cost=np.inf,
    metric="separable",
    fit_intercept=True,
    feature_costs=None,
    sample_weight=None,
    fixed=None,
    for_scs=False,
    **loss_parameters,
):
    """Theorem 14(ii) for labels of +1 and -1, or Theorem 4(ii).

    For the squared loss the optimal value is the root of the worst case. With `fixed`, a pair of
    coefficients and intercept, it is that one model's worst case.
    """
    p = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight, dtype=float)
    p = p / p.sum()
    if fixed is None:
        w, b = cp.Variable(X.shape[1]), cp.Variable() if fit_intercept else 0.0
    else:
        w, b = cp.Constant(np.ravel(fixed[0])), float(np.ravel(fixed[1])[0])
    if feature_costs is None:
        priced = w
    elif np.ndim(feature_costs) == 1:
        priced = cp.multiply(1 / np.asarray(feature_costs), w)
    else:
        priced = np.linalg.inv(feature_costs).T @ w
    q = DUAL_NORM[norm]
    size = cp.norm(priced, q)
    if for_scs and q == np.inf:  # CVXPY hands SCS no model in which it sees no constraint coming
        size = cp.max(cp.abs(priced))

    if classify:
        L, lip = loss_and_modulus(loss)
        margins = cp.multiply(y, X @ w + b)
        if label_cost == np.inf:
            return cp.Problem(cp.Minimize(p @ L(margins) + radius * lip * size))
        price, s = cp.Variable(), cp.Variable(len(y))
        constraints = [L(margins) <= s, L(-margins) - label_cost * price <= s, lip * size <= price]
        return cp.Problem(cp.Minimize(radius * price + p @ s), constraints)

    if label_cost < np.inf and metric == "joint":
        size = cp.norm(cp.hstack([priced, np.array([1 / label_cost])]), q)
    elif label_cost < np.inf:
        size = cp.maximum(size, 1 / label_cost)
    residuals = X @ w + b - y
    if loss == "squared":
        return cp.Problem(cp.Minimize(cp.norm(cp.multiply(np.sqrt(p), residuals)) + radius * size))
    L, lip = loss_and_modulus(loss, **loss_parameters)
    return cp.Problem(cp.Minimize(p @ L(residuals) + radius * lip * size))


def _support_function(sets, directions):
    """For each row, the support function of the sets at some direction, and that direction."""
    rows, size = directions.shape
    total, split = 0, 0
    for one in sets:
        kind = type(one).__name__
        if kind == "Box":
            for sign, bound in ((-1, one.lower), (1, one.upper)):
                bounds = np.broadcast_to(np.asarray(bound, dtype=float), size)
                finite = np.isfinite(bounds)
                if finite.any():
                    tolls = cp.Variable((rows, finite.sum()), nonneg=True)
                    total += sign * tolls @ bounds[finite]
                    split += sign * tolls @ scipy.sparse.eye(size, format="csr")[finite]
        elif kind == "Polyhedron":
            tolls = cp.Variable((rows, len(one.b)), nonneg=True)
            total, split = total + tolls @ np.asarray(one.b), split + tolls @ np.asarray(one.A)
        else:
            tolls = cp.Variable((rows, size if kind == "Ball" else len(one.shape)))
            part = tolls if kind == "Ball" else tolls @ np.asarray(one.shape)
            radius, norm = (one.radius, DUAL_NORM[one.norm]) if kind == "Ball" else (1, 2)
            total += part @ np.broadcast_to(one.center, size) + radius * cp.norm(
                tolls, norm, axis=1
            )
            split += part
    return total, split


def affine_pieces(loss, *, epsilon=0.1, quantile=0.5, **_):
    if not isinstance(loss, str):
        return list(zip(loss.slopes, loss.offsets, strict=True))
    return {
        "hinge": [(-1, 1), (0, 0)],
        "absolute": [(-1, 0), (1, 0)],
        "epsilon_insensitive": [(-1, -epsilon), (0, 0), (1, -epsilon)],
        "pinball": [(-quantile, 0), (1 - quantile, 0)],
    }[loss]


def support_program(
    X,
    y,
    *,
    classify,
    loss,
    radius,
    support,
    norm=2,
    label_cost=np.inf,
    metric="separable",
    fit_intercept=True,
    feature_costs=None,
    sample_weight=None,
    fixed=None,
    **loss_parameters,
):
    """Theorem 14(i) for labels of +1 and -1, or Theorem 4(i); see `conic_program`."""
    rows, features = X.shape
    p = np.ones(rows) if sample_weight is None else np.asarray(sample_weight, dtype=float)
    if fixed is None:
        w, b = cp.Variable(features), cp.Variable() if fit_intercept else 0.0
    else:
        w, b = cp.Constant(np.ravel(fixed[0])), float(np.ravel(fixed[1])[0])
    points, signs = (X, y) if classify else (np.column_stack([X, y]), np.ones(rows))
    whole = w if classify else cp.hstack([w, np.array([-1.0])])
    costs = np.ones(features) if feature_costs is None else np.asarray(feature_costs, dtype=float)
    price, s = cp.Variable(nonneg=True), cp.Variable(rows)
    constraints = []
    flips = (0, 1) if classify and label_cost < np.inf else (0,)
    for flip, (slope, offset) in itertools.product(flips, affine_pieces(loss, **loss_parameters)):
        if slope == 0:
            constraints.append(offset <= s)
            continue
        slopes = (1 - 2 * flip) * slope * signs
        directions = cp.outer(slopes, whole)
        largest, paid = _support_function(
            support if isinstance(support, list) else [support], directions
        )
        u = directions - paid
        value = largest + cp.sum(cp.multiply(u, points), axis=1) + slopes * b + offset
        constraints.append(value - (label_cost * price if flip else 0) <= s)
        if costs.ndim == 2:
            priced = u[:, :features] @ np.linalg.inv(costs)
        else:
            priced = u[:, :features] @ scipy.sparse.diags(1 / np.where(costs > 0, costs, np.inf))
            constraints += [u[:, j] == 0 for j in np.flatnonzero(costs == 0)]
        if not classify and label_cost < np.inf:
            if metric == "joint":
                priced = cp.hstack([priced, u[:, features:] / label_cost])
            else:
                constraints.append(cp.abs(u[:, features]) <= label_cost * price)
        if norm == 1:
            constraints += [priced <= price, -priced <= price]
        else:
            constraints.append(cp.norm(priced, DUAL_NORM[norm], axis=1) <= price)
    return cp.Problem(cp.Minimize(radius * price + p @ s / p.sum()), constraints)
