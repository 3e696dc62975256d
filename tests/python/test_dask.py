"""Fits on a cluster of worker processes, judged by the fit on one machine."""

import itertools
import os
import tracemalloc

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import is_classifier

import wasserfit
import wasserfit.dask
from conic_model import CLASSIFICATION_LOSSES
from helpers import LOSSES, NORMS, estimator, random_data, scores
from wasserfit import NetworkClassifier, PiecewiseAffine, audit, kernels
from wasserfit.support import Box

ROWS = 120_000
CHUNKS = (0, 50_000, 1, 0, 29_999, 40_000)


@pytest.fixture(scope="module", autouse=True)
def client():
    cluster = LocalCluster(
        host="127.0.0.1", n_workers=2, threads_per_worker=1, dashboard_address=None
    )
    with cluster, Client(cluster) as connected:
        yield connected


def distributed(loss, **parameters):
    return getattr(wasserfit.dask, type(estimator(loss)).__name__)(loss, **parameters)


def cut(values, chunks=CHUNKS):
    """Blocks that lie on the workers."""
    edges = np.cumsum([0, *chunks])
    blocks = Client.current().scatter(
        [values[a:b] for a, b in itertools.pairwise(edges)], hash=False
    )
    shapes = [(size, *values.shape[1:]) for size in chunks]
    graph = {
        (blocks[0].key + "-cut", k, *[0] * (values.ndim - 1)): block
        for k, block in enumerate(blocks)
    }
    sizes = (tuple(shape[0] for shape in shapes), *((size,) for size in values.shape[1:]))
    return da.Array(graph, blocks[0].key + "-cut", sizes, meta=values[:0])


def assert_as_local(model, X, y, weights=None):
    local = getattr(wasserfit, type(model).__name__)(**model.get_params(deep=False)).fit(
        X, y, weights
    )
    model.fit(cut(X), cut(y), None if weights is None else cut(weights))
    assert_allclose(model.radius_, local.radius_, rtol=1e-9)
    assert_allclose(model.worst_case_loss_, local.worst_case_loss_, rtol=2e-6)
    assert np.all(model.lower_bound_ <= local.worst_case_loss_ * (1 + 1e-10))
    assert np.all(model.duality_gap_ <= 1e-6)
    assert 2 <= model.n_passes_ <= 15
    if np.ndim(model.worst_case_loss_) == 0 and not model.get_params().get("class_weight"):
        own = audit.worst_case_loss(model, X, y, model.radius_, sample_weight=weights)
        assert_allclose(own, model.worst_case_loss_, rtol=1e-6)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("norm", NORMS)
def test_every_loss_and_norm_on_sorted_rows_in_uneven_partitions(loss, norm):
    X, y = random_data(loss, ROWS, 6)
    order = np.argsort(y, kind="stable")
    parameters = {
        1: {"radius": 0.01, "label_cost": 1.0},
        2: {},
        np.inf: {"radius": 0.02, "standardize": True},
    }[norm]
    weights = np.arange(ROWS) % 3.0 if norm == np.inf else None
    assert_as_local(distributed(loss, norm=norm, **parameters), X[order], y[order], weights)


@pytest.mark.parametrize(
    ("loss", "parameters"),
    [
        ("logistic", {"class_weight": "balanced", "standardize": True}),
        ("hinge", {"fit_intercept": False, "feature_costs": [1, np.inf, 0, 2, 1, 1]}),
        ("huber", {"radius": 0.01, "label_cost": 0.5, "metric": "joint"}),
        ("absolute", {"radius": 0.01, "feature_costs": np.eye(6) + np.tri(6) / 5}),
        ("pinball", {"radius": 0, "quantile": 0.9}),
        (PiecewiseAffine([-2, -0.5, 0, 1], [0, 0.5, 0.1, -1]), {"radius": 0.01}),
        (
            "logistic",
            {
                "kernel": kernels.RandomFourierFeatures(n_components=30, random_state=0),
                "standardize": True,
            },
        ),
        (
            "squared",
            {
                "kernel": kernels.RandomFourierFeatures(n_components=30, random_state=0),
                "radius": 0.01,
                "radius_space": "input",
            },
        ),
    ],
)
def test_the_other_parameters(loss, parameters):
    assert_as_local(distributed(loss, **parameters), *random_data(loss, ROWS, 6, seed=1))


@pytest.mark.parametrize("loss", ["logistic", "hinge", "squared"])
def test_sparse_blocks_and_columns_that_are_rare_constant_or_far_from_zero(loss):
    X, y = random_data(loss, ROWS, 6)
    X[:, 1:] *= np.random.default_rng(0).random((ROWS, 5)) < [0.3, 0.3, 0.1, 0.01, 0]
    assert_as_local(distributed(loss, standardize=True), scipy.sparse.csr_matrix(X), y)
    assert_as_local(distributed(loss, standardize=True), X + np.array([1e6, 0, 0, 0, 0, 3]), y)


def test_a_huge_radius_gives_exact_zeros():
    X, y = random_data("logistic", ROWS, 3)
    with pytest.warns(wasserfit.ConstantModelWarning):
        assert not distributed("logistic", radius=9).fit(cut(X), cut(y)).coef_.any()


