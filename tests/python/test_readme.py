"""The README's Python example runs."""

import re
from pathlib import Path


def test_the_python_example():
    readme = (Path(__file__).parents[2] / "README.md").read_text()
    (example,) = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
    names = {}
    exec(example, names)
    assert names["model"].status_ == "optimal"
