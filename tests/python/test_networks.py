"""Dense networks: what they learn, and what is proven about them."""

import pickle

import numpy as np
import pytest
import scipy.sparse
import scipy.special
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import load_diabetes, load_digits, make_moons, make_multilabel_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import average_precision_score
from sklearn.model_selection import train_test_split
from sklearn.utils.estimator_checks import parametrize_with_checks

import wasserfit
from helpers import NORMS, estimator, random_data, scores
from wasserfit import NetworkClassifier, NetworkRegressor, audit
from wasserfit.support import Box

pytestmark = pytest.mark.filterwarnings("ignore:the network was still improving")

ACTIVATIONS = {
    "relu": lambda z: np.maximum(z, 0),
    "tanh": np.tanh,
    "sigmoid": scipy.special.expit,
    "softmax": lambda z: scipy.special.softmax(z, axis=1),
    "elu": lambda z: np.where(z > 0, z, np.expm1(np.minimum(z, 0))),
}
PENALTIES = {"spectral": 2, "macs": 1, "mars": np.inf, "lasso": 2, "tikhonov": 2}


@pytest.mark.filterwarnings("ignore::wasserfit.ConstantModelWarning")
@parametrize_with_checks(
    [
        NetworkClassifier(max_iter=50),
        NetworkRegressor(max_iter=50),
        NetworkClassifier(hidden_layer_sizes=(), penalty="macs", standardize=True),
    ]
)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("penalty", PENALTIES)
def test_it_learns_and_its_weights_give_its_scores_and_its_bound(activation, penalty):
    X, y = make_moons(300, noise=0.1, random_state=0)
    model = NetworkClassifier(
        hidden_layer_sizes=(20, 9), activation=activation, penalty=penalty, random_state=0
    ).fit(X + 5, y)
    assert model.score(X + 5, y) > (0.8 if activation == "softmax" else 0.97)
    values = X + 5
    for weights, biases in zip(model.coefs_[:-1], model.intercepts_, strict=False):
        values = ACTIVATIONS[activation](values @ weights + biases)
    assert_allclose(
        model.decision_function(X + 5),
        (values @ model.coefs_[-1] + model.intercepts_[-1])[:, 0],
        atol=1e-10,
    )
    modulus = {"sigmoid": 0.25, "softmax": 0.5}.get(activation, 1)
    product = modulus**2 * np.prod([np.linalg.norm(W.T, PENALTIES[penalty]) for W in model.coefs_])
    assert product <= model.lipschitz_bound_ <= product * (1 + 1e-8)


@pytest.mark.parametrize("scale", [1e-4, 1, 1e5])
def test_the_defaults_need_no_tuning_at_any_scale(scale):
    X, y = load_digits(return_X_y=True)
    X, X_test, y, y_test = train_test_split(scale * X, y, random_state=0)
    model = NetworkClassifier(max_iter=40, random_state=0).fit(X, y)
    assert model.score(X_test, y_test) > 0.965
    assert_allclose(
        model.predict_proba(X),
        scipy.special.softmax(model.decision_function(X), axis=1),
        atol=1e-12,
    )
    X = np.random.default_rng(0).uniform(-1, 1, (500, 2))
    y = scale * (np.sin(3 * X[:, 0]) * X[:, 1] + 7)
    assert NetworkRegressor(random_state=0).fit(X / scale, y).score(X / scale, y) > 0.97


@pytest.mark.parametrize("loss", ["logistic", "smooth_hinge", "huber", "pinball"])
@pytest.mark.parametrize("penalty", ["spectral", "macs", "mars"])
def test_without_hidden_layers_it_is_the_robust_linear_model(loss, penalty):
    X, y = random_data(loss)
    linear = estimator(loss, radius=0.05, norm=PENALTIES[penalty]).fit(3 * X, y)
    kind = NetworkClassifier if loss in ("logistic", "smooth_hinge") else NetworkRegressor
    alpha = 0.05 * (0.5 if loss == "pinball" else 1)
    model = kind(loss, hidden_layer_sizes=(), penalty=penalty, alpha=alpha, tol=0, random_state=0)
    assert_allclose(
        audit.worst_case_loss(model.fit(3 * X, y), 3 * X, y, 0.05),
        linear.worst_case_loss_,
        rtol=2e-3,
    )


