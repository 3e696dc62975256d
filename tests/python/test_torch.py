"""The optimiser and the bound for PyTorch models."""

import copy
import itertools
import runpy
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from helpers import NORMS
from wasserfit import prox

torch = pytest.importorskip("torch")
nn = torch.nn

from wasserfit.torch import ProximalSGD, lipschitz_bound  # noqa: E402


def explicit_norm(layer, shape, norm):
    size = int(np.prod(shape))
    with torch.no_grad():
        inputs = torch.eye(size, dtype=torch.float64).view(size, *shape)
        matrix = (layer(inputs) - layer(0 * inputs)).reshape(size, -1).T
    return np.linalg.norm(matrix.numpy(), norm)


@pytest.mark.parametrize("norm", NORMS)
@pytest.mark.parametrize("taps", [1, 3, (2, 4)])
def test_a_convolutions_bound_is_above_its_matrix_and_near_it(norm, taps):
    torch.manual_seed(0)
    for stride, padding, dilation, groups in itertools.product(
        (1, 2, (3, 1)), (0, 1, 4), (1, 2), (1, 2)
    ):
        layer = nn.Conv2d(2, 4, taps, stride, padding, dilation, groups).double()
        exact = explicit_norm(layer, (2, 13, 14), norm)
        assert exact <= lipschitz_bound(layer, (2, 13, 14), norm) <= 1.6 * exact


@pytest.mark.parametrize("norm", NORMS)
@pytest.mark.parametrize(
    ("layer", "shape"),
    [
        (nn.Conv1d(2, 3, 5, padding="same"), (2, 9)),
        (nn.Conv3d(1, 2, 2, stride=(1, 2, 1)), (1, 4, 5, 3)),
        (nn.Linear(50, 60), (3, 50)),
        (nn.AvgPool2d(2), (2, 6, 6)),
        (nn.AvgPool2d(3, 1, 1), (1, 6, 6)),
        (nn.AvgPool2d(3, 2, 1, count_include_pad=False), (1, 6, 6)),
        (nn.AvgPool2d(3, ceil_mode=True), (1, 7, 7)),
        (nn.AvgPool2d(2, divisor_override=1), (1, 6, 6)),
        (nn.AdaptiveAvgPool2d(1), (2, 4, 6)),
        (nn.BatchNorm1d(3, eps=1e-9).eval(), (3,)),
    ],
)
def test_other_linear_layers(layer, shape, norm):
    assert explicit_norm(layer.double(), shape, norm) <= lipschitz_bound(layer, shape, norm) * (
        1 + 1e-12
    )


def network():
    torch.manual_seed(0)
    block = nn.Sequential(nn.Conv2d(1, 3, 3, padding=1), nn.ELU(2.0), nn.MaxPool2d(3, 2))
    return nn.Sequential(
        block, nn.Dropout(0.0), nn.Flatten(), nn.Linear(27, 4), nn.Sigmoid()
    ).double()


@pytest.mark.parametrize("norm", NORMS)
def test_no_jacobian_exceeds_the_bound(norm):
    model = network()
    bound = lipschitz_bound(model, (1, 8, 8), norm)
    assert model.training
    for point in torch.randn(10, 1, 1, 8, 8, dtype=torch.float64):
        jacobian = torch.autograd.functional.jacobian(model, point).reshape(4, -1)
        assert 0 < np.linalg.norm(jacobian.numpy(), norm) <= bound
    assert_allclose(lipschitz_bound(nn.MaxPool2d(3, 1), (1, 8, 8), norm), 9 ** (1 / norm))


@pytest.mark.parametrize(
    "layer", [nn.GELU(), nn.GELU("tanh"), nn.SiLU(), nn.ELU(2.0), nn.LeakyReLU(-3)]
)
def test_an_activations_bound_is_its_steepest_slope(layer):
    points = torch.linspace(-8, 8, 100_001, dtype=torch.float64)
    steepest = (layer(points).diff() / points.diff()).abs().max().item()
    assert steepest - 1e-9 <= lipschitz_bound(layer, (1,)) <= 1.002 * steepest


class Doubled(nn.Linear):
    def forward(self, values):
        return 2 * super().forward(values)


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        (nn.LayerNorm(4), "LayerNorm"),
        (Doubled(4, 4), "Doubled"),
        (nn.Conv1d(4, 1, 3, padding=1, padding_mode="reflect"), "zeros"),
        (nn.Linear(5, 4), "does not fit"),
    ],
)
def test_a_layer_that_cannot_be_bounded_is_refused(layer, message):
    with pytest.raises(ValueError, match=message):
        lipschitz_bound(nn.Sequential(nn.ReLU(), layer), (4, 4))


def take_step(model, optimiser):
    def closure():
        optimiser.zero_grad()
        loss = model(torch.linspace(-1, 1, 128, dtype=torch.float64).view(2, 1, 8, 8)).sum()
        loss.backward()
        return loss

    return optimiser.step(closure)


@pytest.mark.parametrize("penalty", prox.__all__)
def test_a_step_is_sgd_and_then_the_operator(penalty):
    ours, plain = network(), network()
    optimisers = (
        ProximalSGD(ours.parameters(), 0.1, 0.2, penalty, 0.5),
        torch.optim.SGD(plain.parameters(), 0.1, 0.5),
    )
    for _ in range(3):
        assert take_step(ours, optimisers[0]).item() == pytest.approx(
            take_step(plain, optimisers[1]).item()
        )
        for own, other in zip(ours.parameters(), plain.parameters(), strict=True):
            if other.ndim > 1:
                other.data = torch.from_numpy(
                    getattr(prox, penalty)(other.data.flatten(1), 0.04)
                ).view(other.shape)
            assert_allclose(own.data, other.data, atol=1e-10)


def test_groups_schedulers_hooks_and_saved_state():
    model = network()
    groups = [{"params": model[0].parameters(), "alpha": 100}, {"params": model[3].parameters()}]
    optimiser = ProximalSGD(groups, lr=0.1, momentum=0.9)
    scheduler, calls = torch.optim.lr_scheduler.StepLR(optimiser, 1), []
    optimiser.register_step_post_hook(lambda *_: calls.append(1))
    take_step(model, optimiser)
    scheduler.step()
    assert (calls, model[0][0].weight.any(), model[3].weight.any()) == ([1], False, True)
    twin = copy.deepcopy(model)
    resumed = ProximalSGD([{"params": twin[k].parameters()} for k in (0, 3)])
    resumed.load_state_dict(copy.deepcopy(optimiser.state_dict()))
    take_step(model, optimiser)
    take_step(twin, resumed)
    assert_allclose(twin[3].weight.data, model[3].weight.data, atol=1e-12)
    with pytest.raises(ValueError, match="spectral"):
        ProximalSGD(model.parameters(), penalty="l1")


def test_the_example_trades_accuracy_for_a_bound():
    example = runpy.run_path(
        str(Path(__file__).parents[2] / "examples" / "convolutional_network.py")
    )
    (accuracy, loose, _), (_, tight, _) = (example["train"](alpha, epochs=6) for alpha in (0, 0.03))
    assert accuracy > 0.9
    assert tight < loose
