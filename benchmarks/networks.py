"""Training with the spectral penalty, against scikit-learn's MLP and PyTorch on the CPU."""

import time
import warnings

import numpy as np
from sklearn.datasets import load_digits, load_svmlight_file
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier

from measure import isolated, milliseconds, summarise, times
from pages import Table
from wasserfit import NetworkClassifier

CASES = [
    ("digits", (100,), 200, 50),
    ("digits", (64, 32), 32, 20),
    ("mnist", (100,), 200, 10),
    ("mnist", (256, 128), 128, 5),
    ("mnist", (32,), 32, 5),
]


def split(folder, name):
    if name == "digits":
        X, y = load_digits(return_X_y=True)
        return train_test_split(X / 16, y, random_state=0)
    parts = {}
    for part in ("train", "test"):
        files = sorted(folder.glob(f"mnist_{part}_*.libsvm.gz"))
        rows = [load_svmlight_file(file, n_features=784)[0].toarray() / 255 for file in files]
        parts[part] = np.vstack(rows), np.repeat(range(len(rows)), [len(own) for own in rows])
    return parts["train"][0], parts["test"][0], parts["train"][1], parts["test"][1]


def ours(X, y, hidden, batch, epochs):
    settings = {"batch_size": batch, "max_iter": epochs, "n_iter_no_change": epochs}
    model = NetworkClassifier(hidden_layer_sizes=hidden, random_state=0, **settings)
    return model.fit(X, y).predict


def scikit_learn(X, y, hidden, batch, epochs):
    settings = {"batch_size": batch, "max_iter": epochs, "n_iter_no_change": epochs}
    return MLPClassifier(hidden, random_state=0, **settings).fit(X, y).predict


def pytorch(X, y, hidden, batch, epochs):
    import torch

    torch.manual_seed(0)
    sizes, layers = (X.shape[1], *hidden, y.max() + 1), []
    for k in range(len(hidden) + 1):
        layers += [torch.nn.Linear(sizes[k], sizes[k + 1]), torch.nn.ReLU()]
    model, rows, labels = torch.nn.Sequential(*layers[:-1]), *map(torch.from_numpy, (X, y))
    optimiser = torch.optim.SGD(model.parameters(), lr=0.05, momentum=0.9)
    for _ in range(epochs):
        for part in torch.randperm(len(y)).split(batch):
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(model(rows[part]), labels[part]).backward()
            optimiser.step()
    return lambda test: model(torch.from_numpy(test)).argmax(1).numpy()


def measure(train, precision, data, settings):
    """The best of three runs, and the test accuracy."""
    warnings.simplefilter("ignore")
    X, X_test, y, y_test = data
    X, X_test, best = X.astype(precision), X_test.astype(precision), np.inf
    yield None
    for _ in range(3):
        start = time.perf_counter()
        predict = train(X, y, *settings)
        best = min(best, time.perf_counter() - start)
        yield best, np.mean(predict(X_test) == y_test)


def run(folder):
    entrants = {
        "wasserfit": (ours, np.float32),
        "MLP, float64": (scikit_learn, np.float64),
        "MLP, float32": (scikit_learn, np.float32),
        "PyTorch": (pytorch, np.float32),
    }
    header = (f"{name}: ms, accuracy" for name in entrants)
    table = Table("data", "layers", "batch", "epochs", *header, "ratio to the faster MLP")
    ratios = []
    for name, *settings in CASES:
        if not ratios or name != CASES[len(ratios) - 1][0]:
            data = split(folder, name)
        results = [isolated(measure, *one, data, settings, limit=60) for one in entrants.values()]
        ratios.append(min(results[1][0], results[2][0]) / results[0][0])
        cells = (f"{milliseconds(seconds)}, {accuracy:.1%}" for seconds, accuracy in results)
        table.add(name, ", ".join(map(str, settings[0])), *settings[1:], *cells, times(ratios[-1]))
    return table.under(summarise(ratios))
