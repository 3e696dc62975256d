"""Tables with categories, gaps, identifiers and dates, judged by pandas and scikit-learn."""

import io
import os
import pickle
import pty
import subprocess

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import wasserfit


def customers(rows=200, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "customer_id": rng.permutation(10**5)[:rows],
            "name": [f"Client {k}, Ltd" for k in range(rows)],
            "age": rng.integers(18, 80, rows).astype(float),
            "plan": rng.choice(["basic", "None", "plus"], rows),
            "region": rng.choice([f"zone {k}" for k in "abcdefghijkl"], rows),
            "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, rows), "D"),
            "active": rng.random(rows) < 0.5,
        }
    )
    risk = (frame.age - 50) / 15 + 2 * (frame.plan == "plus") - frame.active
    frame["churn"] = np.where(risk + rng.logistic(size=rows) > 0, "Yes", "No")
    frame.loc[rng.random(rows) < 0.15, "age"] = np.nan
    frame.loc[rng.random(rows) < 0.05, "region"] = None
    return frame


def pipeline(radius):
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), ["age", "joined", "active"]),
        (OneHotEncoder(handle_unknown="ignore"), ["plan", "region"]),
    )
    return make_pipeline(columns, wasserfit.WassersteinClassifier(radius=radius, tol=1e-9))


def as_numbers(frame):
    return frame.assign(joined=(frame.joined - pd.Timestamp(0)).dt.days, active=1 * frame.active)


def probabilities(command, name):
    return pd.read_csv(io.StringIO(command.run("predict", "model.json", name).stdout)).iloc[:, 1:]


def write(command, name, frame, **how):
    return command.write(name, frame.to_csv(**{"index": False, **how}))


def kind_of(command, cells, *flags, name="x"):
    text = f"a,{name},y\n" + "".join(f'{k % 3},"{cell}",{k % 2}\n' for k, cell in enumerate(cells))
    return command.json("fit", command.write("data", text), "--radius=0.01", *flags)["columns"][
        name
    ]


TRAIN, TEST = customers(), customers(50, seed=1)


@pytest.mark.parametrize("how", [{}, {"index": True, "sep": ";", "decimal": ",", "na_rep": "NA"}])
def test_the_model_is_that_of_a_pipeline_built_by_hand(command, how):
    flags = ["--radius=0.02", "--tol=1e-9", "-o", "model.json"]
    summary = command.run("fit", write(command, "train", TRAIN, **how), *flags).stdout
    for words in ("is an identifier", "nearly unique", "3 categories", "dates", "missing, imputed"):
        assert words in summary
    expected = pipeline(0.02).fit(as_numbers(TRAIN), TRAIN.churn).predict_proba(as_numbers(TEST))
    reordered = write(command, "test", TEST.iloc[:, -2::-1], **how)
    assert_allclose(probabilities(command, reordered), expected, atol=1e-4)

    model = pickle.loads(pickle.dumps(wasserfit.load(command.folder / "model.json")))
    as_read = pd.read_csv(io.StringIO(TEST.to_csv()))
    for frame in (TEST, as_read, TEST.convert_dtypes(), TEST.astype({"plan": "category"})):
        assert_allclose(model.predict_proba(frame), probabilities(command, reordered), atol=1e-12)
    wasserfit.save(model, command.folder / "copy.json")
    assert (command.folder / "copy.json").read_text() == (command.folder / "model.json").read_text()
    with pytest.raises(ValueError, match="lacks columns that the model needs: 'age'"):
        model.predict(TEST.drop(columns="age"))


def test_a_table_without_a_header(command):
    frame = TRAIN[["plan", "churn", "region", "age"]].sort_values("age", na_position="first")
    data = write(command, "data", frame, header=False)
    assert "1=plus" in command.json("fit", data, "--target=2", "-o", "model.json")["coefficients"]
    model = wasserfit.load(command.folder / "model.json")
    raw = pd.read_csv(command.folder / data, header=None)
    for rows in (raw, raw.drop(columns=1), raw.to_numpy(), frame):
        assert_allclose(model.predict_proba(rows), probabilities(command, data), atol=1e-12)


