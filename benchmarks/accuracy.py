"""Test log loss with every default, beside scikit-learn's logistic regression."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedShuffleSplit

from datasets import load
from pages import Table
from wasserfit import WassersteinClassifier

NAMES = ("heart", "qsar", "reuters", "sms_spam_tfidf", "w8a")


def split_losses(X, y, train, test):
    ours = WassersteinClassifier().fit(X[train], y[train])
    scaled = WassersteinClassifier().fit(1000 * X[train], y[train])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        theirs = LogisticRegression().fit(X[train], y[train])
    changed = np.sum(ours.predict(X[test]) != scaled.predict(1000 * X[test]))
    return *(log_loss(y[test], model.predict_proba(X[test])) for model in (ours, theirs)), changed


def run(folder):
    table = Table(
        "data", "wasserfit", "LogisticRegression", "predictions changed by the factor 1,000"
    )
    means = []
    for name in NAMES:
        X, y = load(folder, name, raw=True)
        splits = StratifiedShuffleSplit(10, test_size=0.25, random_state=1).split(X, y)
        results = np.array([split_losses(X, y, *split) for split in splits])
        means.append(results.mean(axis=0))
        table.add(name, f"{means[-1][0]:.4f}", f"{means[-1][1]:.4f}", int(results[:, 2].sum()))
    ours, theirs, _ = np.mean(means, axis=0)
    return table.under(f"On average **{ours:.3f}** against {theirs:.3f}.")
