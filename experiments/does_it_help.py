"""Robust against classical models, both with their default cross-validation on the same folds."""

import numpy as np
from sklearn.metrics import log_loss, roc_auc_score, root_mean_squared_error
from sklearn.model_selection import train_test_split

from data_sets import UCI, binary, wine
from harness import Table, main, mean_and_error, new_figure, run_trials
from wasserfit import (
    RegularizedClassifierCV,
    RegularizedRegressorCV,
    WassersteinClassifierCV,
    WassersteinRegressorCV,
)

# Training rows, the share of their labels flipped, and noise and drift in standard deviations.
CONDITIONS = {
    "clean": {},
    **{f"{rows} rows": {"rows": rows} for rows in (50, 100, 200)},
    **{f"{share:.0%} flipped": {"flipped": share} for share in (0.1, 0.2, 0.3)},
    "noisy test features": {"noise": 0.5},
    "shifted test features": {"drift": 0.5},
}
MEASURES = ("logistic: accuracy", "AUC", "log loss", "hinge: accuracy", "AUC")


def measure(classifier, X, y, X_test, y_test):
    """In hundredths, and larger when better."""
    results = []
    for loss in ("logistic", "hinge"):
        model = classifier(loss, standardize=True).fit(X, y)
        results += [
            model.score(X_test, y_test),
            roc_auc_score(y_test, model.decision_function(X_test)),
        ]
        if loss == "logistic":
            results.append(-log_loss(y_test, model.predict_proba(X_test)))
    return 100 * np.array(results)


def compare(*data):
    return [measure(kind, *data) for kind in (RegularizedClassifierCV, WassersteinClassifierCV)]


def spoil(rng, X, y, rows=np.inf, flipped=0, noise=0, drift=0):
    X, X_test, y, y_test = train_test_split(
        X, y, train_size=min(rows, 3 * len(y) // 4), stratify=y, random_state=rng.integers(1 << 30)
    )
    y = np.where(rng.random(len(y)) < flipped, -y, y)
    moves = noise * rng.standard_normal(X_test.shape) + drift * rng.standard_normal(X.shape[1])
    return X, y, X_test + moves * X.std(axis=0), y_test


def spoilt_trial(rng, sets, condition):
    return np.mean([compare(*spoil(rng, X, y, **condition)) for X, y in sets], axis=0)


def wine_trial(rng, red, white):
    """From a sample of red wines to all white ones: good against poor, and the quality itself."""
    rows = rng.choice(len(red[1]), 3 * len(red[1]) // 4, replace=False)
    X, y = red[0][rows], red[1][rows]
    errors = [
        root_mean_squared_error(white[1], kind(standardize=True).fit(X, y).predict(white[0]))
        for kind in (RegularizedRegressorCV, WassersteinRegressorCV)
    ]
    return np.column_stack([compare(X, y >= 6, white[0], white[1] >= 6), errors])


def add_row(table, name, results):
    """Return the paired gains and their standard errors."""
    gains, errors = mean_and_error(results[:, 1] - results[:, 0])
    cells = []
    for level, gain, error in zip(results[:, 0].mean(axis=0), gains, errors, strict=True):
        change = f"{gain:+.2f} ± {error:.2f}"
        cells.append(f"{abs(level):.1f}, " + (f"**{change}**" if abs(gain) > 2 * error else change))
    table.add(name, *cells)
    return gains, errors


def run(options):
    sets = [binary(options.data, name)[:2] for name in (UCI[:1] if options.quick else UCI)]
    table = Table("condition", *MEASURES)
    found = {
        name: add_row(table, name, run_trials(options, spoilt_trial, sets, condition))
        for name, condition in CONDITIONS.items()
    }
    wines = run_trials(options, wine_trial, wine(options.data, "red"), wine(options.data, "white"))
    add_row(table, "red to white wine", wines[..., :-1])
    classical, robust = wines[..., -1].T

    figure, axes = new_figure(1, 2, 10, 3.6, sharey=True, sharex=True)
    gains, errors = np.transpose(list(found.values()), (1, 2, 0))
    for ax, loss, first in zip(axes, ("logistic", "hinge"), (0, 3), strict=True):
        for k, name in enumerate(("accuracy", "AUC")):
            places = np.arange(len(found)) + 0.2 * k - 0.1
            ax.errorbar(gains[first + k], places, xerr=2 * errors[first + k], fmt="o", label=name)
        ax.axvline(0, color="black", linewidth=0.7)
        ax.set(title=loss, xlabel="robust less classical, points, with two standard errors")
    axes[0].set_yticks(range(len(found)), found)
    axes[0].invert_yaxis()
    axes[0].legend()
    summary = (
        f"From red to white wine, least squares has an RMSE of {classical.mean():.3f}, and the "
        "robust model's differs by {:+.4f} ± {:.4f}.".format(*mean_and_error(robust - classical))
    )
    return table.under(summary), figure


if __name__ == "__main__":
    main(run, "does_it_help", trials=50)