def test_a_holdout_file_is_scored_and_never_fitted(command):
    files = write(command, "train", TRAIN), "--holdout", write(command, "test", TEST)
    result = command.json("fit", *files, "--radii=0.1,0.01", "--label-cost=inf", "--tol=1e-9")
    trials = result["cross_validation"]["trials"]
    for trial in trials:
        fitted = pipeline(trial["radius"]).fit(as_numbers(TRAIN), TRAIN.churn)
        expected = log_loss(TEST.churn, fitted.predict_proba(as_numbers(TEST)))
        assert trial["scores"] == pytest.approx([expected], rel=1e-4)
    assert result["radius"] == min(trials, key=lambda trial: trial["mean"])["radius"]
    assert result["rows"] == len(TRAIN)


def test_each_fold_fills_gaps_from_its_own_rows(command):
    frame = TRAIN[:14].assign(age=[np.nan, np.nan, 900, *range(20, 31)])
    flags = ["--cv=14", "--radius=0.05", "--tol=1e-9", "--categorical", "plan", "region"]
    (trial,) = command.json("fit", write(command, "data", frame), *flags)["cross_validation"][
        "trials"
    ]
    frame, expected = as_numbers(frame), []
    for row in frame.index:
        fitted = pipeline(0.05).fit(frame.drop(row), frame.churn.drop(row))
        expected.append(
            log_loss(
                [frame.churn[row]], fitted.predict_proba(frame.loc[[row]]), labels=["No", "Yes"]
            )
        )
    assert_allclose(sorted(trial["scores"]), sorted(expected), rtol=1e-2, atol=1e-4)


@pytest.mark.parametrize("gap", ["", "?", "NA", " ", "nan", "None", "-"])
def test_gaps_leave_a_column_numeric(command, gap):
    assert kind_of(command, [1, gap, 2, 6]) == {"kind": "number", "missing": 1, "fill": 3}


NUMBERS = [k / 4 for k in range(40)]


@pytest.mark.parametrize(
    ("cells", "flags", "expected"),
    [
        (["Yes", "yes", " yes", "yes", "No"], [], {"categories": ["No", "yes"]}),
        (["Été", "été", "été", "?", ""], [], {"categories": ["", "été"]}),
        (["3.1", "3.10", "3.1"], ["--categorical=x"], {"categories": ["3.1", "3.10"]}),
        (10 * [0, 1, 2, "3+"], [], {"categories": ["0", "1", "2", "3+"]}),
        (["01", "1.0", "01", 2], ["--categorical=x"], {"categories": ["01", "2"]}),
        ([f"n{k}" for k in range(9)], [], {"kind": "left out"}),
        ([f"n{k}" for k in range(9)], ["--categorical=x"], {"kind": "category"}),
        ([*range(100, 160), *(f"A/{k}" for k in range(30))], [], {"kind": "left out"}),
        (["", "NA", ""], [], {"reason": "it is empty"}),
        ([1, 3, "unknown", -999], ["--missing=unknown", "--missing=-999"], {"fill": 2}),
        (["1,200.5", "799.5"], [], {"fill": 1000}),
        (["1,200", "800"], ["--decimal=."], {"fill": 1000}),
        (["1 200", "800 €"], [], {"fill": 1000}),
        (["a\r\nb", 'say ""hi""', "a\r\nb"], [], {"categories": ["a\r\nb", 'say "hi"']}),
    ],
)
def test_guesses_and_flags(command, cells, flags, expected):
    assert expected.items() <= kind_of(command, cells, *flags).items()


