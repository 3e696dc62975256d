"""How time and memory grow with ten times the rows."""

import re
from pathlib import Path

import scipy.sparse

from datasets import load
from measure import isolated, milliseconds, time_wasserfit, times
from pages import Table

PAIRS = [("dense 200000x50", "dense 2000000x50"), ("text 30000x50000", "text 300000x50000")]


def kilobytes(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def time_and_memory(folder, name, loss):
    X, y = load(folder, name)
    size = X.data.nbytes + X.indices.nbytes if scipy.sparse.issparse(X) else X.nbytes
    yield None
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak of the resident memory
    before = kilobytes("VmRSS")
    seconds, _ = time_wasserfit(X, y, loss)
    yield seconds, 1024 * (kilobytes("VmHWM") - before) / size


def run(folder):
    table = Table("data", "loss", "ms", "ten times the rows, ms", "growth", "memory / data")
    growths, shares = [], []
    for pair in PAIRS:
        for loss in ("logistic", "hinge"):
            (small, _), (large, share) = (
                isolated(time_and_memory, folder, name, loss, limit=60) for name in pair
            )
            growths.append(large / small)
            shares.append(share)
            table.add(
                pair[0],
                loss,
                milliseconds(small),
                milliseconds(large),
                times(large / small),
                f"{share:.2f}",
            )
    return table.under(
        f"Time grows at most {times(max(growths))}, "
        f"and the fit's own memory is at most {max(shares):.2f} of the data's."
    )
