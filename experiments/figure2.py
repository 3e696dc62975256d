"""Figure 2: on Breiman's threenorm problem, how the radius falls with the rows, and risk bounds."""

import numpy as np
from scipy.stats import norm

from harness import Table, main, new_figure, run_trials
from printed import FIGURE_2_INTERVAL
from wasserfit import WassersteinClassifier, WassersteinClassifierCV, audit

FEATURES = 20
# Three normal clouds of unit variance.
CENTRES = 2 / np.sqrt(FEATURES) * np.array([np.resize(v, FEATURES) for v in ([1], [-1], [1, -1])])
LABELS = np.array([-1, -1, 1])
# The clouds' shares: as the paper describes them, and as its printed interval suggests.
PROBLEMS = {"threenorm": (0.25, 0.25, 0.5), "one cloud a class": (0.5, 0, 0.5)}
SIZES = (*range(10, 100, 10), *range(100, 1001, 100))
RADII = np.array([b * 10.0**e for e in range(-5, 0) for b in range(1, 10)] + [1])
AUDITED_RADII = np.geomspace(1e-5, 1, 201)
CONFIDENCE = 0.95
MODEL = {"loss": "hinge", "norm": np.inf, "fit_intercept": False}


def draw(rng, shares, rows):
    """A sample with at least two rows of each class, which folds need."""
    while True:
        clouds = rng.choice(3, rows, p=shares)
        if abs(LABELS[clouds].sum()) <= rows - 4:
            return CENTRES[clouds] + rng.standard_normal((rows, FEATURES)), LABELS[clouds]


def true_risk_and_loss(model, shares):
    """A linear model's margin is normal within each cloud, so no test sample is needed."""
    means = LABELS * (CENTRES @ model.coef_[0])
    deviation = max(np.linalg.norm(model.coef_), 1e-12)
    shortfalls = (1 - means) / deviation
    losses = deviation * (shortfalls * norm.cdf(shortfalls) + norm.pdf(shortfalls))
    return shares @ norm.cdf(-means / deviation), shares @ losses


def radius_trial(rng, shares, rows, radii):
    """The cross-validated radius, the one of least risk, and whether each bounds the true loss."""
    X, y = draw(rng, shares, rows)
    risks, bounded = [], []
    for radius in radii:
        model = WassersteinClassifier(**MODEL, radius=radius).fit(X, y)
        risk, loss = true_risk_and_loss(model, shares)
        risks.append(risk)
        bounded.append(model.worst_case_loss_ >= loss - 1e-9)
    folds = min(5, *np.unique(y, return_counts=True)[1])
    search = WassersteinClassifierCV(**MODEL, radii=radii, label_costs=[np.inf], cv=folds)
    return [search.fit(X, y).radius_, radii[np.argmin(risks)], *bounded]


def interval_trial(rng, shares):
    X, y = draw(rng, shares, 100)
    model = WassersteinClassifier(**MODEL, radius=0.1).fit(X, y)
    risk = np.full_like(AUDITED_RADII, true_risk_and_loss(model, shares)[0])
    return [risk, *audit.risk_bounds(model, X, y, AUDITED_RADII)]


def first_that_holds(radii, rates):
    enough = rates >= CONFIDENCE
    return radii[enough.argmax()] if enough.any() else np.nan


def plot_radii(options, shares, ax):
    sizes, radii = (
        (np.array([20, 400]), RADII[27::2]) if options.quick else (np.array(SIZES), RADII)
    )
    rules = []
    for rows in sizes:
        means = run_trials(options, radius_trial, shares, rows, radii).mean(axis=0)
        rules.append([*means[:2], first_that_holds(radii, means[2:])])
    table = Table("radius", "at the fewest rows", "at the most", "fitted exponent", "printed")
    names = "cross-validated", "of least risk", "least that bounds the loss"
    for name, chosen in zip(names, np.transpose(rules), strict=True):
        known = ~np.isnan(chosen)
        exponent = np.polyfit(np.log(sizes[known]), np.log(chosen[known]), 1)[0]
        ends = (f"{chosen[known][k]:.2g} at {sizes[known][k]}" for k in (0, -1))
        table.add(name, *ends, f"{exponent:.2f}", "about -0.5")
        ax.loglog(sizes, chosen, marker=".", label=name)
    ax.loglog(sizes, 1 / np.sqrt(sizes), "k:", label="1 / √rows")
    ax.set(xlabel="training rows", ylabel="radius")
    ax.legend()
    return table


def plot_interval(options, shares, ax):
    risks, lower, upper = run_trials(options, interval_trial, shares).transpose(1, 0, 2)
    coverage = ((lower <= risks) & (risks <= upper)).mean(axis=0)
    for name, values in (("true risk", risks), ("upper bound", upper), ("lower bound", lower)):
        ax.semilogx(AUDITED_RADII, values.mean(axis=0), label=name)
    ax.semilogx(AUDITED_RADII, coverage, "k--", label="coverage")
    ax.set(xlabel="radius of the audit", ylabel="share")
    ax.legend()
    enough = np.searchsorted(AUDITED_RADII, first_that_holds(AUDITED_RADII, coverage))
    radius, *interval = FIGURE_2_INTERVAL
    return (
        f"on 100 rows the true risk is {risks.mean():.3f} on average. The interval covers it in "
        f"{coverage[enough]:.0%} of trials at radius {AUDITED_RADII[enough]:.2g}, where it is "
        f"[{lower[:, enough].mean():.3f}, {upper[:, enough].mean():.3f}] on average "
        f"(printed: {interval} at {radius})."
    )


def run(options):
    figure, axes = new_figure(2, 2, 10, 7)
    parts = []
    for (name, shares), (left, right) in zip(PROBLEMS.items(), axes, strict=True):
        left.set_title(name)
        summary = f"With {name}, {plot_interval(options, shares, right)}"
        parts.append(plot_radii(options, shares, left).under(summary))
    return "\n\n".join(parts), figure


if __name__ == "__main__":
    main(run, "figure2", trials=200, sources=())
