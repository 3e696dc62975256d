"""The examples of the README and the guides run, but for those that build the project."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = (
    "README.md",
    "docs/kernels.md",
    "docs/audits.md",
    "docs/support.md",
    "docs/networks.md",
    "docs/choosing.md",
)


def examples(language, page="README.md"):
    found = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert found or (language == "sh" and page != "README.md")
    return found


def test_the_shell_and_python_examples(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for script in [text for page in PAGES for text in examples("sh", page)]:
        if not script.startswith("make "):
            subprocess.run(["sh", "-ec", script], cwd=tmp_path, check=True)
    assert (tmp_path / "predictions.csv").read_text().startswith("prediction,")
    for script in [text for page in PAGES for text in examples("python", page)]:
        subprocess.run([sys.executable, "-W", "error", "-c", script], cwd=tmp_path, check=True)


@pytest.mark.parametrize("program", examples("cpp"))
def test_the_cpp_example_is_the_one_that_ctest_compiles_and_runs(program):
    assert program == (ROOT / "examples" / "quick_start.cpp").read_text()


@pytest.mark.parametrize("page", ["docs/architecture.md", "docs/paper.md"])
def test_the_files_that_a_page_names_exist(page):
    paths = re.findall(r"`(\w+/[\w/.]*)`", (ROOT / page).read_text())
    roots = ROOT, ROOT / "src", ROOT / "python" / "wasserfit"
    assert len(paths) > 10
    assert [path for path in paths if not any((root / path).exists() for root in roots)] == []
