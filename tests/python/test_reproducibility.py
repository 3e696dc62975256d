"""The same model whatever the threads and the processor."""

import json
import os
import platform
import shutil
import subprocess

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal

from helpers import LOSSES, NORMS, estimator, random_data
from wasserfit import WassersteinClassifier


def assert_threads_do_not_matter(model, X, y):
    fits = [vars(model.set_params(n_jobs=jobs).fit(X, y)).copy() for jobs in (1, 2)]
    for name in ("coef_", "intercept_", "worst_case_loss_", "lower_bound_"):
        assert_array_equal(fits[0][name], fits[1][name])


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize(
    ("rows", "features", "sparse"),
    [(30000, 40, False), (9000, 100, True), (400, 700, False), (900, 2000, True)],
)
def test_one_thread_or_two(loss, rows, features, sparse):
    X, y = random_data(loss, rows, features)
    if sparse:
        X = scipy.sparse.csr_array(X * (np.random.default_rng(0).random(X.shape) < 15 / features))
    model = estimator(loss, norm=NORMS[LOSSES.index(loss) % 3], label_cost=5)
    assert_threads_do_not_matter(model, X, y)


def test_classes_fitted_side_by_side():
    X, y = random_data("squared", 4000, 20)
    assert_threads_do_not_matter(WassersteinClassifier(), X, np.digitize(y, [2, 3, 4]))


@pytest.fixture
def optimum(tmp_path):
    def run(loss, prefix=(), allowed=""):
        np.savetxt(
            tmp_path / "data.csv", np.column_stack(random_data(loss, 1003, 37)), delimiter=","
        )
        environment = {**os.environ, "WASSERFIT_INSTRUCTION_SET": allowed}
        command = [*prefix, shutil.which("wasserfit")]
        arguments = [
            "fit",
            tmp_path / "data.csv",
            "--loss",
            loss,
            "--label-cost=1",
            "--tol=1e-9",
            "--json",
        ]
        version = subprocess.check_output([*command, "--version"], env=environment, text=True)
        result = subprocess.check_output([*command, *arguments], env=environment)
        return json.loads(result)["worst_case_loss"], version

    return run


@pytest.mark.parametrize("loss", LOSSES)
def test_each_instruction_set(optimum, loss):
    expected, version = optimum(loss, allowed="baseline")
    assert "(baseline)" in version
    for allowed in ("avx2", "avx512"):
        assert optimum(loss, allowed=allowed)[0] == pytest.approx(expected, rel=1e-9)


@pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"), reason="needs qemu-user"
)
@pytest.mark.parametrize(("processor", "chosen"), [("Nehalem", "baseline"), ("Haswell", "avx2")])
@pytest.mark.parametrize("loss", ["logistic", "squared"])
def test_older_processors(optimum, processor, chosen, loss):
    value, version = optimum(loss, prefix=["qemu-x86_64", "-cpu", processor])
    assert f"({chosen})" in version
    assert value == pytest.approx(optimum(loss)[0], rel=1e-9)
