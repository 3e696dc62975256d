"""The search in C++, judged by scikit-learn's `GridSearchCV` around single fits."""

import signal
import time

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_wine, make_multilabel_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import make_scorer, mean_pinball_loss
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, PredefinedSplit, ShuffleSplit

import wasserfit
from helpers import random_data
from wasserfit import (
    WassersteinClassifier,
    WassersteinClassifierCV,
    WassersteinRegressor,
    WassersteinRegressorCV,
)

pytestmark = pytest.mark.filterwarnings("ignore::wasserfit.ConstantModelWarning")

RADII, COSTS = [0.2, 0.03, 0.004], [np.inf, 1.5, 0.3]
BINARY, NUMERIC = random_data("logistic", 120), random_data("squared", 120)
WINE = load_wine(return_X_y=True)
LABELS = make_multilabel_classification(120, 6, n_classes=3, random_state=0)
PINBALL = make_scorer(mean_pinball_loss, alpha=0.8, greater_is_better=False)


def expect_same_search(data, scoring, judge=None, cv=None, weights=None, **parameters):
    plain, tuned = WassersteinClassifier, WassersteinClassifierCV
    if data[1] is NUMERIC[1]:
        plain, tuned = WassersteinRegressor, WassersteinRegressorCV
    cv = cv or KFold(3, shuffle=True, random_state=0)
    parameters = {"standardize": True, "tol": 1e-8, **parameters}
    model = tuned(radii=RADII, label_costs=COSTS, cv=cv, scoring=scoring, **parameters)
    results = model.fit(*data, weights).cv_results_
    grid = [{key: [value] for key, value in pair.items()} for pair in results["params"]]
    search = GridSearchCV(plain(**parameters), grid, cv=cv, scoring=judge or scoring)
    search.fit(*data, **({} if weights is None else {"sample_weight": weights}))
    assert len(grid) == len(RADII) * len(COSTS)
    for key in ("split0_test_score", "split2_test_score", "mean_test_score", "std_test_score"):
        assert_allclose(results[key], search.cv_results_[key], rtol=1e-3, atol=1e-4)
    assert model.best_score_ == pytest.approx(search.best_score_, rel=1e-4)
    assert results["rank_test_score"][model.best_index_] == 1
    refit = plain(radius=model.radius_, label_cost=model.label_cost_, **parameters)
    assert_array_equal(model.coef_, refit.fit(*data, weights).coef_)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("data", "scoring", "judge", "parameters"),
    [
        (BINARY, None, "neg_log_loss", {}),
        (BINARY, "auc", "roc_auc", {"norm": np.inf}),
        (BINARY, "average_precision", None, {"class_weight": "balanced"}),
        (BINARY, None, "accuracy", {"loss": "smooth_hinge", "fit_intercept": False}),
        (BINARY, "neg_brier_score", None, {"norm": 1}),
        ((scipy.sparse.csr_array(BINARY[0]), BINARY[1]), "neg_log_loss", None, {}),
        (WINE, "log_loss", "neg_log_loss", {}),
        (WINE, "f1_macro", None, {}),
        (LABELS, "accuracy", None, {}),
        (LABELS, "roc_auc", None, {}),
        (NUMERIC, None, "neg_root_mean_squared_error", {}),
        (NUMERIC, "r2", None, {"norm": np.inf, "metric": "joint"}),
        (NUMERIC, None, "neg_mean_absolute_error", {"loss": "huber"}),
        (NUMERIC, None, PINBALL, {"loss": "pinball", "quantile": 0.8}),
    ],
)
def test_scores_are_those_of_separate_fits(data, scoring, judge, parameters, weighted):
    weights = np.random.default_rng(0).integers(0, 4, len(data[1])) if weighted else None
    expect_same_search(data, scoring, judge, weights=weights, **parameters)


@pytest.mark.parametrize("cv", [3, ShuffleSplit(3, test_size=0.3, random_state=0)])
def test_splitters(cv):
    expect_same_search(BINARY, "neg_log_loss", cv=cv)


def test_a_scorer_that_takes_no_weights():
    search = WassersteinRegressorCV(radii=2, cv=2, scoring=lambda model, X, y: model.score(X, y))
    with pytest.warns(UserWarning, match="not weighted"):
        weighted = search.fit(*NUMERIC, np.ones(120)).best_score_
    assert weighted == search.fit(*NUMERIC).best_score_


def test_a_failing_scorer_stops_the_other_folds():
    calls = []
    with pytest.raises(ZeroDivisionError):
        WassersteinClassifierCV(scoring=lambda *_: calls.append(0) or 1 / (len(calls) - 3)).fit(
            *BINARY
        )
    assert len(calls) < 300


def test_a_fold_without_weight_is_left_out():
    search = WassersteinClassifierCV(cv=KFold(4), scoring="f1").fit(*BINARY, np.arange(120) >= 30)
    assert np.isnan(search.cv_results_["split0_test_score"]).all()
    assert search.best_score_ > 0.5


def test_groups_stay_together():
    X, y = NUMERIC
    groups = np.arange(len(y)) // 7
    seen = []

    def scorer(model, X, y):
        seen.append(frozenset(groups[X.index]))
        return model.score(X, y)

    WassersteinRegressorCV(radii=[0.1], scoring=scorer).fit(
        pd.DataFrame(X).add_prefix("x"), y, groups=groups
    )
    assert sorted(group for fold in seen for group in fold) == sorted(set(groups))
    ours = WassersteinRegressorCV(cv=GroupKFold(3)).fit(X, y, groups=groups)
    same = WassersteinRegressorCV(cv=list(GroupKFold(3).split(X, y, groups))).fit(X, y)
    assert ours.best_score_ == same.best_score_


