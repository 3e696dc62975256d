"""Audits of scikit-learn's models, and their pictures."""

import numpy as np
import pandas as pd
import pytest
import scipy.special
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from sklearn import linear_model, svm
from sklearn.base import is_classifier
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import log_loss
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler

from helpers import random_data
from wasserfit import (
    RegularizedRegressor,
    RegularizedRegressorCV,
    WassersteinClassifier,
    WassersteinClassifierCV,
    audit,
    plot,
)

X, Y = random_data("squared", 80)
CLASSES = np.where(Y > 3, "yes", "no")
TABLE = pd.DataFrame(X * [1, 10, 100, 1, 1], columns=list("abcde")).assign(
    colour=np.resize(["red", "blue", "green"], 80)
)


@pytest.mark.parametrize(
    "model",
    [
        linear_model.LogisticRegression(),
        linear_model.RidgeClassifier(),
        linear_model.SGDClassifier(random_state=0),
        svm.LinearSVC(fit_intercept=False),
        *(svm.SVC(kernel=kernel) for kernel in ("linear", "rbf", "poly")),
        linear_model.Lasso(0.1),
        linear_model.HuberRegressor(),
        linear_model.QuantileRegressor(alpha=0),
        svm.SVR(),
        *(KernelRidge(kernel=kernel) for kernel in ("linear", "laplacian", "polynomial")),
        GridSearchCV(make_pipeline(StandardScaler(), svm.SVC()), {"svc__C": [1, 3]}),
        make_pipeline(StandardScaler(), GridSearchCV(linear_model.Ridge(), {"alpha": [1, 3]})),
    ],
    ids=str,
)
def test_radius_zero_gives_the_models_own_error(model):
    if is_classifier(model):
        bounds, error = (
            audit.risk_bounds(model.fit(X, CLASSES), X, CLASSES, [0, 0.1]),
            1 - model.score(X, CLASSES),
        )
    else:
        bounds, error = (
            audit.error_bounds(model.fit(X, Y), X, Y, [0, 0.1]),
            np.abs(model.predict(X) - Y).mean(),
        )
    assert_allclose([bounds.lower[0], bounds.upper[0]], error)
    assert bounds.lower[1] < error < bounds.upper[1]


def test_a_kernel_machines_bound_grows_by_its_norm():
    model = svm.SVR(gamma=0.3).fit(X, Y)
    norm = np.sqrt(
        model.dual_coef_[0] @ rbf_kernel(model.support_vectors_, gamma=0.3) @ model.dual_coef_[0]
    )
    assert_allclose(np.diff(audit.error_bounds(model, X, Y, [0, 1]).upper), norm)


@pytest.mark.parametrize(
    ("step", "costs", "transformed"),
    [
        (
            make_column_transformer(
                (StandardScaler(), ["c", "a"]), (MinMaxScaler(), [1]), ("passthrough", ["d"])
            ),
            None,
            False,
        ),
        (
            make_column_transformer((StandardScaler(), ["a", "b"]), (OneHotEncoder(), ["colour"])),
            None,
            True,
        ),
        (
            make_column_transformer((StandardScaler(), ["a", "b"]), (OneHotEncoder(), ["colour"])),
            [1, 1, np.inf, np.inf, np.inf],
            False,
        ),
    ],
)
def test_rows_come_back_in_the_callers_units_where_they_can(step, costs, transformed):
    model = make_pipeline(step, linear_model.LogisticRegression()).fit(TABLE, CLASSES)
    worst = audit.worst_case_distribution(
        model, TABLE, CLASSES, 0.1, loss="hinge", feature_costs=costs
    )
    assert worst.transformed == transformed
    values = (
        model[-1].decision_function(np.asarray(worst.X))
        if transformed
        else model.decision_function(worst.X)
    )
    assert worst.weights @ np.maximum(
        0, 1 - np.where(worst.y == "yes", 1, -1) * values
    ) == pytest.approx(worst.value)


@pytest.mark.parametrize(
    "steps",
    [
        [StandardScaler(copy=False)],
        [SimpleImputer(), StandardScaler()],
        [StandardScaler(), PCA(2)],
        [SelectKBest(k=2)],
        [
            make_column_transformer(
                (make_pipeline(SimpleImputer(), StandardScaler()), slice(0, 2)),
                remainder="passthrough",
            )
        ],
    ],
)
def test_rows_keep_what_the_model_does_not_see(steps):
    model = make_pipeline(*steps, linear_model.LogisticRegression()).fit(X.copy(), CLASSES)
    given = X.copy()
    worst = audit.worst_case_distribution(model, given, CLASSES, 1e-4, loss="hinge")
    assert not worst.transformed
    assert 0 < np.abs(worst.X - X[worst.origin]).max() < 0.01
    assert (given == X).all()


