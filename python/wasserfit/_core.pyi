from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

_Doubles: TypeAlias = NDArray[np.float64]
_Features: TypeAlias = NDArray[Any] | tuple[NDArray[Any], NDArray[Any], NDArray[Any], int]
_Label: TypeAlias = float | int | bool | str
_Data: TypeAlias = tuple[_Features, _Doubles, _Doubles | None, Sequence[_Label]]
_Axes: TypeAlias = Sequence[tuple[int, int, int, int]]
_Rows: TypeAlias = NDArray[np.intp]

class LossParameters:
    delta: float
    epsilon: float
    quantile: float
    slopes: Sequence[float]
    offsets: Sequence[float]

class ClassWeight:
    balanced: bool
    values: Sequence[float]

class Kernel:
    def __init__(self, name: str, parameters: dict[str, float], /) -> None: ...
    @property
    def name(self) -> str: ...
    @property
    def parameters(self) -> dict[str, float]: ...
    approximation: str
    components: int
    seed: int
    def set_warp(
        self, mapper: Callable[[_Doubles, int], _Doubles], lipschitz: float | None
    ) -> None: ...

class Rows:
    count: int
    columns: int
    values: _Doubles
    column_indices: NDArray[np.int64]
    row_starts: NDArray[np.int64]

class Basis:
    kernel: Kernel
    features: int
    shifts: _Doubles
    scales: _Doubles
    mixing: _Doubles
    products: _Doubles
    support: NDArray[np.int64]
    @property
    def vectors(self) -> Rows: ...

class FeatureMap:
    basis: Basis
    factor: _Doubles
    components: int

class Regularization:
    alpha: float
    penalty: str
    tikhonov: _Doubles

class Network:
    hidden_layer_sizes: Sequence[int]
    activation: str
    penalty: str
    alpha: float | None
    learning_rate: float | None
    schedule: str
    momentum: float
    batch_size: int | None
    n_iter_no_change: int
    early_stopping: bool
    validation_fraction: float
    seed: int
    @property
    def norm(self) -> float: ...

class Layer:
    weights: _Doubles
    biases: _Doubles

class Options:
    def __init__(self, task: str, loss: str, parameters: LossParameters, /) -> None: ...
    @property
    def task(self) -> str: ...
    @property
    def loss(self) -> str: ...
    @property
    def loss_parameters(self) -> LossParameters: ...
    @property
    def class_weight(self) -> ClassWeight: ...
    def with_loss(self, loss: str, parameters: LossParameters, /) -> Options: ...
    radius: float | None
    radius_rule: str
    norm: float
    label_cost: float
    metric: str
    feature_costs: _Doubles
    feature_cost_matrix: _Doubles
    support: Sequence[tuple[str, dict[str, list[float]]]]
    standardize: bool
    indicators: Sequence[int]
    kernel: Kernel | None
    radius_space: str
    regularization: Regularization | None
    network: Network | None
    fit_intercept: bool
    tol: float
    max_iter: int
    threads: int

class ColumnEncoding:
    @property
    def kind(self) -> str: ...

class Schema:
    decimal_comma: bool
    encodings: Sequence[ColumnEncoding]
    feature_names: Sequence[str]
    target_name: str | None
    table_width: int | None
    feature_columns: Sequence[int]
    target_column: int | None
    first_index: int | None

class Model:
    options: Options
    radius: float
    features: int
    coefficients: _Doubles
    intercepts: _Doubles
    deviations: _Doubles
    classes: Sequence[_Label]
    multi_label: bool
    schema: Schema
    basis: Basis | None
    feature_radius: float
    hidden: Sequence[Layer]
    alpha: float
    @property
    def has_softmax(self) -> bool: ...
    @property
    def is_classifier(self) -> bool: ...

class Certificate:
    worst_case_loss: float
    lower_bound: float
    duality_gap: float
    iterations: int
    status: str

class Warning:
    status: str
    @property
    def message(self) -> str: ...

class Summary:
    certificates: Sequence[Certificate]
    loss_curve: Sequence[float]
    @property
    def warnings(self) -> Sequence[Warning]: ...

class Fit:
    @property
    def model(self) -> Model: ...
    @property
    def summary(self) -> Summary: ...

class Search:
    seed: int
    radii: Sequence[float]
    radius_count: int
    alphas: Sequence[float]
    kernels: Sequence[Kernel | None]
    label_costs: Sequence[float]
    def set_scoring(self, name: str, /) -> None: ...
    def add_fold(self, training: _Rows, validation: _Rows, /) -> None: ...

class FoldModel:
    fold: int
    alpha: float
    kernel: int
    basis: Basis | None
    radius: float
    label_cost: float
    coefficients: _Doubles
    intercepts: _Doubles

class Trial:
    radius: float
    label_cost: float
    alpha: float
    kernel: int
    scores: Sequence[float]
    mean: float
    deviation: float

