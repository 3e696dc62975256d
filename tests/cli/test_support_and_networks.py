"""`--support` and `--hidden`."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import dump_svmlight_file, make_multilabel_classification
from sklearn.metrics import average_precision_score

import wasserfit
from wasserfit import NetworkClassifier, WassersteinClassifier
from wasserfit.support import Ball, Box, Ellipsoid, Polyhedron

RNG = np.random.default_rng(0)
X = np.clip(3 * RNG.random((60, 3)) - 1, 0, 1).round(3)
Y = (X.sum(axis=1) + 0.1 * RNG.normal(size=60) > 1.5).astype(int)
TABLE = pd.DataFrame(X, columns=list("abc")).assign(y=Y)
SETS = [
    {"kind": "polyhedron", "A": [{"a": 1, "c": 1}, [-1, -1, 0]], "b": [2, 0]},
    {"kind": "box", "upper": {"b": 1}},
    {"kind": "ellipsoid", "center": 0.5, "shape": [[1, 0, 0], [0, 1, 0], [0, 0, 1]]},
]


@pytest.mark.parametrize(
    ("flags", "support"),
    [
        (["box:0:1"], Box(0, 1)),
        (["range"], Box(0, 1)),
        (["box:0:"], Box(lower=0)),
        (["b=-inf:2", "box:0:1"], Box([0, -np.inf, 0], [1, 2, 1])),
        (["a=range", "ball:0.5:1.5:1"], [Box([0, -9, -9], [1, 9, 9]), Ball(0.5, 1.5, 1)]),
        (
            ["sets.JSON"],
            [Polyhedron([[1, 0, 1], [-1, -1, 0], [0, 1, 0]], [2, 0, 1]), Ellipsoid(0.5, np.eye(3))],
        ),
    ],
)
def test_each_way_to_give_a_set(command, flags, support):
    command.write("sets.JSON", "\ufeff" + json.dumps(SETS))
    data = command.write("data.csv", TABLE.to_csv(index=False))
    given = [part for flag in flags for part in ("--support", flag)]
    result = command.json("fit", data, "--radius", 0.3, *given, "-o", "model.json")
    expected = WassersteinClassifier("hinge", radius=0.3, standardize=True, support=support).fit(
        X, Y
    )
    assert_allclose(result["worst_case_loss"], expected.worst_case_loss_, rtol=2e-6)
    audited = command.json("audit", "model.json", data, "--radius", 0.3)
    assert_allclose(audited["worst_case_loss"], expected.worst_case_loss_, rtol=2e-6)
    assert audited["tight"]


def test_indicators_and_worst_cases_stay_in_the_set(command):
    table = TABLE.assign(colour=np.where(Y, "red", "blue"), y=X.sum(axis=1))
    data = command.write("data.csv", table.to_csv(index=False))
    assert (
        "no row leaves the box"
        in command.run(
            "fit", data, "--target", "y", "--support", "range", "-o", "model.json"
        ).stdout
    )
    command.run(
        "audit",
        "model.json",
        data,
        "--radius",
        0.5,
        "--worst-case",
        "worst.csv",
        "--report",
        "page.html",
    )
    worst = pd.read_csv(command.folder / "worst.csv").drop(columns=["y", "weight", "line"])
    assert worst.select_dtypes("number").stack().between(0, 1).all()
    within, beyond = (
        command.json("audit", "model.json", data, "--radius", 9, *more)["upper"]
        for more in ([], ["--support", "none"])
    )
    assert within < beyond
    wider = command.json("audit", "model.json", data, "--radius", 9, "--support", "a=0:1.1")
    assert within <= wider["upper"] < [2 * within[0]]
    assert wasserfit.load(command.folder / "model.json").support.upper[3:5].tolist() == [1, 1]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--support", "a=0:0.5"], "line 2 is outside the support: 'a' is 0.911, above 0.5"),
        (["--support", "box:1:0"], "empty"),
        (["--support", "z=0:1"], "'z' is not among"),
        (["--support", "cube"], "box:LOW:HIGH"),
        (["--support", "bad.json"], "a ball has no 'centre'"),
        (["--support", "range", "--loss", "logistic"], "take hinge"),
        (["--support", "range", "--kernel", "gaussian"], "linear model"),
        (["--hidden", "8,x"], "as in 64,32"),
        (["--hidden", "8", "--radius", "1"], "to its audit"),
        (["--hidden", "8", "--cv", "3"], "not cross-validated"),
        (["--momentum", "0.5"], "need --hidden"),
    ],
)
def test_refusals(command, flags, message):
    command.write("bad.json", '{"kind": "ball", "center": 0, "centre": 0, "radius": 1}')
    command.refuses(message, "fit", command.write("data.csv", TABLE.to_csv(index=False)), *flags)


def test_a_network_is_the_same_as_pythons(command):
    classes = np.digitize(X.sum(axis=1), [1, 2])
    data = command.write(
        "data.csv", TABLE.assign(y=np.array(list("pqr"))[classes]).to_csv(index=False)
    )
    result = command.json(
        "fit",
        data,
        "--hidden",
        "8,4",
        "--penalty",
        "macs",
        "--alpha",
        0.01,
        "--seed",
        3,
        "-o",
        "model.json",
    )
    same = NetworkClassifier(
        hidden_layer_sizes=(8, 4), penalty="macs", alpha=0.01, standardize=True, random_state=3
    )
    assert_allclose(result["lipschitz_bound"], same.fit(X, classes).lipschitz_bound_)
    command.run("predict", "model.json", data, "-o", "out.csv")
    assert_allclose(
        pd.read_csv(command.folder / "out.csv").iloc[:, 1:], same.predict_proba(X), atol=1e-9
    )
    audited = command.json("audit", "model.json", data, "--radius", 0.1, "--report", "page.html")
    assert_allclose(
        audited["worst_case_loss"], wasserfit.audit.worst_case_loss(same, X, classes, 0.1)
    )
    assert not audited["tight"]
    assert "Lipschitz bound" in command.run("fit", data, "--hidden", "none").stdout


def test_several_labels_have_average_precisions(command):
    features, labels = make_multilabel_classification(200, allow_unlabeled=False, random_state=0)
    dump_svmlight_file(features, labels, str(command.folder / "data.txt"), multilabel=True)
    command.run("fit", "data.txt", "--hidden", 10, "--max-iter", 5, "-o", "model.json")
    result = command.json("evaluate", "model.json", "data.txt")
    each = average_precision_score(
        labels,
        wasserfit.load(command.folder / "model.json").decision_function(features),
        average=None,
    )
    assert_allclose(list(result["average_precision"].values()), each)
    assert_allclose(result["mean_average_precision"], each.mean())
