"""The examples of the README and the guides run, but for those that build the project."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = ("README.md", "docs/kernels.md", "docs/audits.md", "docs/support.md", "docs/networks.md")


def examples(language, page="README.md"):
    found = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert found
    return found


def test_the_shell_and_python_examples(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for script in examples("sh"):
        if not script.startswith("make "):
            subprocess.run(["sh", "-ec", script], cwd=tmp_path, check=True)
    assert (tmp_path / "predictions.csv").read_text().startswith("prediction,")
    for script in [text for page in PAGES for text in examples("python", page)]:
        subprocess.run([sys.executable, "-W", "error", "-c", script], cwd=tmp_path, check=True)


@pytest.mark.parametrize("program", examples("cpp"))
def test_the_cpp_example_is_the_one_that_ctest_compiles_and_runs(program):
    assert program == (ROOT / "examples" / "quick_start.cpp").read_text()