@pytest.mark.filterwarnings("ignore::wasserfit.ConstantModelWarning")
def test_several_classes_and_labels():
    X, target = random_data("squared", ROWS, 4)
    assert_as_local(distributed("hinge"), X, np.array(["a", "b", "c"])[np.digitize(target, [2, 4])])
    assert_as_local(
        distributed("logistic"), X, np.column_stack([target > 3, target > 5]).astype(int)
    )


def test_a_data_frame_gives_an_ordinary_model_with_lazy_predictions(tmp_path):
    X, y = random_data("logistic", 3000, 3)
    table = pd.DataFrame(X, columns=list("abc")).assign(y=np.where(y > 0, "yes", "no"))
    dd.from_pandas(table, npartitions=4).to_parquet(tmp_path / "rows")
    lazy = dd.read_parquet(tmp_path / "rows")
    model = distributed("logistic").fit(lazy[list("abc")], lazy["y"])
    wasserfit.save(model, tmp_path / "model.json")
    local = wasserfit.load(tmp_path / "model.json")
    for method in ("predict", "predict_proba", "decision_function"):
        result = getattr(model, method)(lazy[list("abc")])
        assert dask.is_dask_collection(result)
        assert_array_equal(result.compute(), getattr(local, method)(table[list("abc")]))
    assert model.score(lazy[list("abc")], table["y"]) == pytest.approx(
        local.score(table[list("abc")], table["y"])
    )
    other = distributed("logistic").fit(lazy[list("abc")], lazy["y"].repartition(npartitions=3))
    assert_allclose(other.coef_, model.coef_, rtol=1e-12)
    with pytest.raises(ValueError, match="same order"):
        model.predict(lazy[list("cba")])


@pytest.mark.parametrize("loss", ["logistic", "huber"])
def test_bounds_and_scores(loss):
    X, y = random_data(loss, ROWS, 4)
    model, radii, weights = distributed(loss).fit(X, y), [0, 0.001, 0.1], 1.0 + np.arange(ROWS) % 2
    bounds = audit.risk_bounds if is_classifier(model) else audit.error_bounds
    exact = bounds(model, X, y, radii, label_cost=2, sample_weight=weights)
    found = bounds(model, cut(X), cut(y), radii, label_cost=2, sample_weight=cut(weights))
    assert_allclose(found, exact, atol=1e-6)
    assert np.all((found.lower <= exact.lower + 1e-12) & (exact.upper <= found.upper + 1e-12))
    assert_allclose(model.score(cut(X), cut(y)), model.score(X, y))
    method = model.decision_function if loss in CLASSIFICATION_LOSSES else model.predict
    assert_allclose(method(cut(X)).compute(), scores(model, X), atol=1e-12)


def test_bad_data_gives_the_local_error():
    X, y = random_data("hinge", ROWS, 3)
    spoilt = X.copy()
    spoilt[70_000, 2] = np.nan
    for data in (
        (spoilt, y, None),
        (X, np.abs(y), None),
        (X, y, -np.abs(y)),
        (X, y, 0 * y),
        (X, y, 1 + y),
    ):
        with pytest.raises(ValueError, match=r"\w") as local:
            estimator("hinge").fit(*data)
        with pytest.raises(ValueError, match=r"\w") as ours:
            distributed("hinge").fit(*(None if part is None else cut(part) for part in data))
        assert str(ours.value) == str(local.value)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (distributed("hinge", support=Box(-99, 99)), "a support set does not distribute"),
        (distributed("hinge", kernel=kernels.Gaussian()), "exact kernel"),
        (NetworkClassifier(), "NetworkClassifier would load.*network"),
    ],
)
def test_what_does_not_distribute_is_refused(model, message):
    X, y = random_data("hinge")
    with pytest.raises(ValueError, match=message):
        model.fit(da.from_array(X), da.from_array(y))


def test_a_memory_mapped_array_is_not_copied(tmp_path):
    X, y = random_data("logistic", ROWS, 20)
    np.save(tmp_path / "X.npy", X)
    tracemalloc.start()
    model = estimator("logistic").fit(np.load(tmp_path / "X.npy", mmap_mode="r"), y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 4
    assert_array_equal(model.coef_, estimator("logistic").fit(X, y).coef_)


def test_a_worker_that_dies_in_a_pass_changes_nothing(tmp_path):
    def block(number, counter):
        with open(counter, "a") as file:
            file.write(".")
        if os.path.getsize(counter) == 10 and counter.endswith("fatal"):
            os._exit(1)
        rows = np.random.default_rng(number).normal(size=(30_000, 4))
        return rows + np.arange(30_000)[:, None] % 2

    def fit(counter):
        blocks = [dask.delayed(block)(k, str(tmp_path / counter)) for k in range(4)]
        X = da.concatenate([da.from_delayed(one, (30_000, 4), float) for one in blocks])
        return distributed("hinge").fit(X, da.arange(ROWS, chunks=30_000) % 2)

    calm, troubled = fit("calm"), fit("fatal")
    assert (tmp_path / "fatal").stat().st_size > (tmp_path / "calm").stat().st_size
    assert_allclose(troubled.coef_, calm.coef_, rtol=1e-9)
    assert troubled.n_passes_ == calm.n_passes_
