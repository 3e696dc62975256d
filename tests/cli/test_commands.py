"""fit, predict and evaluate, against the Python package and scikit-learn's scores."""

import io
import signal
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets, metrics

import wasserfit
from wasserfit import (
    PiecewiseAffine,
    WassersteinClassifier,
    WassersteinClassifierCV,
    WassersteinRegressor,
    WassersteinRegressorCV,
)

EXAMPLES = Path(__file__).parents[2] / "examples"
TRAIN, TEST = EXAMPLES / "breast_cancer_train.csv", EXAMPLES / "breast_cancer_test.csv"


def split(path, target="diagnosis"):
    frame = pd.read_csv(path)
    return frame.drop(columns=target), frame[target]


def predictions(command, *arguments):
    return pd.read_csv(io.StringIO(command.run("predict", *arguments).stdout))


def test_fit_predict_and_evaluate_a_classifier(command):
    summary = command.run("fit", TRAIN, "-o", "model.json").stdout
    assert "'malignant' against 'benign'" in summary
    assert "worst_radius" in summary
    X, y = split(TEST)
    expected = WassersteinClassifierCV(standardize=True).fit(*split(TRAIN)).predict_proba(X)
    model = wasserfit.load(command.folder / "model.json")
    assert_allclose(model.predict_proba(X), expected, atol=1e-9)

    table = predictions(command, "model.json", TEST)
    assert list(table) == ["prediction", "probability_benign", "probability_malignant"]
    assert_array_equal(table.prediction, model.predict(X))
    assert_allclose(table.iloc[:, 1:], expected, atol=1e-9)
    assert command.json("evaluate", "model.json", TEST) == pytest.approx(
        {
            "rows": 143,
            "accuracy": model.score(X, y),
            "auc": metrics.roc_auc_score(y, expected[:, 1]),
            "average_precision": metrics.average_precision_score(y == "malignant", expected[:, 1]),
        }
    )


def test_a_regressor_saved_from_python(command):
    X, y = datasets.load_diabetes(return_X_y=True, as_frame=True)
    model = WassersteinRegressor("huber", delta=20).fit(X, y)
    wasserfit.save(model, command.folder / "model.json")
    X.assign(target=y).iloc[:, ::-1].to_csv(command.folder / "reversed.csv")
    predicted = model.predict(X)
    assert_allclose(predictions(command, "model.json", "reversed.csv").prediction, predicted)
    assert command.json("evaluate", "model.json", "reversed.csv") == pytest.approx(
        {
            "rows": 442,
            "mae": metrics.mean_absolute_error(y, predicted),
            "rmse": metrics.root_mean_squared_error(y, predicted),
            "r2": metrics.r2_score(y, predicted),
        }
    )


@pytest.mark.parametrize(
    ("flags", "parameters"),
    [
        (
            "--loss hinge --norm inf --radius 0.01",
            {"loss": "hinge", "norm": np.inf, "radius": 0.01},
        ),
        ("--label-cost 0.5 --norm 1", {"label_cost": 0.5, "norm": 1}),
        ("--no-standardize --no-intercept", {"standardize": False, "fit_intercept": False}),
        ("--class-weight balanced", {"class_weight": "balanced"}),
        ("--class-weight benign=3", {"class_weight": {"benign": 3}}),
        ("--feature-cost mean_radius=inf", {"feature_costs": [np.inf] + 29 * [1]}),
        ("--feature-cost-matrix costs.csv", {"feature_costs": np.tri(30)}),
        ("--slopes=-2,0 --offsets 1,0", {"loss": PiecewiseAffine([-2, 0], [1, 0])}),
    ],
)
def test_flags_mean_what_the_parameters_mean(command, flags, parameters):
    np.savetxt(command.folder / "costs.csv", np.tri(30), delimiter=",")
    radius = [] if "radius" in parameters else ["--radius=auto"]
    result = command.json("fit", *radius, *flags.split(), TRAIN)
    model = WassersteinClassifier(**{"standardize": True, **parameters}).fit(*split(TRAIN))
    assert (result["rows"], result["features"]) == (426, 30)
    assert result["label_cost"] == parameters.get("label_cost", "inf")
    assert result["worst_case_loss"] == pytest.approx(model.worst_case_loss_)
    assert list(result["coefficients"]) == list(model.feature_names_in_)
    assert_allclose(list(result["coefficients"].values()), model.coef_[0], rtol=1e-5)


def test_target_weight_and_ignored_columns(command):
    result = command.json(
        "fit",
        TRAIN,
        "--target",
        1,
        "--weight",
        "mean_area",
        "--ignore",
        "diagnosis",
        2,
        "--loss",
        "pinball",
        "--quantile",
        0.9,
    )
    X, y = split(TRAIN, "mean_radius")
    model = WassersteinRegressorCV("pinball", quantile=0.9, standardize=True)
    model.fit(X.drop(columns=["mean_area", "diagnosis", "mean_texture"]), y, X.mean_area)
    assert result["worst_case_loss"] == pytest.approx(model.worst_case_loss_)


