"""Pictures of audits and searches. They need Matplotlib: ``pip install wasserfit[plot]``.

Each function draws into ``ax``, or a new figure, and returns the axes. `wasserfit.audit` lists the
keywords that describe the adversary.
"""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone, is_classifier

from wasserfit import audit
from wasserfit._base import ConstantModelWarning
from wasserfit._basis import rows_from_core
from wasserfit._parameters import doubles
from wasserfit.audit._pipelines import unwrap
from wasserfit.audit._subject import Subject

__all__ = ["bounds", "coefficient_path", "cv_surface", "feature_shares", "worst_case_rows"]

_MOST_NAMED = 10


def _axes(ax: Any) -> Any:
    if ax is not None:
        return ax
    try:
        from matplotlib import pyplot
    except ImportError:
        raise ImportError("wasserfit.plot needs Matplotlib: pip install matplotlib") from None
    return pyplot.subplots(layout="constrained")[1]


def _text(name: Any) -> str:
    """Keep Matplotlib from reading a name as a formula, or as one to hide."""
    return "\N{ZERO WIDTH SPACE}" * str(name).startswith("_") + str(name).replace("$", r"\$")


def bounds(
    model: Any,
    X: Any,
    y: Any,
    radius: ArrayLike | None = None,
    *,
    distance: float | None = None,
    ax: Any = None,
    **adversary: Any,
) -> Any:
    """Draw the best and worst share of errors, or mean absolute error, against the radius.

    ``radius`` is the radii, or the largest one; by default they follow the model. ``distance``
    marks an observed shift.
    """
    subject = Subject(model, X, y, **adversary)
    if radius is None:
        radius = max(subject.audit.telling_radius(), 1.2 * (distance or 0))
    radii = doubles(radius)
    radii = np.sort(radii.ravel()) if radii.ndim else np.linspace(0, radii, 200)
    lower, upper = subject.audit.bounds(radii).reshape(-1, 2).T
    ax = _axes(ax)
    ax.fill_between(radii, lower, upper, alpha=0.12)
    ax.plot(radii, upper, color="C3", label="worst case")
    ax.plot(radii, lower, color="C0", label="best case")
    if distance is not None:
        ax.axvline(distance, color="black", linestyle="--", label="observed shift")
    ax.set(
        xlabel="radius", ylabel="share of errors" if subject.classifies else "mean absolute error"
    )
    ax.legend()
    return ax


def feature_shares(model: Any, X: Any, y: Any, *, ax: Any = None, **adversary: Any) -> Any:
    """Draw the features that the adversary goes for."""
    shares = list(audit.feature_shares(model, X, y, **adversary).items())[:_MOST_NAMED][::-1]
    ax = _axes(ax)
    ax.barh([_text(name) for name, _ in shares], [share for _, share in shares])
    ax.set_xlabel("share of the harm")
    return ax


def worst_case_rows(
    model: Any,
    X: Any,
    y: Any,
    radius: float,
    *,
    features: tuple[int, int] | None = None,
    ax: Any = None,
    **adversary: Any,
) -> Any:
    """Draw the rows as the model sees them, with an arrow for each move and a ring for each flip.

    ``features`` numbers the two columns to show. By default they are the two that move most, or for
    a regressor that one and the target.
    """
    subject = Subject(model, X, y, **adversary)
    before, after = (subject.audit.worst_case_distribution(each) for each in (0, radius))
    names = [*(subject.names or (f"x{j}" for j in range(before.features.columns))), "target"]
    start, end = (
        np.column_stack([doubles(rows_from_core(found.features)), found.targets])
        for found in (before, after)
    )
    origins = start[np.searchsorted(before.origins, after.origins)]
    if features is None:
        order = np.argsort(-subject.audit.feature_shares(), kind="stable")
        features = order[0], order[1] if subject.classifies and len(order) > 1 else -1
    shown = list(features)
    ax = _axes(ax)
    for value in np.unique(before.targets) if subject.classifies else [None]:
        rows = start if value is None else start[before.targets == value]
        name = (
            "rows"
            if value is None
            else value
            if subject.classes is None
            else subject.classes[int(value)]
        )
        ax.scatter(*rows[:, shown].T, s=12, alpha=0.6, label=_text(name))
    moved = after.moves > 0
    if moved.any():
        # A sliver of mass may move absurdly far, so only near moves widen the view.
        steps = (end - origins)[moved][:, shown]
        near = (np.abs(steps) <= 2 * np.ptp(start[:, shown], axis=0)).all(axis=1)
        ax.quiver(
            *origins[moved][:, shown].T,
            *steps.T,
            angles="xy",
            scale_units="xy",
            scale=1,
            width=0.003,
            alpha=0.6,
        )
        ax.scatter(
            *end[moved][near][:, shown].T,
            s=10,
            marker="x",
            color="black",
            linewidths=0.7,
            label="moved",
        )
    flipped = subject.classifies & (end[:, -1] != origins[:, -1])
    if flipped.any():
        ax.scatter(
            *origins[flipped][:, shown].T, s=70, facecolors="none", edgecolors="C3", label="flipped"
        )
    ax.set(xlabel=_text(names[shown[0]]), ylabel=_text(names[shown[1]]))
    ax.legend()
    return ax