class Selection:
    sign: int
    radii: Sequence[float]
    label_costs: Sequence[float]
    alphas: Sequence[float]
    trials: Sequence[Trial]
    best: int

class Distribution:
    features: Rows
    targets: _Doubles
    weights: _Doubles
    origins: NDArray[np.int64]
    moves: _Doubles
    value: float
    attained: bool

class RobustLoss:
    value: float
    equals_worst_case: bool
    rows: Distribution | None

class Audit:
    def __init__(self, model: Model, data: _Data, options: Options, output: int | None) -> None: ...
    def bounds(self, radii: _Doubles, /) -> _Doubles: ...
    def breaking_radius(self, limit: float, /) -> float: ...
    def is_tight(self) -> bool: ...
    def telling_radius(self) -> float: ...
    def worst_case_loss(self, radii: _Doubles, /) -> _Doubles: ...
    def worst_case_distribution(self, radius: float, /) -> Distribution: ...
    def robust_loss(self, radius: float, /) -> RobustLoss: ...
    def row_standings(self) -> _Doubles: ...
    def stand_for(self, standings: _Doubles, weights: _Doubles, /) -> None: ...
    def feature_shares(self) -> _Doubles: ...

class Layout:
    def __init__(
        self, features: int, classes: Sequence[float], names: Sequence[_Label], labels: int, /
    ) -> None: ...

def answer(
    question: _Doubles, partition: _Data, first_row: int, layout: Layout, options: Options, /
) -> _Doubles: ...
def fit_partitions(
    ask: Callable[[_Doubles], Sequence[_Doubles]],
    layout: Layout,
    options: Options,
    progress: Callable[[int, int, float, float], None] | None,
) -> Fit: ...
def condense(values: _Doubles, weights: _Doubles, /) -> tuple[_Doubles, _Doubles]: ...
def wasserstein_distance(
    first: _Data, second: _Data, options: Options, order: int, subsample: int | None, seed: int
) -> float: ...
def concentration_radius(
    rows: float, features: float, a: float, c1: float, c2: float, confidence: float, /
) -> float: ...
def dimension_free_radius(
    first: Sequence[float], range: float | None, coordinate_size: float, confidence: float
) -> float: ...
def profile_radius(data: _Data, options: Options, confidence: float, /) -> float: ...
def cross_validate(
    data: _Data,
    options: Options,
    search: Search,
    scorer: Callable[[FoldModel], float] | None,
    progress: Callable[[int, int], None] | None,
) -> tuple[Fit, Selection]: ...
def validation_rows(data: _Data, options: Options, search: Search, /) -> list[_Rows]: ...
def class_key(text: str, /) -> float | str: ...
def column_names(schema: Schema, /) -> list[str]: ...
def match_columns(schema: Schema, names: Sequence[str], width: int, /) -> list[int]: ...
def encode_table(
    schema: Schema, columns: Sequence[tuple[_Doubles, Sequence[float | str] | None]], /
) -> tuple[_Features, list[tuple[int, int, str]]]: ...
def fit(
    data: _Data,
    options: Options,
    start: tuple[_Doubles, _Doubles] | None,
    progress: Callable[[int, int, float, float], None] | None,
) -> Fit: ...
def decision_function(
    coefficients: _Doubles,
    intercepts: _Doubles,
    basis: Basis | None,
    features: _Features,
    threads: int,
    /,
) -> _Doubles: ...
def predict_classes(scores: _Doubles, outputs: int, multi_label: bool, /) -> NDArray[np.intp]: ...
def predict_probabilities(
    scores: _Doubles, outputs: int, multi_label: bool, softmax: bool, /
) -> _Doubles: ...
def network_scores(model: Model, features: _Features, /) -> _Doubles: ...
def lipschitz_bound(model: Model, /) -> float: ...
def prox(penalty: str, matrix: _Doubles, eta: float, directions: _Doubles) -> _Doubles: ...
def matrix_modulus(matrix: _Doubles, norm: float, /) -> float: ...
def activation_modulus(name: str, elu_alpha: float, /) -> float: ...
def convolution_modulus(weights: _Doubles, groups: int, axes: _Axes, norm: float, /) -> float: ...
def max_pooling_modulus(axes: _Axes, norm: float, /) -> float: ...
def average_pooling_modulus(axes: _Axes, divisor: float, norm: float, /) -> float: ...
def kernel_matrix(kernel: Kernel, left: _Features, right: _Features, /) -> _Doubles: ...
def growth(kernel: Kernel, distances: _Doubles, features: _Features, /) -> _Doubles: ...
def learn_feature_map(kernel: Kernel, features: _Features, /) -> FeatureMap: ...
def transform(map: FeatureMap, features: _Features, /) -> _Doubles: ...
def save(fit: Fit, path: str | PathLike[str], /) -> None: ...
def load(path: str | PathLike[str], /) -> Fit: ...
def version() -> str: ...
def instruction_set() -> str: ...
