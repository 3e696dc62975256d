"""Figure 1: the test accuracy of the linear robust SVM on MNIST pairs, by radius and label cost."""

import numpy as np

from data_sets import MNIST_PAIRS, mnist, split_images
from harness import Table, main, new_figure, run_trials
from wasserfit import WassersteinClassifier

LABEL_COSTS = (0.1, 0.25, 0.5, 0.75, np.inf)
RADII = np.geomspace(1e-4, 1e-1, 13)


def trial(rng, X, y, rows, radii):
    X, y, X_test, y_test = split_images(rng, X, y, rows)
    model = WassersteinClassifier("hinge", norm=np.inf, fit_intercept=False)
    settings = [{"radius": 0, "label_cost": np.inf}]
    settings += [{"radius": r, "label_cost": cost} for cost in LABEL_COSTS for r in radii]
    coefficients = np.array([model.set_params(**each).fit(X, y).coef_[0] for each in settings])
    return 100 * ((coefficients @ X_test.T > 0) == (y_test == y.max())).mean(axis=1)


def run(options):
    rows, radii = (100, np.geomspace(1e-3, 1e-1, 3)) if options.quick else (500, RADII)
    figure, axes = new_figure(1, 3, 11, 3.4)
    table = Table("digits", "radius 0", *(f"κ = {cost:g}" for cost in LABEL_COSTS))
    for pair, ax in zip(MNIST_PAIRS, axes, strict=True):
        means = run_trials(options, trial, *mnist(options.data, pair), rows, radii).mean(axis=0)
        curves = means[1:].reshape(len(LABEL_COSTS), -1)
        for cost, curve in zip(LABEL_COSTS, curves, strict=True):
            ax.plot(radii, np.where(2 * radii < cost, curve, np.nan), label=f"κ = {cost:g}")
        name = "{} and {}".format(*pair)
        ax.set(xscale="log", xlabel="radius", title=name, ylim=(means.max() - 3, means.max() + 0.2))
        best = (f"{curve.max():.2f} at {radii[curve.argmax()]:.2g}" for curve in curves)
        table.add(name, f"{means[0]:.2f}", *best)
    axes[0].set_ylabel("test accuracy, %")
    axes[0].legend()
    return table.under("The best mean accuracy of each curve, and its radius:"), figure


if __name__ == "__main__":
    main(run, "figure1", trials=100)