def cv_surface(model: Any, *, ax: Any = None) -> Any:
    """Draw a cross-validated model's scores, with a line for each label cost and kernel."""
    search = unwrap(model)[1]
    if not hasattr(search, "cv_results_"):
        raise ValueError(f"cv_surface takes one of wasserfit's fitted ...CV models, not {search!r}")
    results = search.cv_results_
    along = "alpha" if "param_alpha" in results else "radius"
    lines = [
        ", ".join(
            f"{key} {f'{value:.3g}' if key == 'label_cost' else value}"
            for key, value in each.items()
            if key != along
        )
        for each in results["params"]
    ]
    values, means = results[f"param_{along}"], results["mean_test_score"]
    ax = _axes(ax)
    for line in dict.fromkeys(lines):
        own = np.array(lines) == line
        ax.plot(values[own], means[own], marker=".", label=line.replace("label_cost", "label cost"))
    ax.plot(values[search.best_index_], search.best_score_, "k*", markersize=12, label="chosen")
    ax.set(xscale="log", xlabel=along, ylabel="mean score (larger is better)")
    ax.legend()
    return ax


def coefficient_path(
    model: Any, X: Any, y: Any, values: ArrayLike | None = None, *, ax: Any = None
) -> Any:
    """Fit a linear model of one output at each radius or alpha, and draw its coefficients.

    ``values`` defaults to a range around the model's own. With ``standardize``, the coefficients
    are per standard deviation.
    """
    parameters = model.get_params()
    along = "alpha" if "alpha" in parameters else "radius"
    if (
        along not in parameters
        or "warm_start" not in parameters
        or parameters.get("kernel", 1) is not None
    ):
        raise ValueError(
            f"coefficient_path takes a linear wasserfit model that is not a ...CV, not {model!r}"
        )
    walker = clone(model).set_params(warm_start=True)
    if values is None:
        own = parameters["alpha"] if along == "alpha" else walker.fit(X, y).radius_
        values = (own or 1) * np.geomspace(0.03, 1000 if along == "alpha" else 30, 40)
    steps = np.sort(doubles(values).ravel())
    path = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConstantModelWarning)
        for value in steps:
            walker.set_params(**{along: value}).fit(X, y)
            if is_classifier(walker) and len(walker.coef_) > 1:
                raise ValueError("coefficient_path takes two classes; pass y == one_class")
            path.append(np.ravel(walker.coef_) * (1 if walker.scale_ is None else walker.scale_))
    coefficients = np.transpose(path)
    names = getattr(walker, "feature_names_in_", [f"x{j}" for j in range(len(coefficients))])
    ax = _axes(ax)
    for rank, j in enumerate(np.argsort(-np.abs(coefficients).max(axis=1))[:200]):
        style: dict[str, Any] = (
            {"label": _text(names[j])} if rank < _MOST_NAMED else {"color": "0.8", "zorder": 1}
        )
        ax.plot(steps, coefficients[j], **style)
    ax.set(xscale="log", xlabel=along, ylabel="coefficient")
    ax.legend(fontsize="small")
    return ax
