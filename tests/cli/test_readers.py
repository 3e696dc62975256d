"""Files as people save them give the clean file's model, or a message that names the cause."""

import gzip

import pytest

TABLE = "a,b,y\n1.5,2,yes\n-0.25,3,no\n2.5,1,yes\n0.5,4,no\n1,1,no\n"
LIBSVM = "+1 1:1.5 2:2\n-1 1:-0.25 3:3\n+1 1:2.5\n-1\n-1 2:1 3:1\n"


def fitted(command, contents, *flags):
    result = command.json("fit", command.write("data", contents), *flags)
    return result["rows"], result["intercept"], list(result["coefficients"].values())


TABLES = {
    "semicolons and decimal commas": TABLE.replace(",", ";").replace(".", ","),
    "tabs": TABLE.replace(",", "\t"),
    "aligned with spaces": TABLE.replace(",", "   "),
    "spaces around values": TABLE.replace(",", " , "),
    "quotes": '"' + TABLE.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "byte-order mark and CRLF": "\ufeff" + TABLE.replace("\n", "\r\n"),
    "carriage returns": TABLE.replace("\n", "\r"),
    "empty rows": TABLE.replace("no\n", "no\n\n,,\n"),
    "empty last columns": TABLE.replace("\n", ",,\n"),
    "title": "Results for May\n\n" + TABLE,
    "title with a comma": "Results, May\n" + TABLE,
    "title rows": "Report,,\nExported:,2030-01-01,\n,,\n" + TABLE,
    "joined files": TABLE.replace("0.5,", "a,b,y\n0.5,"),
    "totals": TABLE + "Total,11,\n",
    "no header": TABLE[6:],
    "mixed case": TABLE.replace("1,no", "1, No."),
    "row numbers": "".join(f"{i or ''},{line}\n" for i, line in enumerate(TABLE.splitlines())),
    "R's row numbers": "".join(
        f"{i},{line}\n" if i else line + "\n" for i, line in enumerate(TABLE.splitlines())
    ),
    "a row without a target": TABLE + "9,9,\n",
    "currency and per cent": TABLE.replace("1.5,2,", "$1.50,200%,").replace("-0.25", "($0.25)"),
    "semicolons within a text column": "".join(
        f'"{"x" + ";" * i}",{line}\n' for i, line in enumerate(TABLE.splitlines())
    ),
    "years as names": TABLE.replace("a,b", "2019,2020"),
    "gzip": gzip.compress(TABLE.encode(), mtime=0),
}


@pytest.mark.parametrize("form", TABLES)
def test_tables(command, form):
    assert fitted(command, TABLES[form]) == fitted(command, TABLE)


LIBSVM_FILES = {
    "indices from 0": LIBSVM.replace(" 1:", " 0:").replace(" 2:", " 1:").replace(" 3:", " 2:"),
    "unsorted": LIBSVM.replace("1:1.5 2:2", "2:2 1:1.5"),
    "comments": "# note: made up\n" + LIBSVM.replace("\n", " # id:7\n"),
    "queries": LIBSVM.replace("+1", "+1 qid:3"),
    "CRLF, tabs and no last newline": LIBSVM.replace("\n", " \r\n").replace(" ", "\t").strip(),
    "other labels": LIBSVM.replace("+1", "2.0").replace("-1", "1"),
    "gzip": gzip.compress(LIBSVM.encode(), mtime=0),
}


@pytest.mark.parametrize("form", LIBSVM_FILES)
def test_libsvm_files(command, form):
    assert fitted(command, LIBSVM_FILES[form]) == fitted(command, LIBSVM)


def test_a_file_of_many_chunks(command):
    rows, intercept, coefficients = fitted(
        command, LIBSVM_FILES["comments"] * 20000, "--radius=0.1"
    )
    expected = fitted(command, LIBSVM, "--radius=0.1")
    assert rows == 100000
    assert [intercept, *coefficients] == pytest.approx([expected[1], *expected[2]], abs=1e-2)
    command.refuses("line 100001: 'x'", "fit", command.write("data", LIBSVM * 20000 + "1 x\n"))


def test_lines_to_skip(command):
    assert fitted(command, "x;1;2;3\n4,5,6\n" + TABLE, "--skip=2") == fitted(command, TABLE)


