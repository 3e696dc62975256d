"""Table 1: kernel SVMs on MNIST pairs, with every parameter chosen by cross-validation."""

import numpy as np

from data_sets import MNIST_PAIRS, mnist, split_images
from harness import Table, main, run_trials, with_exact_labels
from printed import TABLE_1, beside_printed, worst_difference
from wasserfit import WassersteinClassifier, WassersteinClassifierCV, kernels

RADII = (1e-3, 5e-3, 1e-2, 5e-2, 1e-1)
LABEL_COSTS = (0.05, 0.1, 0.25, 0.5, np.inf)
GAMMAS = (1 / 100, 1 / 64, 1 / 36, 1 / 25)
FAMILIES = {
    "polynomial": [kernels.Polynomial(1 / 100, degree) for degree in (2, 3, 4, 5)],
    "Laplacian": [kernels.Laplacian(gamma) for gamma in GAMMAS],
    "Gaussian": [kernels.Gaussian(gamma) for gamma in GAMMAS],
}


def trial(rng, X, y, quick):
    X, y, X_test, y_test = split_images(rng, X, y, 100 if quick else 500)
    accuracies = []
    for family in FAMILIES.values():
        robust = WassersteinClassifierCV(
            "hinge",
            radii=RADII,
            label_costs=LABEL_COSTS,
            kernels=family[:1] if quick else family,
            cv=5,
            fit_intercept=False,
        ).fit(X, y)
        plain = with_exact_labels(robust, WassersteinClassifier("hinge", fit_intercept=False))
        accuracies += [plain.fit(X, y).score(X_test, y_test), robust.score(X_test, y_test)]
    return 100 * np.array(accuracies)


def run(options):
    table = Table("digits", *(f"{name} {kind}" for name in FAMILIES for kind in ("RSVM", "DRSVM")))
    means = {}
    for pair in MNIST_PAIRS:
        name = "{} and {}".format(*pair)
        results = run_trials(options, trial, *mnist(options.data, pair), options.quick)
        means[name] = results.mean(axis=0)
        table.add(name, *beside_printed(results, TABLE_1[name]))
    return table.under(worst_difference(means, TABLE_1)), None


if __name__ == "__main__":
    main(run, "table1", trials=100)