@pytest.mark.parametrize("penalty", PENALTIES)
def test_a_larger_alpha_gives_a_smaller_bound(penalty):
    X, y = load_digits(return_X_y=True)
    model = NetworkClassifier(
        hidden_layer_sizes=(40,), penalty=penalty, max_iter=15, random_state=0
    )
    with pytest.warns(wasserfit.ConstantModelWarning):
        bounds = [model.set_params(alpha=a).fit(X / 16, y).lipschitz_bound_ for a in (0, 0.01, 100)]
    assert bounds[0] > 1.1 * bounds[1]
    assert bounds[2] < 1e-3


@pytest.mark.parametrize(
    "parameters",
    [{"hidden_layer_sizes": (8,) * 4}, {"hidden_layer_sizes": (32,) * 6}, {"batch_size": 1}],
)
@pytest.mark.parametrize("seed", range(3))
def test_deep_layers_and_single_rows_do_not_collapse(parameters, seed):
    X = np.random.default_rng(0).normal(size=(400, 3))
    y = X[:, 0] * X[:, 1] + np.abs(X[:, 2])
    assert (
        NetworkRegressor(max_iter=60, random_state=seed, **parameters).fit(X, y).score(X, y) > 0.8
    )


def test_several_labels():
    X, y = make_multilabel_classification(600, random_state=0)
    model = NetworkClassifier(random_state=0).fit(X, y)
    assert model.predict(X).shape == y.shape
    assert average_precision_score(y, model.predict_proba(X)) > 0.9


def test_a_seed_fixes_the_network_whatever_the_threads_and_the_layout():
    X, y = load_digits(return_X_y=True)
    model = NetworkClassifier(max_iter=3, random_state=1)
    first = clone(model).set_params(n_jobs=1).fit(X, y).decision_function(X)
    assert_array_equal(clone(model).set_params(n_jobs=2).fit(X, y).decision_function(X), first)
    sparse = scipy.sparse.csr_array(X)
    assert_allclose(clone(model).fit(sparse, y).decision_function(sparse), first, atol=1e-3)
    assert not np.allclose(model.set_params(random_state=2).fit(X, y).decision_function(X), first)


def test_the_stopping_rule_and_early_stopping():
    X, y = load_diabetes(return_X_y=True)
    model = NetworkRegressor(max_iter=2000, tol=1e-2, n_iter_no_change=3, random_state=0).fit(X, y)
    assert model.n_iter_ == len(model.loss_curve_) < 200
    early = NetworkRegressor(alpha=0, early_stopping=True, validation_fraction=0.2, random_state=0)
    late = clone(early).set_params(early_stopping=False)
    assert early.fit(X[:200], y[:200]).score(X[200:], y[200:]) > late.fit(X[:200], y[:200]).score(
        X[200:], y[200:]
    )
    with pytest.warns(ConvergenceWarning, match="still improving"):
        NetworkRegressor(max_iter=1).fit(X, y)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"learning_rate": 1e4}, "diverged in epoch 1, at a learning rate of 1e\\+04"),
        ({"hidden_layer_sizes": (5, 0)}, "hidden_layer_sizes"),
        ({"hidden_layer_sizes": (10**6, 10**6)}, "number of weights"),
        ({"activation": "swish"}, "relu, tanh"),
        ({"penalty": "l2"}, "spectral, macs"),
        ({"momentum": 1}, "momentum"),
        ({"alpha": -1}, "alpha"),
        ({"batch_size": 0}, "batch_size"),
        ({"loss": "hinge"}, "classification"),
    ],
)
def test_refusals_name_the_cause(parameters, message):
    with pytest.raises(ValueError, match=message):
        NetworkRegressor(**parameters).fit(*load_diabetes(return_X_y=True))


def small_model(task, **parameters):
    X, y = random_data("squared", rows=40, features=3)
    y = {
        "regression": y,
        "binary": (y > 3).astype(int),
        "classes": np.digitize(y, [2, 4]),
        "labels": np.column_stack([y > 3, X[:, 0] > X[:, 0].mean()]).astype(int),
    }[task]
    model = NetworkRegressor("absolute") if task == "regression" else NetworkClassifier()
    return (
        model.set_params(hidden_layer_sizes=(8,), alpha=0.03, random_state=0, **parameters).fit(
            X, y
        ),
        X,
        y,
    )


