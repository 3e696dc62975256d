"""`wasserfit fit` with only `--target`, against a hand-built scikit-learn pipeline."""

import gzip
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegressionCV, RidgeCV
from sklearn.metrics import accuracy_score, r2_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from measure import best_time, isolated, milliseconds, summarise, times
from pages import Table

# The target, what a person would drop, and how pandas must read the file.
HEADERLESS = {"header": None, "skipinitialspace": True, "na_values": "?"}
CLASSIFICATION = {
    "titanic": ("Survived", ["PassengerId", "Name", "Ticket", "Cabin"], {}),
    "telco_churn": ("Churn", ["customerID"], {"na_values": " "}),
    "german_credit": ("default", [], {}),
    "bank_additional": ("y", [], {"sep": ";"}),
    "penguins": ("species", ["rownames"], {}),
    "adult": (14, [], HEADERLESS),
    "letter": ("letter", [], {}),
}
REGRESSION = {
    "california_housing": ("median_house_value", [], {}),
    "abalone": (8, [], HEADERLESS),
    "winequality_red": ("quality", [], {"sep": ";"}),
}
TABLES = CLASSIFICATION | REGRESSION


def write_split(folder, name, train, test):
    """Hold out a random quarter of the lines, unless there is a test file."""

    def lines_of(stem):
        return (
            gzip.decompress((folder / f"{stem}.csv.gz").read_bytes()).decode().strip().splitlines()
        )

    lines = lines_of(name)
    header = [] if TABLES[name][2] is HEADERLESS else [lines.pop(0)]
    if name == "adult":
        parts = lines, lines_of("adult_test")
    else:
        held_out = np.random.default_rng(0).random(len(lines)) < 0.25
        parts = np.array(lines)[~held_out], np.array(lines)[held_out]
    for path, part in zip((train, test), parts, strict=True):
        path.write_text("\n".join([*header, *part, ""]))


def read(name, path):
    target, dropped, how = TABLES[name]
    frame = pd.read_csv(path, **how)
    y = frame[target].str.rstrip(".") if name == "adult" else frame[target]
    return frame.drop(columns=[target, *dropped]).rename(columns=str), y


def fit_pipeline(name, path):
    X, y = read(name, path)
    numeric = list(X.select_dtypes("number"))
    columns = ColumnTransformer(
        [
            ("numbers", make_pipeline(SimpleImputer(), StandardScaler()), numeric),
            ("categories", OneHotEncoder(handle_unknown="ignore"), list(X.drop(columns=numeric))),
        ]
    )
    model = LogisticRegressionCV(scoring="neg_log_loss", max_iter=1000)
    if name in REGRESSION:
        model = RidgeCV(np.logspace(-3, 3, 10))
    elif y.nunique() > 2:
        model = OneVsRestClassifier(model)
    return make_pipeline(columns, model).fit(X, y)


def peer(name, train, test):
    yield None
    fitted = []
    seconds = best_time(lambda: fitted.append(fit_pipeline(name, train)))
    X, y = read(name, test)
    score = r2_score if name in REGRESSION else accuracy_score
    yield score(y, fitted[0].predict(X)), seconds


def command(name, train, test):
    def call(*arguments):
        return subprocess.run(
            ["wasserfit", *map(str, arguments)], check=True, capture_output=True
        ).stdout

    target, model = TABLES[name][0], train.with_suffix(".json")
    target = target + 1 if isinstance(target, int) else target
    seconds = best_time(lambda: call("fit", train, "--target", target, "-o", model))
    call("predict", model, test)
    return json.loads(call("evaluate", model, test, "--json"))[
        "r2" if name in REGRESSION else "accuracy"
    ], seconds


def run(folder):
    table = Table("data", "score", "peer's score", "ms", "peer, ms", "ratio")
    differences, ratios = [], []
    for name in TABLES:
        with tempfile.TemporaryDirectory() as scratch:
            train, test = Path(scratch, "train.csv"), Path(scratch, "test.csv")
            write_split(folder, name, train, test)
            score, ours = command(name, train, test)
            their_score, theirs = isolated(peer, name, train, test, limit=120)
        differences.append(100 * (score - their_score))
        ratios.append(theirs / ours)
        table.add(
            name,
            f"{100 * score:.1f}",
            f"{100 * their_score:.1f}",
            milliseconds(ours),
            milliseconds(theirs),
            times(ratios[-1]),
        )
    return table.under(
        f"The score differs from the peer's by {min(differences):+.1f} to "
        f"{max(differences):+.1f} points.\nFaster by {summarise(ratios)}"
    )
