"""Table 2: the test AUC of linear SVMs on ten UCI sets, in three norms."""

import numpy as np
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler

from data_sets import UCI, binary
from harness import Table, main, run_trials, with_exact_labels
from printed import TABLE_2, beside_printed, worst_difference
from wasserfit import WassersteinClassifier, WassersteinClassifierCV

RADII = (1e-4, 5e-4, 1e-3, 1e-2, 5e-2, 1e-1)
LABEL_COSTS = (0.1, 0.2, 0.3, 0.4, 0.5, 1, np.inf)
NORMS = (np.inf, 2, 1)


def trial(rng, X, y, fixed_rows, quick):
    if fixed_rows < len(y):
        training, test = rng.permutation(fixed_rows), np.arange(fixed_rows, len(y))
    else:
        training, test = np.split(rng.permutation(len(y)), [3 * len(y) // 4])
    # Without an intercept the centring matters, and `standardize` does not centre.
    X = StandardScaler().fit(X[training]).transform(X)
    data = X[training], y[training]
    models = [WassersteinClassifier("hinge", radius=0, fit_intercept=False).fit(*data)]
    for norm in NORMS:
        shared = {"norm": norm, "fit_intercept": False}
        robust = WassersteinClassifierCV(
            "hinge",
            radii=RADII[3:] if quick else RADII,
            label_costs=LABEL_COSTS[4:] if quick else LABEL_COSTS,
            cv=5,
            scoring="auc",
            **shared,
        ).fit(*data)
        plain = with_exact_labels(robust, WassersteinClassifier("hinge", **shared))
        models += [plain.fit(*data), robust]
    return [100 * roc_auc_score(y[test], model.decision_function(X[test])) for model in models]


def run(options):
    columns = (f"norm {norm:g} {kind}" for norm in NORMS for kind in ("RSVM", "DRSVM"))
    table = Table("data", "SVM", *columns)
    means = {}
    for name in options.sets:
        results = run_trials(options, trial, *binary(options.data, name), options.quick)
        means[name] = results.mean(axis=0)
        table.add(name, *beside_printed(results, TABLE_2[name]))
    overall = np.mean([(means[name], TABLE_2[name]) for name in means], axis=0).T
    table.add("mean", *(f"{ours:.1f} ({printed:.1f})" for ours, printed in overall))
    return table.under(worst_difference(means, TABLE_2)), None


def add_options(parser):
    parser.add_argument("--sets", nargs="+", choices=UCI, default=UCI, metavar="NAME")


if __name__ == "__main__":
    main(run, "table2", trials=100, add_options=add_options)
