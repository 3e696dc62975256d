"""Saving and loading."""

import json
import locale
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal, assert_equal
from sklearn.exceptions import NotFittedError

import wasserfit
from helpers import random_data, scores
from wasserfit import PiecewiseAffine, WassersteinClassifier, WassersteinRegressor

X, Y = random_data("squared")
THIRDS = np.digitize(Y, np.quantile(Y, [0.33, 0.66]))
CASES = {
    "strings": (
        WassersteinClassifier(class_weight={"b": 2.0, "é": 1.0}),
        np.where(Y > 3, "é", "b"),
    ),
    "booleans": (WassersteinClassifier("hinge", label_cost=2, norm=np.inf), Y > 3),
    "floats": (WassersteinClassifier(feature_costs=np.array([1, np.inf, 2, 1, 0])), 1.0 * (Y > 3)),
    "classes": (WassersteinClassifier(standardize=True, class_weight="balanced"), 10 * THIRDS),
    "indicators": (WassersteinRegressor(standardize=True, indicators=[1, 3]), Y),
    "labels": (WassersteinClassifier(), np.eye(3, dtype=int)[THIRDS]),
    "pinball": (WassersteinRegressor("pinball", quantile=0.9, metric="joint", radius=0.1), Y),
    "pieces": (WassersteinRegressor(PiecewiseAffine([-1, 2], [0, 0]), feature_costs=np.tri(5)), Y),
}


@pytest.fixture
def path(tmp_path):
    wasserfit.save(WassersteinRegressor().fit(X, Y), tmp_path / "model.json")
    return tmp_path / "model.json"


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("features", [X, pd.DataFrame(X, columns=list("abcde"))])
def test_a_reloaded_model_is_the_same(case, features, path):
    model, y = CASES[case]
    wasserfit.save(model.fit(features, y), path)
    loaded = wasserfit.load(path)
    assert_equal(*({k: v for k, v in vars(m).items() if k[0] != "_"} for m in (loaded, model)))
    assert_array_equal(scores(loaded, features), scores(model, features))
    assert_array_equal(loaded.predict(features), model.predict(features), strict=True)
    text = path.read_text()
    wasserfit.save(loaded, path)
    assert path.read_text() == text


def test_the_file_has_the_parameters_of_the_fit(path):
    wasserfit.save(WassersteinRegressor(radius=0.1).fit(X, Y).set_params(radius=5), path)
    assert wasserfit.load(path).radius == 0.1


def test_a_file_of_format_version_1_opens():
    model = wasserfit.load(Path(__file__).parent / "model_version_1.json")
    assert model.predict([[0.5, 0.0], [-0.5, 9.0]]).tolist() == ["yes", "no"]
    assert (model.loss, model.radius_) == ("hinge", 0.1)
    assert model.worst_case_loss_ == pytest.approx(0.1, rel=1e-6)


def test_a_file_of_format_version_2_opens():
    model = wasserfit.load(Path(__file__).parent / "model_version_2.json")
    rows = pd.DataFrame({"size": [None, 3], "colour": ["RED", "blue"], "day": ["2030-01-02", None]})
    assert model.predict(rows).tolist() == ["no", "yes"]
    assert list(model.encoded_names_) == ["size", "colour=blue", "colour=red", "day"]
    assert model.indicators == [1, 2]


def test_a_file_of_format_version_3_opens():
    model = wasserfit.load(Path(__file__).parent / "model_version_3.json")
    assert model.predict([[0.1, 0.9], [0.9, 0.9]]).tolist() == ["differ", "same"]
    assert (model.alpha, model.kernel_) == (0.01, wasserfit.kernels.Matern(2, 2.5))


def test_files_of_format_version_4_open():
    rows = pd.DataFrame({"salt": [1, 4], "sugar": [10, 5]})
    model = wasserfit.load(Path(__file__).parent / "model_version_4_support.json")
    assert model.predict(rows).tolist() == ["no", "yes"]
    assert (model.support[0].b.tolist(), model.support[1].upper.tolist()) == ([42], [5, 40])
    network = wasserfit.load(Path(__file__).parent / "model_version_4_network.json")
    assert network.predict_proba(rows)[:, 1] == pytest.approx([0.00123076377, 0.94248860555])


@pytest.mark.skipif(not shutil.which("localedef"), reason="needs the C library's localedef")
def test_a_decimal_comma_locale(path, tmp_path):
    source = tmp_path / "comma.def"
    source.write_text(
        'LC_NUMERIC\ndecimal_point "<U002C>"\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n'
    )
    subprocess.run(["localedef", "-c", "-i", source, tmp_path / "comma"], capture_output=True)
    script = f"""
import locale, sys, wasserfit
locale.setlocale({locale.LC_NUMERIC}, "comma")
assert locale.str(1.5) == "1,5"
wasserfit.save(wasserfit.load(sys.argv[1]), sys.argv[2])
"""
    environment = {**os.environ, "LOCPATH": str(tmp_path)}
    subprocess.run(
        [sys.executable, "-c", script, path, tmp_path / "copy"], env=environment, check=True
    )
    assert (tmp_path / "copy").read_text() == path.read_text()


def test_reformatting_is_not_an_edit(path):
    expected = wasserfit.load(path).coef_
    path.write_text(json.dumps(json.loads(path.read_text()), sort_keys=True))
    assert_array_equal(wasserfit.load(path).coef_, expected)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: "", "cut short"),
        (lambda text: "[1]", "not a wasserfit model"),
        (lambda text: text.replace('"version": 4', '"version": 7'), "version 7.*upgrade"),
        (lambda text: text.replace('"features": 5', '"features": 6'), "edited"),
    ],
)
def test_a_damaged_file_is_refused(path, damage, message):
    path.write_text(damage(path.read_text()))
    with pytest.raises(ValueError, match=message):
        wasserfit.load(path)


def test_a_failed_save_leaves_the_earlier_file(path):
    script = """
import resource, sys, wasserfit
model = wasserfit.load(sys.argv[1])
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
wasserfit.save(model, sys.argv[1])
"""
    before = path.read_text()
    result = subprocess.run([sys.executable, "-Bc", script, path], capture_output=True, text=True)
    assert "OSError: cannot write" in result.stderr
    assert path.read_text() == before
    assert list(path.parent.iterdir()) == [path]


def test_what_cannot_be_saved_or_found(tmp_path):
    with pytest.raises(NotFittedError):
        wasserfit.save(WassersteinRegressor(), tmp_path / "model.json")
    with pytest.raises(OSError, match="No such file"):
        wasserfit.load(tmp_path / "model.json")
