"""What the experiments share: their options, trials on all cores, and where results go."""

import argparse
import sys
import time
import warnings
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from matplotlib.figure import Figure
from sklearn.base import clone

from wasserfit import ConstantModelWarning

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
from pages import Table, write

__all__ = [
    "Table",
    "best_with_exact_labels",
    "main",
    "mean_and_error",
    "new_figure",
    "run_trials",
    "with_exact_labels",
]


def main(run, name, *, trials, sources=("data",), add_options=None):
    """`run` takes the options, and returns Markdown and a figure or None."""
    parser = argparse.ArgumentParser(description=sys.modules[run.__module__].__doc__)
    parser.add_argument("--data", type=Path, metavar="DIR", help="the folder of the data sets")
    parser.add_argument("--trials", type=_positive, help=f"default {trials}")
    parser.add_argument("--quick", action="store_true", help="small grids, and two trials")
    parser.add_argument("--jobs", type=int, default=-1, help="processes; default one a core")
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("build/experiments"),
        metavar="DIR",
        help="figures go into DIR/images, and tables into DIR/experiments.md if it exists",
    )
    if add_options:
        add_options(parser)
    options = parser.parse_args()
    if sources and not any(getattr(options, source) for source in sources):
        parser.error("give the folder of the data sets as --data DIR")
    options.trials = options.trials or min(trials, 2 if options.quick else trials)
    warnings.simplefilter("ignore", ConstantModelWarning)
    start = time.perf_counter()
    try:
        text, figure = run(options)
    except FileNotFoundError as error:
        parser.error(str(error))
    minutes = (time.perf_counter() - start) / 60
    footer = f"{options.trials} trial{'s' * (options.trials > 1)}, in {minutes:.1f} minutes."
    print(footer)
    if figure:
        (options.out / "images").mkdir(parents=True, exist_ok=True)
        figure.savefig(image := options.out / "images" / f"{name}.png", dpi=90)
        print(f"Wrote {image}")
    if (page := options.out / "experiments.md").exists():
        write(page, name, f"{text}\n\n{footer}")


def _positive(text):
    if not text.isdigit() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1 on, not {text!r}")
    return int(text)


def _one_trial(trial, seed, arguments):
    with warnings.catch_warnings():
        # The paper's grids reach radii at which the model is constant.
        warnings.simplefilter("ignore", ConstantModelWarning)
        return trial(np.random.default_rng(seed), *arguments)


def run_trials(options, trial, *arguments):
    """Stack `trial(rng, *arguments)` over the trials. Each has its own seed."""
    tasks = (delayed(_one_trial)(trial, seed, arguments) for seed in range(options.trials))
    return np.array(Parallel(options.jobs)(tasks))


def mean_and_error(values):
    """Over the first axis: the mean and its standard error."""
    count = len(values)
    return values.mean(axis=0), values.std(axis=0) / np.sqrt(max(count - 1, 1))


def new_figure(rows, columns, width, height, **keywords):
    figure = Figure((width, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **keywords)


def best_with_exact_labels(settings, scores):
    """The paper's RSVM: the best setting with an infinite label cost."""
    exact = [np.isinf(setting["label_cost"]) for setting in settings]
    return settings[np.argmax(np.where(exact, scores, -np.inf))]


def with_exact_labels(search, model):
    """The model at that setting of a fitted search."""
    results = search.cv_results_
    return clone(model).set_params(
        **best_with_exact_labels(results["params"], results["mean_test_score"])
    )
