"""Trade fit for robustness: a larger radius gives a sparser model and a wider guarantee."""

from pathlib import Path

import numpy as np

from wasserfit import WassersteinClassifier


def read(name: str) -> tuple[np.ndarray, np.ndarray]:
    table = np.loadtxt(Path(__file__).parent / name, delimiter=",", skiprows=1, dtype=str)
    return table[:, :-1].astype(float), table[:, -1]


train, test = read("breast_cancer_train.csv"), read("breast_cancer_test.csv")
print("radius  features  worst-case loss  duality gap  test accuracy")
for radius in (0.001, 0.01, 0.1):
    model = WassersteinClassifier(radius=radius, norm=np.inf, standardize=True).fit(*train)
    print(
        f"{radius:<8}{np.count_nonzero(model.coef_):>8}{model.worst_case_loss_:>17.4f}"
        f"{model.duality_gap_:>13.1e}{model.score(*test):>15.3f}"
    )
