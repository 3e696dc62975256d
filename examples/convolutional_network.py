"""Train a small convolutional network on digits, and trade its accuracy for a Lipschitz bound."""

import numpy as np
import torch
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn

from wasserfit.torch import ProximalSGD, lipschitz_bound

MOVE = 0.25  # in the 2-norm, for pixels from 0 to 1


def train(alpha, epochs=30, seed=0):
    """Return the test accuracy, the bound, and the share of test images proven safe from a move."""
    X, y = load_digits(return_X_y=True)
    parts = train_test_split(X.astype(np.float32).reshape(-1, 1, 8, 8) / 16, y, random_state=0)
    images, test_images, labels, test_labels = map(torch.from_numpy, parts)
    torch.manual_seed(seed)
    model = nn.Sequential(
        nn.Conv2d(1, 16, 3, padding=1),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Flatten(),
        nn.Linear(16 * 4 * 4, 10),
    )
    optimiser = ProximalSGD(model.parameters(), lr=0.05, momentum=0.9, alpha=alpha)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, epochs)
    for _ in range(epochs):
        for batch in torch.randperm(len(labels)).split(32):
            optimiser.zero_grad()
            nn.functional.cross_entropy(model(images[batch]), labels[batch]).backward()
            optimiser.step()
        schedule.step()

    bound = lipschitz_bound(model, (1, 8, 8))
    best = model(test_images).detach().topk(2)
    right = best.indices[:, 0] == test_labels
    # A move changes the difference of two logits by at most sqrt(2) times the bound.
    safe = right & (best.values[:, 0] - best.values[:, 1] > np.sqrt(2) * bound * MOVE)
    return right.double().mean().item(), bound, safe.double().mean().item()


if __name__ == "__main__":
    print(f"| alpha | Test accuracy | Lipschitz bound | Proven safe from moves of {MOVE} |")
    print("| --- | --- | --- | --- |")
    for alpha in (0, 0.003, 0.01, 0.03, 0.1, 0.2):
        accuracy, bound, safe = np.mean([train(alpha, seed=seed) for seed in range(3)], axis=0)
        print(f"| {alpha} | {accuracy:.1%} | {bound:.1f} | {safe:.1%} |", flush=True)
