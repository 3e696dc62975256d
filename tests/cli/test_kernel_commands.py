"""Kernels and classical models from the command line."""

import io
import resource

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import make_circles
from sklearn.linear_model import Ridge

import wasserfit
from wasserfit import WassersteinClassifier, kernels


@pytest.fixture
def rings(command):
    X, y = make_circles(200, noise=0.1, factor=0.4, random_state=0)
    table = pd.DataFrame({"a": 50 * X[:, 0], "b": X[:, 1], "inner": y})
    command.write("rings.csv", table.to_csv(index=False))
    return table


def test_the_model_is_the_one_that_python_fits(command, rings):
    result = command.json(
        "fit",
        "rings.csv",
        "--kernel",
        "matern:nu=2.5,length-scale=2",
        "--radius",
        0.01,
        "--radius-space",
        "input",
    )
    model = WassersteinClassifier(
        kernel=kernels.Matern(2, 2.5), radius=0.01, radius_space="input", standardize=True
    )
    model.fit(rings[["a", "b"]], rings.inner)
    assert result["kernel"] == "matern:length_scale=2,nu=2.5"
    assert result["worst_case_loss"] == pytest.approx(model.worst_case_loss_)
    assert result["feature_radius"] == pytest.approx(model.feature_radius_)


@pytest.mark.parametrize(
    "flags", [(), ("--fourier", 60), ("--nystroem", 30), ("--penalty", "l2"), ("--loss", "hinge")]
)
def test_fit_predict_evaluate_and_load(command, rings, flags):
    summary = command.run(
        "fit", "rings.csv", "--kernel", "gaussian", "--cv", 3, *flags, "-o", "m.json"
    ).stdout
    assert "gaussian:gamma=0.5" in summary or "gaussian:gamma=0.4999" in summary
    assert command.json("evaluate", "m.json", "rings.csv")["accuracy"] > 0.97
    written = pd.read_csv(io.StringIO(command.run("predict", "m.json", "rings.csv").stdout))
    model = wasserfit.load(command.folder / "m.json")
    assert written.prediction.tolist() == model.predict(rings).tolist()


def test_several_kernels_are_cross_validated(command, rings):
    result = command.json(
        "fit", "rings.csv", "--kernel", "none", "--kernel", "laplacian:gamma=1", "--radius", 0.01
    )
    assert [trial["kernel"] for trial in result["cross_validation"]["trials"]] == [
        "none",
        "laplacian:gamma=1",
    ]
    assert result["kernel"] == "laplacian:gamma=1"


def test_ridge_and_tikhonov(command, rings):
    command.write("g.csv", "2,0\n0,2\n")
    peer = Ridge(8).fit(rings[["a", "inner"]], rings.b)
    for flags in (("--alpha", 8), ("--alpha", 2, "--tikhonov", "g.csv")):
        result = command.json("fit", "rings.csv", "--target", "b", "--no-standardize", *flags)
        assert_allclose(list(result["coefficients"].values()), peer.coef_)
        assert result["objective"] >= result["lower_bound"] > 0


def test_a_matrix_whose_header_is_in_another_order_is_refused(command, rings):
    command.write("g.csv", "b,a\n2,0\n")
    command.refuses("reorder the columns", "fit", "rings.csv", "--tikhonov", "g.csv")


def test_a_period_in_standard_deviations_is_pointed_out(command, rings):
    assert (
        "--no-standardize"
        in command.run("fit", "rings.csv", "--kernel", "periodic", "--radius", 0.01).stderr
    )


def test_a_kernel_matrix_beyond_the_memory_is_refused(command):
    values = np.random.default_rng(0).normal(size=(40000, 2))
    command.write("tall.csv", pd.DataFrame(values, columns=["x", "y"]).to_csv(index=False))
    result = command.run(
        *("fit", "tall.csv", "--kernel", "gaussian"),
        status=2,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30)),
    )
    assert "GiB" in result.stderr
    assert "--fourier or --nystroem" in result.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--kernel rbf", "one of linear, gaussian"),
        ("--kernel gaussian:sigma=1", "no parameter 'sigma'; it takes gamma"),
        ("--kernel gaussian:0.1", "NAME:KEY=VALUE"),
        ("--kernel gaussian:gamma=wide", "takes a number"),
        ("--kernel gaussian --norm 1", "norm must be 2"),
        ("--kernel polynomial --fourier 10", "stationary"),
        ("--nystroem 10", "need a --kernel"),
        ("--alpha 1 --radius 1", "for a robust model"),
        ("--alpha 1 --norm inf", "no adversary"),
        ("--penalty l1 --radii 1,2", "alphas are for a classical model"),
    ],
)
def test_refusals(command, rings, flags, message):
    command.refuses(message, "fit", "rings.csv", *flags.split())
