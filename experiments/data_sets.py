"""The experiments' data, from a folder of NAME.libsvm.gz and NAME.csv.gz files."""

import numpy as np
import pandas as pd
from sklearn.datasets import load_svmlight_file, load_svmlight_files
from sklearn.preprocessing import MinMaxScaler, MultiLabelBinarizer

from printed import TABLE_2

MNIST_PAIRS = ((1, 7), (3, 8), (4, 9))
UCI = tuple(TABLE_2)


def binary(folder, name):
    """Return the rows, their labels as ±1, and how many come before a fixed test file's."""
    files = [folder / f"{name}.libsvm.gz"]
    files += folder.glob(f"{name}_test.libsvm.gz")
    parts = load_svmlight_files(files)
    labels = np.concatenate(parts[1::2])
    X = np.vstack([part.toarray() for part in parts[::2]])
    return X, np.where(labels == labels.max(), 1, -1), len(parts[1])


def split_rows(rng, rows, fixed_rows, share):
    """Shuffled training rows and test rows: those of a fixed test file, or else a random part."""
    if fixed_rows < rows:
        return rng.permutation(fixed_rows), np.arange(fixed_rows, rows)
    return np.split(rng.permutation(rows), [int(share * rows)])


def mnist(folder, digits, parts=("train", "test")):
    """Return the images, with pixels from 0 to 1, and their digits."""
    loaded = [
        load_svmlight_file(folder / f"mnist_{part}_{digit}.libsvm.gz", n_features=784)
        for digit in digits
        for part in parts
    ]
    return np.vstack([X.toarray() for X, _ in loaded]) / 255, np.concatenate([y for _, y in loaded])


def split_images(rng, X, y, rows):
    """Train on so many images and test on the rest, with pixels scaled to the training range."""
    training, test = np.split(rng.permutation(len(y)), [rows])
    X = MinMaxScaler().fit(X[training]).transform(X)
    return X[training], y[training], X[test], y[test]


def wine(folder, colour):
    table = pd.read_csv(folder / f"winequality_{colour}.csv.gz", sep=";").to_numpy(float)
    return table[:, :-1], table[:, -1]


def multi_label(files):
    """Return the rows, their indicator matrix, and how many are in the first file."""
    parts = load_svmlight_files(files, multilabel=True)
    X = np.vstack([part.toarray() for part in parts[::2]])
    labels = MultiLabelBinarizer().fit_transform([row for part in parts[1::2] for row in part])
    return X, labels, len(parts[1])
