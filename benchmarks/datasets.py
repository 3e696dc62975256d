"""The benchmarks' data: public sets from a folder, and seeded synthetic ones."""

import functools
import re
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse
from sklearn.datasets import load_svmlight_file
from sklearn.kernel_approximation import RBFSampler
from sklearn.preprocessing import normalize, scale

STANDARDISED = ("heart", "qsar", "madelon", "winequality_white", "cpusmall")


def noisy_labels(scores, rng):
    return np.where(2 * scores / scores.std() + rng.logistic(size=len(scores)) > 0, 1.0, -1.0)


def dense(rows, features):
    rng = np.random.default_rng(rows)
    X = rng.standard_normal((rows, features))
    return X, noisy_labels(X @ rng.standard_normal(features), rng)


def text(rows, features, words=50):
    """Rows of unit length whose features follow Zipf's law."""
    rng = np.random.default_rng(rows)
    frequencies = 1 / np.arange(10, features + 10)
    columns = rng.choice(features, rows * words, p=frequencies / frequencies.sum())
    starts = np.arange(rows + 1, dtype=np.int32) * words
    X = scipy.sparse.csr_matrix(
        (np.log(columns + 10.0), columns.astype(np.int32), starts), (rows, features)
    )
    X.sum_duplicates()
    X = normalize(X)
    return X, noisy_labels(X @ (rng.standard_normal(features) * (rng.random(features) < 0.1)), rng)


def mnist_pair(folder, first, second, rows=500):
    parts = [
        load_svmlight_file(folder / f"mnist_train_{digit}.libsvm.gz", n_features=784)[0]
        for digit in (first, second)
    ]
    X = np.vstack([part[: rows // 2].toarray() for part in parts]) / 255
    return X, np.repeat([1.0, -1.0], rows // 2)


@functools.lru_cache(maxsize=2)
def load(folder: Path, name: str, *, raw=False):
    """`name` is a file's, or like "dense 1000x20", "text 1000x5000", "mnist 3v8",
    "mnist 3v8x11000" or "fourier ijcnn1".
    """
    kind, _, shape = name.partition(" ")
    if kind == "mnist":
        return mnist_pair(folder, *map(int, re.split("[vx]", shape)))
    if kind == "fourier":
        X, y = load(folder, shape)
        return RBFSampler(gamma="scale", n_components=500, random_state=0).fit_transform(X), y
    if shape:
        return {"dense": dense, "text": text}[kind](*map(int, shape.split("x")))
    if (table := folder / f"{name}.csv.gz").exists():
        values = scale(pd.read_csv(table, sep=None, engine="python").to_numpy(float))
        return np.ascontiguousarray(values[:, :-1]), values[:, -1].copy()
    X, labels = load_svmlight_file(folder / f"{name}.libsvm.gz")
    X.indices, X.indptr = X.indices.astype(np.int32), X.indptr.astype(np.int32)
    if name in STANDARDISED and not raw:
        X = scale(X.toarray())
    elif X.nnz > X.shape[0] * X.shape[1] / 2:
        X = X.toarray()
    return X, np.where(labels == labels.max(), 1.0, -1.0)
