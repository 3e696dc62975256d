"""The default `WassersteinClassifierCV` against `LogisticRegressionCV` on the paper's UCI sets."""

import time
import warnings

import numpy as np
import scipy.sparse
from sklearn.linear_model import LogisticRegressionCV
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from datasets import load
from measure import milliseconds, summarise, times
from pages import Table
from wasserfit import WassersteinClassifierCV

NAMES = (
    "australian",
    "blood_transfusion",
    "climate_model",
    "cylinder",
    "heart",
    "ionosphere",
    "liver_disorders",
    "qsar",
    "splice",
    "thoracic_surgery",
)
SPLITS = 50


def auc_and_time(model, X, X_test, y, y_test):
    start = time.perf_counter()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        model.fit(X, y)
    seconds = time.perf_counter() - start
    return roc_auc_score(y_test, model.decision_function(X_test)), seconds


def compare(X, y, size):
    """Return an array of splits x (ours, theirs) x (AUC, seconds)."""
    ours = WassersteinClassifierCV(standardize=True)
    theirs = make_pipeline(StandardScaler(), LogisticRegressionCV(scoring="neg_log_loss"))
    splits = [
        train_test_split(X, y, train_size=size, stratify=y, random_state=seed)
        for seed in range(SPLITS)
    ]
    return np.stack(
        [[auc_and_time(model, *split) for split in splits] for model in (ours, theirs)], axis=1
    )


def run(folder):
    table = Table("data", "training rows", "AUC", "peer's AUC", "ms", "peer, ms", "ratio")
    lines, ratios = [], []
    for size, label in ((0.75, "75%"), (100, "100")):
        aucs = []
        for name in NAMES:
            X, y = load(folder, name, raw=True)
            results = compare(X.toarray() if scipy.sparse.issparse(X) else X, y, size)
            aucs.append(results[:, :, 0])
            ours, theirs = np.median(results[:, :, 1], axis=0)
            ratios.append(theirs / ours)
            table.add(
                name,
                label,
                *(f"{auc:.4f}" for auc in aucs[-1].mean(axis=0)),
                milliseconds(ours),
                milliseconds(theirs),
                times(ratios[-1]),
            )
        by_split = np.mean(aucs, axis=0)
        error = np.diff(by_split).std(ddof=1) / np.sqrt(SPLITS)
        lines.append(
            f"Mean AUC at {label} of the rows: **{by_split[:, 0].mean():.4f}** against "
            f"{by_split[:, 1].mean():.4f}; the difference has a standard error of {error:.4f}."
        )
    return table.under("\n".join([*lines, f"Faster by {summarise(ratios)}"]))