@pytest.mark.parametrize("task", ["regression", "binary", "classes", "labels"])
def test_saving(task, tmp_path):
    model, X, y = small_model(task, standardize=True, activation="elu", penalty="mars")
    wasserfit.save(model, tmp_path / "model.json")
    for again in (wasserfit.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model))):
        assert again.get_params() == model.get_params()
        assert_array_equal(scores(again, X), scores(model, X))
        assert (again.lipschitz_bound_, again.loss_curve_) == (
            model.lipschitz_bound_,
            model.loss_curve_,
        )
        assert audit.worst_case_loss(again, X, y, 0.1) == audit.worst_case_loss(model, X, y, 0.1)


def losses_of(task, model, X, y):
    outputs = scores(model, X)
    if task == "regression":
        return np.abs(outputs - y)
    if task == "classes":
        return -scipy.special.log_softmax(outputs, axis=1)[np.arange(len(y)), y]
    return np.logaddexp(0, -(2 * y - 1) * outputs).reshape(len(y), -1).sum(axis=1)


def attack(loss, X, lengths, norm, units):
    """Walk each row that far up the gradient, in short straight steps."""
    X = X.copy()
    for _ in range(20):
        slopes = np.column_stack([loss(X + 1e-6 * e) - loss(X - 1e-6 * e) for e in np.diag(units)])
        sizes = np.abs(slopes)
        step = {
            1: np.sign(slopes) * (sizes == sizes.max(axis=1, keepdims=True)),
            2: slopes,
            np.inf: np.sign(slopes),
        }[norm]
        X += units * step * (lengths / 20 / (np.linalg.norm(step, norm, axis=1) + 1e-300))[:, None]
    return X


@pytest.mark.parametrize("task", ["regression", "binary", "classes", "labels"])
@pytest.mark.parametrize("norm", NORMS)
@pytest.mark.parametrize("activation", ["relu", "sigmoid"])
def test_a_gradient_attack_never_beats_the_certified_worst_case(task, norm, activation):
    model, X, y = small_model(task, activation=activation, standardize=activation == "relu")
    units = np.ones(3) if model.scale_ is None else model.scale_

    def loss(rows, truth=y):
        return losses_of(task, model, rows, truth)

    clean = loss(X).mean()
    assert_allclose(audit.worst_case_loss(model, X, y, 0, norm=norm), clean)
    for radius in (0.01, 0.5):
        bound = audit.worst_case_loss(model, X, y, radius, norm=norm)
        even = np.full(len(y), radius)
        steepest = np.argsort(loss(attack(loss, X, even, norm, units)) - loss(X))[-4:]
        for lengths in (even, np.isin(np.arange(len(y)), steepest) * 10 * radius):
            moved = attack(loss, X, lengths, norm, units)
            assert clean < loss(moved).mean() <= bound
            if task in ("binary", "classes"):
                risk = audit.risk_bounds(model, X, y, radius, norm=norm)
                assert risk.lower <= 1 - model.score(moved, y) <= risk.upper + 1e-12
                assert not risk.tight
    changed = y.copy()
    changed[:4] = (
        (y[:4] + 1) % (3 if task == "classes" else 2) if task != "regression" else y[:4] + 1
    )
    bound = audit.worst_case_loss(model, X, y, 0.001, norm=norm, label_cost=0.01)
    assert max(clean, loss(X, changed).mean()) <= bound + 1e-12


def test_the_bound_is_within_theorem_31():
    model, X, y = small_model("classes")
    theorem = losses_of("classes", model, X, y).mean() + 0.1 * np.sqrt(2) * model.lipschitz_bound_
    assert audit.worst_case_loss(model, X, y, 0.1) <= theorem
    with pytest.raises(ValueError, match="only bounded"):
        audit.worst_case_distribution(model, X, y, 0.1)
    with pytest.raises(ValueError, match="linear model"):
        audit.risk_bounds(model, X, y, 0.1, support=Box(-99, 99))


def test_the_default_alpha_keeps_scarce_noisy_rows_from_being_learnt_by_heart():
    X, X_test, y, y_test = train_test_split(*load_diabetes(return_X_y=True), random_state=1)
    assert NetworkRegressor(random_state=0).fit(X, y).score(X_test, y_test) > 0.1