@pytest.mark.parametrize(
    ("cells", "flags"),
    [
        (["2030-02-01", "2030-02-13"], []),
        (["2030/2/1 12:00", "2030-02-12T13:30:00.000+01:30"], []),
        (["01/02/2030", "13/02/2030"], []),
        (["2/1/30", "2/13/30 12:00 AM"], []),
        (["06.02.2030", "08.02.2030"], []),
        (["02/06/2030", "02/08/2030"], ["--date-order=mdy"]),
        (["1 Feb 2030", "February 13, 2030", "07-Feb-30"], []),
        ([20300201, 20300213], ["--date=x"]),
    ],
)
def test_dates(command, cells, flags):
    days = (pd.Timestamp("2030-02-07") - pd.Timestamp(0)).days
    assert kind_of(command, cells, *flags) == {"kind": "date", "missing": 0, "fill": days}


@pytest.mark.parametrize("name", ["id", "PassengerId", "rownames", "Unnamed: 0"])
def test_numbered_rows(command, name):
    assert kind_of(command, range(1, 30, 2), name=name)["kind"] == "left out"
    assert kind_of(command, range(1, 30, 2), "--numeric", name, name=name)["kind"] == "number"
    assert kind_of(command, range(1, 30, 2), name="paid")["kind"] == "number"


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([*NUMBERS, "tall"], "line 42, column 'x': 'tall' is not a number"),
        ([*(20 * [0, 1]), "one"], "line 42, column 'x': 'one' is not a number"),
        ([*(8 * [1, 2, 3, 4, 5]), "oops", "oops"], "'oops' is not a number"),
        ([*NUMBERS, *(9 * ["unknown"])], "--missing"),
        (
            ["2030-01-01", "2030-01-02", "2030-02-30"],
            "line 4, column 'x': '2030-02-30' is not a date",
        ),
        (["01/02/2030", "03/04/2030"], "--date-order"),
    ],
)
def test_doubtful_columns_are_refused(command, cells, message):
    text = "x,y\n" + "".join(f"{cell},{k % 2}\n" for k, cell in enumerate(cells))
    command.refuses(message, "fit", command.write("data", text))


def test_rows_without_a_target_are_counted_and_still_predicted(command):
    data = write(command, "data", TRAIN.assign(churn=TRAIN.churn.where(TRAIN.index >= 7)))
    assert "left out 7 rows with no target" in command.run("fit", data, "-o", "model.json").stdout
    assert command.json("evaluate", "model.json", data)["rows"] == len(TRAIN) - 7
    assert len(probabilities(command, data)) == len(TRAIN)


def test_other_spellings_and_unseen_categories_at_prediction(command):
    command.run("fit", write(command, "train", TRAIN), "-o", "model.json")
    expected = command.json("evaluate", "model.json", write(command, "test", TEST))
    respelt = TEST.assign(plan=" " + TEST.plan.str.upper(), churn=TEST.churn + ".")
    assert command.json("evaluate", "model.json", write(command, "test", respelt)) == expected

    model = wasserfit.load(command.folder / "model.json")
    assert model.score(respelt, respelt.churn) == expected["accuracy"]
    with pytest.raises(ValueError, match="never saw the class 'Y'"):
        model.score(TEST, TEST.churn.replace("Yes", "Y"))

    unseen = TEST.assign(plan=TEST.plan.where(TEST.index >= 3, "gold"))
    result = command.run("predict", "model.json", write(command, "test", unseen))
    assert "'gold', in 3 of 50 rows" in result.stderr
    with pytest.warns(UserWarning, match="'gold', in 3 of 50 rows"):
        scores = wasserfit.load(command.folder / "model.json").predict_proba(unseen)
    assert_allclose(scores, probabilities(command, "test"), atol=1e-12)


def test_a_row_of_gaps_keeps_its_place_among_the_predictions(command):
    command.run("fit", command.write("data", "a,b,y\n1,2,3\n2,1,5\n6,6,7\n"), "-o", "model.json")
    lines = command.run("predict", "model.json", "-", input="a,b\n1,1\n,\n3,3\n,\n").stdout.split()
    assert lines[1] != lines[2] == lines[3] == lines[-1]
    assert len(lines) == 4