@pytest.mark.parametrize(
    ("contents", "rows"),
    [
        ("0,1,2\n" + "".join(f"{k}.5,{k % 3},{k % 2}\n" for k in range(8)), 8),
        ("Ann,red,yes\nBo,red,no\nCy,blue,yes\n", 3),
        (2 * "colour,y\nred,no\nblue,yes\n", 4),
    ],
)
def test_whether_the_first_row_is_a_header(command, contents, rows):
    assert fitted(command, contents)[0] == rows


def test_stray_quotes_that_swallow_rows_are_pointed_out(command):
    result = command.run("fit", command.write("data", 'a,b,y\n1,x,no\n2,",yes\n3,x,no\n4,",yes\n'))
    assert "line 3: a quoted value holds" in result.stderr


def test_a_class_of_one_row_is_pointed_out(command):
    result = command.run("fit", command.write("data", TABLE + "3,3,yse\n"))
    assert "line 7: the class 'yse' has no other row" in result.stderr


def test_standard_input_and_encodings(command):
    assert command.json("fit", "-", input=TABLE)["intercept"] == fitted(command, TABLE)[1]
    for encoding in ("windows-1252", "UTF-16"):
        command.write("data", TABLE.replace("a,", "é,").encode(encoding))
        command.refuses("--encoding", "fit", "data")
        assert "é" in command.json("fit", "data", "--encoding", encoding)["coefficients"]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("", "has no rows"),
        ("a,b,y\n", "no rows"),
        (TABLE.replace("2.5", "tall"), "line 4, column 'a': 'tall' is not a number"),
        (TABLE.replace("2.5", "inf"), "line 4, column 'a': 'inf' is not a number"),
        ("a,y\n1,\n2,NA\n", "missing in every row"),
        (TABLE.replace("4,no", "4,no,7"), "line 5: 4 values"),
        (TABLE.replace("0.5", '"0.5'), "line 5: a quotation mark"),
        (TABLE.replace("a,b", "a,a"), "more than one column named 'a'"),
        ("a;y\n1.200;1\n950;2\n", "--decimal"),
        ("a,y\n1,no\n2,no\n", "the target, y, has only one class"),
        ("a;y\n1,234;1\n2,500;2\n", "--decimal"),
        (
            "x,y\n" + "".join(f"{i},{i}\n" for i in range(30)) + "1,oops\n",
            "line 32: the target 'oops'",
        ),
        ("x,y\n1,2.5\n2,oops\n3,1.5\n", "line 3: the target 'oops'"),
        (LIBSVM.replace("3:3", "3:nan"), "line 2: '3:nan' is not index:number"),
        (LIBSVM.replace("3:3", "2000000000:3"), "above the limit"),
        (gzip.compress(TABLE.encode(), mtime=0)[:-12], "cut short"),
    ],
)
def test_refusals(command, contents, message):
    command.refuses(message, "fit", command.write("data", contents))


@pytest.mark.parametrize(
    ("training", "row", "same_rows"),
    [
        (TABLE, "a,b,y\n2,1,no\n", ["b,id,a\n1,x7,2\n", "2,1\n", "2,1,no\n"]),
        (LIBSVM, "1 1:2 3:0\n", ["1 1:2\n", "1 1:2 9:5\n", "2,0,0\n"]),
        (LIBSVM_FILES["indices from 0"], "1 0:0 1:2\n", ["1 1:2\n"]),
    ],
)
def test_features_are_matched_at_prediction(command, training, row, same_rows):
    command.run("fit", command.write("data", training), "-o", "model.json")
    expected = command.run("predict", "model.json", "-", input=row).stdout
    for other in same_rows:
        assert command.run("predict", "model.json", "-", input=other).stdout == expected


def test_a_file_that_does_not_suit_the_model(command):
    command.run("fit", command.write("data", TABLE), "-o", "model.json")
    for contents, message in [
        ("a,y\n1,no\n", "lacks columns that the model needs: 'b'"),
        ("a,b\n1,2\n", "no target column 'y'"),
        ("a,b,y\n1,2,yep\n", "never saw the class 'yep'; its classes are 'no', 'yes'"),
    ]:
        command.refuses(message, "evaluate", "model.json", command.write("other", contents))
