"""Run the benchmarks, and write their tables into a page between its marker comments."""

import argparse
import importlib
import importlib.metadata
import os
import re
from pathlib import Path

import wasserfit
from pages import write

SECTIONS = (
    "generic",
    "packages",
    "specialised",
    "interfaces",
    "scaling",
    "command",
    "accuracy",
    "selection",
    "tables",
    "kernel_generic",
    "kernel_peers",
    "kernel_scale",
    "audits",
    "support",
    "networks",
    "dask_scale",
    "slow",
)
PACKAGES = ("scikit-learn", "clarabel", "ecos", "scs", "skglm", "rehline", "pot", "dro", "skwdro")


def hardware():
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    versions = ", ".join(f"{name} {importlib.metadata.version(name)}" for name in PACKAGES)
    return (
        f"Hardware: {processor[1] if processor else 'unknown'}, {os.cpu_count()} cores, "
        f"{wasserfit.instruction_set().upper()}.\nPeers: {versions}."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of the data sets")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--write", type=Path, metavar="PAGE")
    arguments = parser.parse_args()
    for name in arguments.only:
        text = importlib.import_module(name).run(arguments.data)
        if arguments.write:
            write(arguments.write, name, text)
            write(arguments.write, "hardware", hardware())


if __name__ == "__main__":
    main()