def test_the_model_remembers_decimal_commas(command):
    command.run(
        "fit", command.write("data", "a;y\n1.100,50;1\n2.000;2\n3.500;4\n"), "-o", "model.json"
    )
    outputs = {
        command.run("predict", "model.json", "-", input=f"a;y\n{a};0\n").stdout
        for a in ("3.500", "3.500,00", "3500", "3500.0")
    }
    (output,) = outputs
    model = wasserfit.load(command.folder / "model.json")
    assert model.predict(pd.DataFrame({"a": ["3.500,00"]})) == float(output.split()[1])
    assert model.predict(np.array([[1.125]], dtype=object)) == model.predict([[1.125]]) < 0


def test_a_list_in_one_column_does_not_set_the_decimal_mark(command):
    text = "tags,x,y\n" + "".join(f'"1,{k % 2}",{k}.25,{k}\n' for k in range(9))
    assert command.json("fit", command.write("data", text))["columns"]["x"]["fill"] == 4.25


def test_a_date_order_that_training_did_not_show_is_found_later(command):
    command.run(
        "fit",
        command.write("data", "d,y\n2030-01-05,1\n2030-03-04,2\n2030-05-25,4\n"),
        "-o",
        "model.json",
    )
    expected = command.run("predict", "model.json", "-", input="d\n2030-03-04\n").stdout
    command.refuses(
        "--date-order", "predict", "model.json", command.write("new", "d\n03/04/2030\n")
    )
    assert command.run("predict", "model.json", "new", "--date-order=mdy").stdout == expected
    assert command.run(
        "predict", "model.json", "-", input="d\n3/4/2030\n3/25/2030\n"
    ).stdout.startswith(expected)


def test_a_first_row_of_known_categories_is_no_header(command):
    command.run(
        "fit",
        command.write("data", 3 * "red,big,no\nblue,small,yes\nred,small,no\n"),
        "-o",
        "model.json",
    )
    assert len(probabilities(command, command.write("new", "red,big\nblue,small\n"))) == 2


def test_a_feature_cost_covers_a_columns_categories(command):
    result = command.json("fit", write(command, "data", TRAIN), "--feature-cost=region=0")
    assert {value != 0 for name, value in result["coefficients"].items() if "region" in name} == {
        False
    }
    assert result["coefficients"]["plan=plus"] > 0


def test_names_cannot_steer_the_terminal(command):
    frame = TRAIN.rename(columns={"plan": "<script>\x1b[2J\n"}).replace("plus", "=1+1")
    summary = command.run("fit", write(command, "data", frame)).stdout
    assert "<script>?[2J\\n==1+1" in summary


def test_a_terminal_gets_a_progress_bar(command):
    data = write(command, "data", customers(5000))
    ours, theirs = pty.openpty()
    arguments = ["wasserfit", "fit", data, "--repeats=1000"]
    with subprocess.Popen(arguments, cwd=command.folder, stderr=theirs) as process:
        os.close(theirs)
        shown = os.read(ours, 1000)
        process.kill()
    os.close(ours)
    assert b"cross-validating [" in shown
    assert not command.run("fit", data).stderr


def test_long_integer_codes_keep_their_digits_in_python(command):
    codes = 1234567890123456789 + np.arange(60) % 3
    frame = pd.DataFrame({"shop": codes, "churn": np.where(codes % 3 == 0, "Yes", "No")})
    data = write(command, "data", frame)
    command.run("fit", data, "--categorical", "shop", "--radius=0.01", "-o", "model.json")
    model = wasserfit.load(command.folder / "model.json")
    for rows in (frame, frame.convert_dtypes(), frame[["shop"]].to_numpy()):
        assert_allclose(model.predict_proba(rows), probabilities(command, data), atol=1e-12)


def test_the_seed_gives_the_folds_of_random_state(command):
    frame = TRAIN[["age", "churn"]].dropna()
    data = write(command, "data", frame)
    scores = set()
    for seed in (0, 7):
        search = wasserfit.WassersteinClassifierCV(standardize=True, random_state=seed)
        scores.add(score := -search.fit(frame[["age"]], frame.churn).best_score_)
        found = command.json("fit", data, "--seed", seed)["cross_validation"]["score"]
        assert found == pytest.approx(score)
    assert len(scores) == 2