def test_the_radius_is_what_the_last_step_sees():
    table = TABLE.drop(columns="colour")
    model = make_pipeline(StandardScaler(), linear_model.LogisticRegression()).fit(table, CLASSES)
    expected = log_loss(CLASSES, model.predict_proba(table)) + 0.1 * np.linalg.norm(model[-1].coef_)
    assert audit.worst_case_loss(model, table, CLASSES, 0.1) == pytest.approx(expected)
    assert list(audit.robust_loss(model, table, CLASSES, 0.1).X.columns) == list("abcde")
    assert (
        next(iter(audit.feature_shares(model, table, CLASSES)))
        == "abcde"[np.abs(model[-1].coef_).argmax()]
    )


@pytest.mark.parametrize(
    ("model", "y", "message"),
    [
        (
            make_pipeline(StandardScaler(), RandomForestClassifier(2)),
            CLASSES,
            "cannot audit RandomForestClassifier",
        ),
        (linear_model.PoissonRegressor(), np.abs(Y), "PoissonRegressor, whose predictions"),
        (linear_model.SGDOneClassSVM(), Y, "SGDOneClassSVM"),
        (linear_model.RANSACRegressor(), Y, "RANSACRegressor"),
        (linear_model.Ridge(), X[:, :2], "several targets"),
        (svm.SVC(kernel="sigmoid"), CLASSES, "'sigmoid'"),
        (svm.SVC(kernel="linear"), np.arange(80) % 3, "more than two classes"),
    ],
)
def test_other_models_are_refused_by_name(model, y, message):
    with pytest.raises(TypeError, match=message):
        audit.worst_case_loss(model.fit(X, y), X, y, 0.1)


def test_an_unfitted_model_is_refused():
    for model in (WassersteinClassifier(), svm.SVC()):
        with pytest.raises(NotFittedError):
            audit.risk_bounds(model, X, CLASSES, 0.1)


def test_the_pictures_show_the_audits_numbers():
    table = pd.DataFrame(X, columns=["$a^$", "_b", "c", "d", "e"])
    figure = Figure()
    axes = iter(figure.subplots(2, 4).flat)
    model = WassersteinClassifierCV("hinge", cv=3).fit(table, CLASSES)
    radii, upper = (
        plot.bounds(model, table, CLASSES, distance=0.2, ax=next(axes)).lines[0].get_data()
    )
    assert_allclose(upper, audit.risk_bounds(model, table, CLASSES, radii).upper)
    assert plot.cv_surface(model, ax=next(axes)).lines[-1].get_xydata().tolist() == [
        [model.radius_, model.best_score_]
    ]
    assert sum(
        bar.get_width() for bar in plot.feature_shares(model, table, CLASSES, ax=next(axes)).patches
    ) == pytest.approx(1)
    legend = plot.worst_case_rows(
        model, table, CLASSES, 0.9, label_cost=1, ax=next(axes)
    ).get_legend()
    assert [text.get_text() for text in legend.texts] == ["no", "yes", "moved", "flipped"]

    ridge = RegularizedRegressorCV().fit(table, Y)
    assert plot.cv_surface(ridge, ax=next(axes)).get_xlabel() == "alpha"
    assert plot.worst_case_rows(ridge, table, Y, 0.3, ax=next(axes)).get_ylabel() == "target"
    lines = plot.coefficient_path(RegularizedRegressor(), table, Y, [1, 10], ax=next(axes)).lines
    assert_allclose(
        sorted(line.get_ydata()[1] for line in lines),
        np.sort(linear_model.Ridge(10).fit(X, Y).coef_),
    )
    figure.draw_without_rendering()


def test_a_huber_regressor_is_audited_with_its_own_loss():
    X, y = random_data("huber")
    model = linear_model.HuberRegressor().fit(X, y)
    expected = scipy.special.huber(model.epsilon * model.scale_, model.predict(X) - y).mean()
    assert audit.worst_case_loss(model, X, y, 0) == pytest.approx(expected)
