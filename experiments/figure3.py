"""Figure 3: the worst-case images for an SVM on ten threes and eights, with pixels from 0 to 1."""

import numpy as np

from data_sets import mnist
from harness import Table, main, new_figure, run_trials
from wasserfit import WassersteinClassifier, audit, support

RADII = (0, 0.01, 0.05, 0.1, 0.5, 1)
LABEL_COSTS = (np.inf, 0)
IMAGES = 10


def worst_cases(rng, X, y):
    """The sample's labels, and each setting's worst-case loss and distribution."""
    rows = np.concatenate(
        [rng.choice(np.flatnonzero(y == digit), IMAGES // 2, replace=False) for digit in (3, 8)]
    )
    X, y = X[rows], y[rows]
    # Ten images are separable, so many models have no loss. This one has the widest margin.
    model = WassersteinClassifier("hinge", radius=1e-3, fit_intercept=False).fit(X, y)
    found = []
    for cost in LABEL_COSTS:
        adversary = {"norm": np.inf, "label_cost": cost, "support": support.Box(0, 1)}
        for radius in RADII:
            loss = audit.worst_case_loss(model, X, y, radius, **adversary)
            worst = audit.worst_case_distribution(model, X, y, radius, **adversary)
            margins = np.where(worst.y == 8, 1, -1) * model.decision_function(worst.X)
            found.append((loss, worst.weights @ np.maximum(1 - margins, 0), worst))
    return y, found


def trial(rng, X, y):
    return [(loss, reached) for loss, reached, _ in worst_cases(rng, X, y)[1]]


def draw_images(ax, labels, distributions):
    """A line for each distribution, with each image's heaviest atom."""
    sheet = np.zeros((28 * len(distributions), 28 * IMAGES))
    for line, worst in enumerate(distributions):
        for image in range(IMAGES):
            atom = np.argmax(np.where(worst.origin == image, worst.weights, -1))
            top, left = 28 * line, 28 * image
            sheet[top : top + 28, left : left + 28] = worst.X[atom].reshape(28, 28)
            if worst.y[atom] != labels[image]:
                corners = np.array([[0, 27, 27, 0, 0], [0, 0, 27, 27, 0]])
                ax.plot(left + corners[0], top + corners[1], color="red", linewidth=1)
    ax.imshow(sheet, cmap="gray", vmin=0, vmax=1)
    ax.set(xticks=[], yticks=14 + 28 * np.arange(len(RADII)), yticklabels=RADII, ylabel="radius")


def run(options):
    X, y = mnist(options.data, (3, 8), parts=["train"])
    labels, found = worst_cases(np.random.default_rng(0), X, y)
    results = run_trials(options, trial, X, y).reshape(-1, len(LABEL_COSTS), len(RADII), 2)
    losses, reached = results.transpose(3, 0, 1, 2)
    figure, axes = new_figure(1, 2, 10, 3.3)
    table = Table("label cost", *(f"radius {radius}" for radius in RADII))
    for k, cost in enumerate(LABEL_COSTS):
        own = found[k * len(RADII) : (k + 1) * len(RADII)]
        draw_images(axes[k], labels, [worst for *_, worst in own])
        axes[k].set_title(f"label cost {cost:g}")
        table.add(f"{cost:g}", *(f"{loss:.3f}" for loss in losses[:, k].mean(axis=0)))
    error = np.abs(reached - losses).max()
    return table.under(f"The mean worst-case loss. The images reach it to {error:.0e}."), figure


if __name__ == "__main__":
    main(run, "figure3", trials=1)
