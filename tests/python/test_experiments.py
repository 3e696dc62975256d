"""Each experiment's quick mode, on small stand-ins for the public data."""

import gzip
import io
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file, load_digits

ROOT = Path(__file__).parents[2]
UCI = re.findall(r'"(\w+)": \(', (ROOT / "experiments/printed.py").read_text())


def save(file, X, y):
    text = io.BytesIO()
    dump_svmlight_file(X, y, text, zero_based=False, multilabel=y.ndim == 2)
    file.write_bytes(gzip.compress(text.getvalue(), 1))


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    rng = np.random.default_rng(0)
    digits = load_digits()
    for digit in (1, 3, 4, 7, 8, 9):
        images = np.kron(15 * digits.images[digits.target == digit], np.ones((2, 2)))
        images = np.pad(images, [(0, 0), (6, 6), (6, 6)]).reshape(-1, 784)
        for part, X in zip(("train", "test"), np.array_split(images, 2), strict=True):
            save(folder / f"mnist_{part}_{digit}.libsvm.gz", X, np.full(len(X), digit))
    for name in [*UCI, "splice_test"]:
        X = rng.standard_normal((120, 4))
        save(folder / f"{name}.libsvm.gz", X, np.sign(4 * X[:, 0] + rng.logistic(size=120)))
    for name in ("scene", "yeast", "emotions"):
        for part in ("", "_test"):
            X = rng.standard_normal((80, 5))
            labels = 8 * X[:, :3] + rng.logistic(size=(80, 3)) > 0
            save(folder / f"{name}{part}.libsvm.gz", X, labels.astype(int))
    for colour, shift in (("red", 0), ("white", 0.5)):
        X = rng.standard_normal((150, 3)) + shift
        rows = np.column_stack([X, np.round(5.5 + X[:, 0] + rng.normal(0, 0.3, 150))])
        np.savetxt(folder / f"winequality_{colour}.csv.gz", rows, delimiter=";", header="a;b;c;q")
    return folder


def run(name, out, *options, figure=True):
    """Return the section that it writes, and each row's leading numbers by the row's name."""
    page = out / "experiments.md"
    page.write_text(f"<!-- {name} -->\n<!-- end -->")
    script = ROOT / "experiments" / f"{name}.py"
    subprocess.run(
        [sys.executable, script, "--quick", "--jobs=1", "--out", out, *options], check=True
    )
    assert (out / "images" / f"{name}.png").exists() == figure
    assert f"<!-- {name} -->" in (ROOT / "docs/experiments.md").read_text()
    text = page.read_text()
    rows = [line.strip("| ").split(" | ") for line in text.splitlines() if line.startswith("|")]
    return text, {
        row[0]: np.array([float(re.search(r"-?[\d.]+", cell)[0]) for cell in row[1:]])
        for row, below in zip(rows, [*rows[1:], [""]], strict=True)
        if "---" not in (row[0], below[0])
    }


@pytest.mark.parametrize("name", ["figure1", "table1"])
def test_pairs_of_digits_are_told_apart(name, data, tmp_path):
    _, rows = run(name, tmp_path, "--data", data, figure=name == "figure1")
    assert list(rows) == ["1 and 7", "3 and 8", "4 and 9"]
    assert np.min(list(rows.values())) > 90


def test_table2(data, tmp_path):
    _, rows = run("table2", tmp_path, "--data", data, figure=False)
    assert len(rows) == 11
    assert np.all(rows["mean"] > 90)


def test_figure2(tmp_path):
    text, rows = run("figure2", tmp_path, "--trials", "10")
    assert rows["of least risk"][2] < 0
    risk, lower, upper = re.search(r"risk is (\S+).*?\[(\S+), (\S+)\]", text).groups()
    assert float(lower) <= float(risk) <= float(upper)


def test_figure3(data, tmp_path):
    text, rows = run("figure3", tmp_path, "--data", data)
    assert float(re.search(r"reach it to (\S+)\.", text)[1]) < 1e-5
    assert np.all(np.diff(rows["inf"]) > 0)
    assert np.all(rows["0"] >= rows["inf"])


def test_table3_also_on_a_file_of_ones_own(data, tmp_path):
    own = tmp_path / "own.libsvm.gz"
    own.write_bytes(b"".join(file.read_bytes() for file in sorted(data.glob("scene*"))))
    _, rows = run("table3", tmp_path, "--data", data, "--files", own, "--trials", "1", figure=False)
    assert list(rows)[1:] == ["scene", "yeast", "emotions", "own"]
    assert np.min(list(rows.values())[1:]) > 85


def test_does_it_help(data, tmp_path):
    _, rows = run("does_it_help", tmp_path, "--data", data)
    assert len(rows) == 10
    assert rows["clean"][0] > 75
    assert rows["30% flipped"][2] > rows["clean"][2]


def test_missing_data_is_named(tmp_path):
    script = ROOT / "experiments" / "table2.py"
    result = subprocess.run([sys.executable, script, "--data", tmp_path], capture_output=True)
    assert result.returncode == 2
    assert b"australian.libsvm.gz" in result.stderr
