"""Table 3: the mean average precision of multi-label classifiers on fixed features."""

import warnings
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import average_precision_score
from sklearn.preprocessing import normalize

import fashion
from data_sets import multi_label, split_rows
from harness import Table, main, mean_and_error, run_trials, with_exact_labels
from printed import TABLE_3
from wasserfit import NetworkClassifier, WassersteinClassifier, WassersteinClassifierCV

SETS = ("scene", "yeast", "emotions")
RADII = [b * 10.0**e for e in (-4, -3, -2) for b in (1, 2, 5)]
LABEL_COSTS = (0.1, 0.2, 0.5, 1, np.inf)
PENALTIES = ("lasso", "tikhonov", "macs", "spectral", "mars")
ALPHAS = np.geomspace(1e-6, 1e-1, 11)


def one_svm_a_label(X, Y, fold, quick):
    """Scenario 1: the RSVMs and the DRSVMs."""
    pairs = []
    for y in Y.T:
        robust = WassersteinClassifierCV(
            "hinge",
            radii=RADII[::4] if quick else RADII,
            label_costs=LABEL_COSTS[3:] if quick else LABEL_COSTS,
            cv=[fold],
            scoring="average_precision",
        ).fit(X, y)
        pairs.append((with_exact_labels(robust, WassersteinClassifier("hinge")).fit(X, y), robust))
    return zip(*pairs, strict=True)


def last_layer(rng, X, Y, fold, penalty, quick):
    """Scenario 2: one layer for all labels."""
    training, validation = fold
    model = NetworkClassifier(
        hidden_layer_sizes=(),
        penalty=penalty,
        max_iter=100,
        momentum=0.9,
        random_state=rng.integers(1 << 30),
    )

    def score(alpha):
        model.set_params(alpha=alpha).fit(X[training], Y[training])
        return average_precision_score(Y[validation], model.decision_function(X[validation]))

    return model.set_params(alpha=max(ALPHAS[::5] if quick else ALPHAS, key=score)).fit(X, Y)


def trial(rng, X, Y, fixed_rows, quick):
    known, test = split_rows(rng, len(Y), fixed_rows, 0.5)
    # Average precision needs a label to be both present and absent, in each part.
    fold = np.array_split(np.arange(len(known)), 2)
    parts = [known[fold[0]], known[fold[1]], test]
    Y = Y[:, np.all([np.ptp(Y[part], axis=0) > 0 for part in parts], axis=0)]
    data = X[known], Y[known], fold
    scores = [
        np.column_stack([model.decision_function(X[test]) for model in models])
        for models in one_svm_a_label(*data, quick)
    ]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the paper fixes the epochs
        scores += [last_layer(rng, *data, p, quick).decision_function(X[test]) for p in PENALTIES]
    return [100 * average_precision_score(Y[test], each) for each in scores]


def problems(options):
    if options.data:
        for name in SETS:
            yield name, multi_label([options.data / f"{name}{p}.libsvm.gz" for p in ("", "_test")])
    if options.files:
        yield options.files[0].name.partition(".")[0], multi_label(options.files)
    if options.fashion:
        X, Y = fashion.features_and_labels(options.fashion, 400 if options.quick else None)
        yield "Fashion-MNIST", (X, Y, len(Y))


def run(options):
    table = Table("data", "RSVM", "DRSVM", *PENALTIES)
    table.add("PASCAL VOC, printed", *(f"{value:.1f}" for value in TABLE_3))
    for name, (X, Y, fixed_rows) in problems(options):
        results = run_trials(options, trial, normalize(X), Y, fixed_rows, options.quick)
        cells = zip(*mean_and_error(results), strict=True)
        table.add(name, *(f"{mean:.1f} ± {error:.1f}" for mean, error in cells))
    return table.under("Mean average precision in percent, with its standard error:"), None


def add_options(parser):
    parser.add_argument(
        "--files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="your own multi-label LIBSVM file, and any test files",
    )
    parser.add_argument("--fashion", type=Path, metavar="DIR", help="Fashion-MNIST's folder")


if __name__ == "__main__":
    main(run, "table3", trials=4, sources=("data", "files", "fashion"), add_options=add_options)
