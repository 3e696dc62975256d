"""`wasserfit audit`."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_svmlight_file

import wasserfit
from wasserfit import audit

HOSTILE = "<script>alert(1)</script>"


def make_table(seed, shift=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            HOSTILE: rng.normal(size=120) + shift,
            "size": 50 * rng.normal(size=120),
            "colour": rng.choice(["red", "blue"], 120),
            "day": pd.Timestamp("2030-01-01") + pd.to_timedelta(rng.integers(0, 400, 120), "D"),
        }
    )
    table["price"] = (
        table[HOSTILE] + table["size"] / 50 + (table.colour == "red") + rng.normal(size=120) / 2
    )
    return table.assign(sold=np.where(table.price > 0.5, "=1+1", "no"))


@pytest.fixture
def tables(command):
    tables = make_table(0), make_table(1, 0.5)
    for name, table in zip(("now.csv", "later.csv"), tables, strict=True):
        command.write(name, table.to_csv(index=False))
    command.run(
        "fit", "now.csv", "--ignore", "price", "--loss", "hinge", "--radius", 0.02, "-o", "c.json"
    )
    command.run(
        "fit", "now.csv", "--ignore", "sold", "--target", "price", "--radius", 0.02, "-o", "r.json"
    )
    return tables


def test_the_numbers_are_those_of_python(command, tables):
    result = command.json(
        "audit", "c.json", "now.csv", "--radius", 0, 0.02, 0.3, "--label-cost", 2, "--limit", 0.4
    )
    arguments = wasserfit.load(command.folder / "c.json"), tables[0], tables[0].sold
    assert_allclose(
        [result["lower"], result["upper"]],
        audit.risk_bounds(*arguments, result["radius"], label_cost=2),
    )
    assert_allclose(
        result["worst_case_loss"], audit.worst_case_loss(*arguments, result["radius"], label_cost=2)
    )
    assert result["breaking_radius"] == pytest.approx(
        audit.breaking_radius(*arguments, 0.4, label_cost=2)
    )


@pytest.mark.parametrize("model", ["c.json", "r.json"])
def test_against_picks_a_label_cost_that_leaves_the_bounds_alone(command, tables, model):
    plain = command.json("audit", model, "now.csv")
    result = command.json("audit", model, "now.csv", "--against", "later.csv")
    assert 0 < result["label_cost"] < 100
    assert_allclose(result["upper"], plain["upper"])
    shift = result["against"]
    assert shift["lower"] <= shift["error"] <= shift["upper"]
    assert shift["error"] == pytest.approx(command.json("audit", model, "later.csv")["error"])
    assert (
        command.json("audit", model, "now.csv", "--against", "now.csv")["against"]["distance"]
        < 1e-12
    )


def test_the_squared_loss_on_other_data_is_bounded_at_the_distance_of_order_two(command, tables):
    tables[0].loc[0, "size"] += 20000
    command.write("outlier.csv", tables[0].to_csv(index=False))
    result = command.json("audit", "r.json", "now.csv", "--against", "outlier.csv")
    flags = (
        "--radius",
        result["against"]["distance_of_order_2"],
        "--label-cost",
        result["label_cost"],
    )
    bound = command.json("audit", "r.json", "now.csv", *flags)["worst_case_loss"][0]
    assert command.json("evaluate", "r.json", "outlier.csv")["rmse"] ** 2 <= bound


def test_the_report_is_one_file_and_keeps_text_as_text(command, tables):
    command.run("audit", "c.json", "now.csv", "--against", "later.csv", "--report", "a.html")
    page = (command.folder / "a.html").read_text()
    assert "&lt;script&gt;" in page
    assert not re.search(r"<script|src=|href=|url\(|\bnan\b", page)
    for words in (
        "observed shift",
        "What is guaranteed",
        "Categories are treated as numbers",
        "--feature-cost 'colour'=inf",
    ):
        assert words in page


def test_the_worst_case_can_be_fed_back(command, tables):
    flags = "--radius", 0.1, "--feature-cost", "colour=inf"
    result = command.json("audit", "r.json", "now.csv", *flags, "--worst-case", "w.csv")
    assert not any("Categories" in note for note in result["notes"])
    rows = pd.read_csv(command.folder / "w.csv")
    assert rows.colour.tolist() == tables[0].colour[rows.line - 2].tolist()
    again = command.json("audit", "r.json", "w.csv", "--weight", "weight", "--radius", 0)
    assert_allclose(again["worst_case_loss"], result["worst_case_loss"], rtol=1e-6)

    command.run("audit", "c.json", "now.csv", "--worst-case", "w.csv")
    rows = pd.read_csv(command.folder / "w.csv")
    assert set(rows.sold) == {"'=1+1", "no"}
    assert rows["colour=red"].nunique() > 2


def test_a_libsvm_file_gives_a_libsvm_file(command):
    command.write("d.txt", "1 1:2 3:1\n-1 2:1\n1 1:1\n-1 1:1.5 2:2\n-1 1:1\n")
    fitted = command.json("fit", "d.txt", "--loss", "hinge", "--radius", 0.05, "-o", "m.json")
    command.run("audit", "m.json", "d.txt", "--worst-case", "w.txt")
    X, y = load_svmlight_file(command.folder / "w.txt")
    margins = y * wasserfit.load(command.folder / "m.json").decision_function(X)
    assert np.maximum(0, 1 - margins).mean() == pytest.approx(fitted["worst_case_loss"])


def test_a_kernel_model(command, tables):
    command.run(
        "fit",
        "now.csv",
        "--ignore",
        "price",
        "--kernel",
        "gaussian",
        "--radius",
        0.01,
        "-o",
        "k.json",
    )
    assert (
        command.json("audit", "k.json", "now.csv", "--against", "later.csv", "--report", "k.html")[
            "radius_space"
        ]
        == "input"
    )
    command.refuses("feature space", "audit", "k.json", "now.csv", "--worst-case", "w.csv")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--radius=-1", "not negative"),
        ("--radius 0.1 0.2 --worst-case w.csv", "exactly one --radius"),
        ("--report now.csv", "now.csv"),
        ("--label maybe", "is not among"),
        ("--limit 20", "from 0 to 1"),
        ("--subsample 5", "for --against"),
    ],
)
def test_refusals(command, tables, flags, message):
    command.refuses(message, "audit", "c.json", "now.csv", *flags.split())


def test_a_loss_takes_its_own_parameters_and_no_others(command):
    data = command.write("data.csv", make_table(0).drop(columns="sold").to_csv(index=False))
    command.refuses("does not take --offsets", "fit", data, "--loss=absolute", "--offsets=1,0")
    command.refuses("need a --kernel", "fit", data, "--kernel-seed=1")
    command.run("fit", data, "--loss=pinball", "--quantile=0.8", "--radius=0.1", "-o", "m.json")
    command.refuses("does not take --delta", "audit", "m.json", data, "--delta=2")
    own, pieces, other = (
        command.json("audit", "m.json", data, "--radius=0.1", *flags)["worst_case_loss"]
        for flags in ([], ["--slopes=-0.8,0.2", "--offsets=0,0"], ["--quantile=0.5", "--threads=1"])
    )
    assert_allclose(pieces, own)
    assert other != pytest.approx(own)


@pytest.mark.parametrize(("target", "other"), [("price", "sold"), ("sold", "price")])
def test_evaluate_weighs_rows_like_copies(command, target, other):
    table = make_table(0).drop(columns=other)
    counts = np.arange(len(table)) % 3
    copies = command.write("copies.csv", table.loc[table.index.repeat(counts)].to_csv(index=False))
    weighted = command.write("weighted.csv", table.assign(n=counts).to_csv(index=False))
    command.run("fit", copies, "--target", target, "-o", "m.json")
    expected = command.json("evaluate", "m.json", copies)
    assert command.json("evaluate", "m.json", weighted, "--weight=n") == pytest.approx(expected)
