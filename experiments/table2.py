"""Table 2: the test AUC of linear SVMs on ten UCI sets, in three norms."""

import numpy as np
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler

from data_sets import UCI, binary, split_rows
from harness import Table, best_with_exact_labels, main, run_trials
from printed import TABLE_2, beside_printed, worst_difference
from wasserfit import WassersteinClassifier, WassersteinClassifierCV

RADII = (1e-4, 5e-4, 1e-3, 1e-2, 5e-2, 1e-1)
LABEL_COSTS = (0.1, 0.2, 0.3, 0.4, 0.5, 1, np.inf)
NORMS = (np.inf, 2, 1)


def search(X, y, norm, quick):
    """Return the grid's settings, and their mean AUC.

    Without an intercept the centring matters, and `standardize` does not centre. So each fold is
    scaled here.
    """
    model = WassersteinClassifierCV(
        "hinge",
        radii=RADII[3:] if quick else RADII,
        label_costs=LABEL_COSTS[4:] if quick else LABEL_COSTS,
        scoring="auc",
        norm=norm,
        fit_intercept=False,
    )
    scores = []
    for fold in StratifiedKFold(5).split(X, y):
        model.set_params(cv=[fold]).fit(StandardScaler().fit(X[fold[0]]).transform(X), y)
        scores.append(model.cv_results_["mean_test_score"])
    return model.cv_results_["params"], np.mean(scores, axis=0)


def trial(rng, X, y, fixed_rows, quick):
    training, test = split_rows(rng, len(y), fixed_rows, 0.75)
    X = StandardScaler().fit(X[training]).transform(X)
    chosen = [{"radius": 0}]
    for norm in NORMS:
        settings, scores = search(X[training], y[training], norm, quick)
        best = best_with_exact_labels(settings, scores), settings[np.argmax(scores)]
        chosen += [{**setting, "norm": norm} for setting in best]
    models = (
        WassersteinClassifier("hinge", fit_intercept=False, **setting).fit(X[training], y[training])
        for setting in chosen
    )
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