def test_default_folds_are_stratified_and_shuffled():
    X, y = np.arange(2000.0)[:, None], np.arange(2000) >= 1950
    folds = []
    WassersteinClassifierCV(
        radii=[1], label_costs=[np.inf], scoring=lambda _, X, y: folds.append((X, y)) or 0
    ).fit(X, y)
    assert [(len(y), y.sum()) for _, y in folds] == 5 * [(400, 10)]
    assert_array_equal(np.sort(np.concatenate([X for X, _ in folds]), axis=0), X)
    assert all(X.min() < 100 for X, _ in folds)


def test_nothing_is_learnt_from_the_validation_rows():
    X, y = BINARY
    split = PredefinedSplit(np.where(np.arange(len(y)) < 80, -1, 0))

    def fold_models(X, y):
        models = []
        WassersteinClassifierCV(
            radii=RADII,
            label_costs=COSTS,
            cv=split,
            standardize=True,
            class_weight="balanced",
            scoring=lambda model, X, y: models.append(model.coef_) or 0,
        ).fit(X, y)
        return models

    changed = np.vstack([X[:80], 1000 * X[80:]]), np.concatenate([y[:80], np.full(40, y[0])])
    assert_array_equal(fold_models(X, y), fold_models(*changed))


@pytest.mark.parametrize("norm", [1, 2, np.inf])
@pytest.mark.parametrize("loss", ["logistic", "smooth_hinge", "squared", "huber", "pinball"])
def test_the_default_grid_starts_just_below_the_constant_model(loss, norm):
    X, y = random_data(loss, 121)
    classifies = loss in ("logistic", "smooth_hinge")
    tuned = (WassersteinClassifierCV if classifies else WassersteinRegressorCV)(
        loss, norm=norm, radii=4, cv=2
    )
    first = tuned.fit(X, y).radii_[0]
    plain = (WassersteinClassifier if classifies else WassersteinRegressor)(loss, norm=norm)
    assert plain.set_params(radius=first).fit(X, y).coef_.any()
    assert not plain.set_params(radius=1.5 * first).fit(X, y).coef_.any()


def test_the_default_search_follows_the_units_and_ignores_names_and_threads():
    X, y = BINARY
    model = WassersteinClassifierCV().fit(X, y)
    assert len(set(model.cv_results_["param_label_cost"])) == 2
    scaled = WassersteinClassifierCV().fit(1000 * X + 5, np.where(y == y.max(), "a", "b"))
    assert_allclose(scaled.radii_, 1000 * model.radii_, rtol=1e-6)
    assert_allclose(scaled.label_costs_, 1000 * model.label_costs_, rtol=1e-6)
    assert scaled.best_index_ == model.best_index_
    alone = WassersteinClassifierCV(n_jobs=1).fit(X, y)
    assert_array_equal(alone.cv_results_["mean_test_score"], model.cv_results_["mean_test_score"])


def test_a_class_of_one_row_and_a_constant_target():
    X, y = WINE
    model = WassersteinClassifierCV(standardize=True).fit(X, np.append(y[:-1], 7))
    assert model.score(X, y) > 0.95
    rare = WassersteinClassifierCV(scoring="auc").fit(X, np.arange(len(y)) < 2)
    scores = [rare.cv_results_[f"split{k}_test_score"][rare.best_index_] for k in range(20)]
    assert np.isnan(scores).sum() == 12
    assert rare.best_score_ == pytest.approx(np.nanmean(scores))
    assert_allclose(WassersteinRegressorCV().fit(X, np.full(len(y), 3.0)).predict(X), 3)


def test_a_saved_search_is_the_model_that_it_chose(tmp_path):
    model = WassersteinClassifierCV(label_costs=[2.0]).fit(*BINARY)
    wasserfit.save(model, tmp_path / "model.json")
    loaded = wasserfit.load(tmp_path / "model.json")
    assert (loaded.radius, loaded.label_cost) == (model.radius_, 2)
    assert_array_equal(loaded.predict_proba(BINARY[0]), model.predict_proba(BINARY[0]))


def test_folds_that_miss_the_tolerance_are_reported():
    with pytest.warns(ConvergenceWarning) as caught:
        WassersteinClassifierCV(max_iter=1).fit(*BINARY)
    assert any("on the folds missed tol" in str(warning.message) for warning in caught)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"radii": [-1.0]}, "each of radii"),
        ({"radii": []}, "at least one"),
        ({"radii": 0}, "number of radii"),
        ({"label_costs": [0]}, "each of label_costs"),
        ({"scoring": "rmse"}, "not for classification"),
        ({"scoring": "best"}, "scoring"),
        ({"cv": [([0, 1, 999], [2])]}, "one of the data's"),
        ({"cv": [([0, 1], [2])], "scoring": "auc"}, "undefined on every fold"),
        ({"scoring": lambda *_: int("oops")}, "oops"),
    ],
)
def test_refusals_leave_the_earlier_model(parameters, message):
    model = WassersteinClassifierCV().fit(*BINARY)
    coefficients, radius = model.coef_, model.radius_
    with pytest.raises(ValueError, match=message):
        model.set_params(**parameters).fit(*BINARY)
    assert (model.coef_ is coefficients, model.radius_) == (True, radius)


def test_ctrl_c_stops_a_search():
    data = random_data("logistic", 100000, 40)
    earlier = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        WassersteinClassifierCV("hinge", radii=5000).fit(*data)
    signal.signal(signal.SIGALRM, earlier)
    assert time.monotonic() - start < 10