@pytest.mark.parametrize("several_labels", [False, True])
def test_several_classes_or_labels(command, several_labels):
    X, y = datasets.load_iris(return_X_y=True)
    if several_labels:
        X, y = datasets.make_multilabel_classification(n_classes=3, random_state=0)
    datasets.dump_svmlight_file(X, y, str(command.folder / "data"), multilabel=several_labels)
    result = command.json("fit", "data", "-o", "model.json")
    model = WassersteinClassifierCV().fit(X, y)
    assert result["worst_case_loss"] == pytest.approx(
        dict(zip("012", model.worst_case_loss_, strict=True))
    )
    auc = metrics.roc_auc_score(y, model.predict_proba(X), multi_class="ovr")
    precisions = metrics.average_precision_score(y, model.predict_proba(X), average=None)
    scores = command.json("evaluate", "model.json", "data")
    if several_labels:
        by_label = dict(zip("012", precisions, strict=True))
        assert scores.pop("average_precision") == pytest.approx(by_label)
    assert scores == pytest.approx(
        {
            "rows": len(y),
            "accuracy": model.score(X, y),
            "auc": auc,
            "mean_average_precision": precisions.mean(),
        }
    )


def test_a_model_without_names_finds_its_features(command):
    X, y = datasets.load_diabetes(return_X_y=True)
    model = WassersteinRegressor().fit(X, y)
    wasserfit.save(model, command.folder / "model.json")
    X[:, 0] = 0
    pd.DataFrame(X).add_prefix("x").to_csv(command.folder / "numbered.csv")
    datasets.dump_svmlight_file(X, y, str(command.folder / "from_0"))
    command.refuses("--first-index", "predict", "model.json", "from_0")
    for arguments in (["numbered.csv"], ["from_0", "--first-index", 0]):
        assert_allclose(predictions(command, "model.json", *arguments).prediction, model.predict(X))


def test_a_missed_tolerance_gives_status_1_and_a_model(command):
    result = command.run("fit", TRAIN, "--max-iter", 2, "-o", "model.json", status=1)
    assert "raise max_iter" in result.stderr
    assert wasserfit.load(command.folder / "model.json").status_ == "iteration_limit"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--radius -1", "radius must be finite and not negative"),
        ("--radius wide", "--radius takes a number"),
        ("--loss hing", "loss must be one of"),
        ("--target Diagnosis", "no such column"),
        ("--quantile 0.9", "--quantile for pinball"),
        ("--task regression", "line 2: the target 'malignant' is not a number"),
        ("--feature-cost age=2", "'age' is not among"),
        ("--radius 0.1 --radii 1,2", "no radius to choose"),
        ("--radii 1,-2", "each of radii must be"),
        ("--cv 1", "folds must be from 2"),
        ("--scoring rmse", "not for classification"),
        ("--loss hinge --scoring log_loss", "needs probabilities"),
        ("--numeric 1 --categorical 1", "another kind"),
        ("--bogus", "--bogus"),
        ("-o nowhere/model.json", "does not exist"),
        ("-o /dev/full", "No space left"),
    ],
)
def test_bad_usage(command, flags, message):
    command.refuses(message, "fit", TRAIN, *flags.split())


def test_an_input_is_never_overwritten(command):
    command.write("data.csv", TRAIN.read_text())
    command.refuses("also an input", "fit", "data.csv", "-o", "./data.csv")
    assert (command.folder / "data.csv").read_text() == TRAIN.read_text()


def test_formulas_stay_text(command):
    command.write("data.csv", 'x,y\n0,=1+1\n1,"a,""b"""\n')
    command.run("fit", "data.csv", "-o", "model.json")
    assert list(predictions(command, "model.json", "data.csv").prediction) == ["'=1+1", 'a,"b"']


def test_ctrl_c_gives_status_130_and_no_file(command):
    np.savetxt(
        command.folder / "data.csv",
        np.random.default_rng(0).integers(0, 30, (3000, 100)),
        "%d",
        ",",
    )
    arguments = ["wasserfit", "fit", "data.csv", "--task=classification", "-v", "-o", "model.json"]
    with subprocess.Popen(arguments, cwd=command.folder, stderr=subprocess.PIPE) as process:
        assert b"cross-validating" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=5) == 130
    assert [path.name for path in command.folder.iterdir()] == ["data.csv"]


@pytest.mark.parametrize("name", ["fit", "predict", "evaluate"])
def test_help(command, name):
    assert name in command.run("--help").stdout
    assert "--delimiter" in command.run(name, "--help").stdout
