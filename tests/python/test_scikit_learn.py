"""The estimators within scikit-learn."""

import doctest
import multiprocessing
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_breast_cancer, load_wine, make_multilabel_classification
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.estimator_checks import parametrize_with_checks

import wasserfit
from helpers import random_data
from wasserfit import (
    RegularizedClassifier,
    RegularizedClassifierCV,
    RegularizedRegressor,
    RegularizedRegressorCV,
    WassersteinClassifier,
    WassersteinClassifierCV,
    WassersteinRegressor,
    WassersteinRegressorCV,
    kernels,
)


@pytest.mark.filterwarnings("ignore::wasserfit.ConstantModelWarning")
@parametrize_with_checks(
    [
        WassersteinClassifier(),
        WassersteinClassifier("hinge", label_cost=5.0, standardize=True),
        WassersteinClassifier("hinge"),
        WassersteinClassifier("smooth_hinge", norm=1),
        WassersteinRegressor(),
        WassersteinRegressor("huber", norm=np.inf),
        WassersteinClassifierCV(),
        WassersteinClassifierCV("hinge", radii=3, cv=3),
        WassersteinRegressorCV(),
        WassersteinClassifier(kernel=kernels.Gaussian()),
        WassersteinClassifier("hinge", kernel=kernels.Laplacian(), standardize=True),
        WassersteinRegressor(kernel=kernels.Gaussian(), radius_space="input"),
        WassersteinRegressor("huber", kernel=kernels.Matern(3.0)),
        WassersteinClassifierCV(kernels=[kernels.Gaussian()], cv=3),
        RegularizedClassifier(),
        RegularizedClassifier("hinge", kernel=kernels.Gaussian()),
        RegularizedClassifier(penalty="l1", alpha=0.1),
        RegularizedRegressor(),
        RegularizedRegressor(penalty="l1"),
        RegularizedRegressor(kernel=kernels.Gaussian()),
        RegularizedRegressor("epsilon_insensitive", kernel=kernels.Gaussian(), alpha=0.5),
        RegularizedClassifierCV(),
        RegularizedRegressorCV(),
        kernels.RandomFourierFeatures(),
        kernels.Nystroem(),
    ]
)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_pipeline_grid_search_and_pickle():
    X, y = load_breast_cancer(return_X_y=True)
    pipeline = make_pipeline(StandardScaler(), WassersteinClassifier())
    search = GridSearchCV(
        pipeline, {"wassersteinclassifier__radius": [0.003, 0.8]}, scoring="neg_log_loss"
    ).fit(X, y)
    assert search.best_params_ == {"wassersteinclassifier__radius": 0.003}
    assert_array_equal(pickle.loads(pickle.dumps(search)).predict_proba(X), search.predict_proba(X))


def test_a_regressor_in_a_grid_search():
    X, y = random_data("squared", 200)
    search = GridSearchCV(WassersteinRegressor(), {"radius": [0.01, 0.6]}).fit(X, y)
    assert search.best_params_ == {"radius": 0.01}
    assert_array_equal(pickle.loads(pickle.dumps(search)).predict(X), search.predict(X))


@pytest.mark.parametrize(
    "data",
    [load_wine(return_X_y=True), make_multilabel_classification(n_classes=3, random_state=0)],
)
def test_several_classes_or_labels_are_one_against_the_rest(data):
    X, y = data
    model = WassersteinClassifier(radius=0.02, standardize=True).fit(X, y)
    separate = OneVsRestClassifier(WassersteinClassifier(radius=0.02, standardize=True)).fit(X, y)
    assert_allclose(model.worst_case_loss_, [one.worst_case_loss_ for one in separate.estimators_])
    assert_allclose(model.predict_proba(X), separate.predict_proba(X), atol=1e-9)
    assert_array_equal(model.predict(X), separate.predict(X))


@pytest.mark.parametrize("class_weight", ["balanced", {0: 3, 2: 0.5}])
def test_class_weights_are_sample_weights(class_weight):
    X, y = load_wine(return_X_y=True)
    model = WassersteinClassifier(standardize=True, class_weight=class_weight).fit(X, y)
    same = WassersteinClassifier(standardize=True).fit(X, y, compute_sample_weight(class_weight, y))
    assert_allclose(model.coef_, same.coef_, rtol=1e-6)


def test_a_misspelt_class_weight_is_refused():
    with pytest.raises(ValueError, match="'Yes'"):
        WassersteinClassifier(class_weight={"Yes": 2}).fit([[0], [1]], ["no", "yes"])


def test_probabilities_far_from_the_data_are_finite():
    X, y = load_wine(return_X_y=True)
    model = WassersteinClassifier(standardize=True).fit(X, y)
    model.intercept_ = model.intercept_ - 5000
    assert_allclose(model.predict_proba(X).sum(axis=1), 1)
    assert_array_equal(model.predict_proba(X).argmax(axis=1), model.predict(X))


def test_the_predicted_class_is_the_likeliest_even_where_sigmoids_round_to_1():
    X, y = load_wine(return_X_y=True)
    model = WassersteinClassifier(standardize=True).fit(X, y)
    model.intercept_ = model.intercept_ + 5000
    assert_array_equal(model.predict_proba(X).argmax(axis=1), model.predict(X))


def test_labelled_feature_costs_are_matched_by_name():
    X, y = random_data("logistic", features=3)
    model = WassersteinClassifier(feature_costs=pd.Series({"c": 0, "a": 1, "b": 1}))
    assert list(model.fit(pd.DataFrame(X, columns=list("abc")), y).coef_[0] == 0) == [0, 0, 1]


@pytest.mark.parametrize("dtype", ["Int64", "boolean", "category", "string", object])
def test_labels_of_pandas_types(dtype):
    X, y = [[0.0], [1.0], [2.0], [3.0]], pd.Series([0, 0, 1, 1]).astype(dtype)
    assert list(map(str, WassersteinClassifier().fit(X, y).predict(X))) == list(map(str, y))
    with pytest.raises(ValueError, match="missing"):
        WassersteinClassifier().fit(X, y.shift())


def test_only_the_logistic_loss_has_probabilities():
    assert not hasattr(WassersteinClassifier("hinge"), "predict_proba")


def test_verbose_reports_each_step(capsys):
    model = WassersteinClassifier(verbose=1).fit(*random_data("logistic"))
    assert capsys.readouterr().err.count("gap") == model.n_iter_


def threaded_fit(_=None):
    return WassersteinClassifier().fit(*random_data("logistic", 20000, 20)).worst_case_loss_


def test_a_forked_process_can_fit_after_its_parent():
    expected = threaded_fit()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(threaded_fit).get(timeout=60) == expected


@pytest.mark.parametrize(
    "name",
    [
        "WassersteinClassifier",
        "WassersteinClassifierCV",
        "WassersteinRegressor",
        "WassersteinRegressorCV",
        "PiecewiseAffine",
        "NetworkClassifier",
        "NetworkRegressor",
    ],
)
@pytest.mark.filterwarnings("ignore:the network was still improving")
def test_docstring_examples(name):
    (example,) = doctest.DocTestFinder(recurse=False).find(
        getattr(wasserfit, name), globs=vars(wasserfit)
    )
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed
