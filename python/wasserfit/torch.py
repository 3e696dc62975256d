"""The layers' penalties and the Lipschitz bound, for PyTorch models."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from wasserfit import _core
from wasserfit._arrays import Doubles

try:
    import torch
    from torch import nn
except ModuleNotFoundError as error:
    raise ImportError("wasserfit.torch needs PyTorch: pip install 'wasserfit[torch]'") from error

__all__ = ["ProximalSGD", "lipschitz_bound"]


def _doubles(tensor: torch.Tensor) -> Doubles:
    values: Doubles = tensor.detach().to("cpu", torch.float64).numpy().copy()
    return values


class ProximalSGD(torch.optim.SGD):
    """Stochastic gradient descent on the loss plus ``alpha`` times each weight's penalty.

    Each step is that of `torch.optim.SGD`, followed by the exact proximal operator on every
    parameter of two or more dimensions. A convolution's weight counts as a matrix with a row for
    each output channel. Biases are not penalised.

    Parameters
    ----------
    params : iterable of tensors or of dicts
        A group may set its own ``lr``, ``momentum``, ``alpha`` and ``penalty``.
    lr : float, default=0.01
    alpha : float, default=0.001
    penalty : {"spectral", "macs", "mars", "lasso", "tikhonov"}, default="spectral"
    momentum : float, default=0
        It lengthens the steps by ``1 / (1 - momentum)``, and the proximal step with them, so that
        the objective stays the same.
    nesterov : bool, default=False
    """

    def __init__(
        self,
        params: Any,
        lr: float = 0.01,
        alpha: float = 1e-3,
        penalty: str = "spectral",
        momentum: float = 0.0,
        nesterov: bool = False,
    ) -> None:
        self._own_defaults = {"alpha": alpha, "penalty": penalty}
        super().__init__(params, lr=lr, momentum=momentum, nesterov=nesterov)
        self.defaults.update(self._own_defaults)

    def add_param_group(self, param_group: dict[str, Any]) -> None:
        """Add a group of parameters, with any settings of its own."""
        group = {**getattr(self, "_own_defaults", {}), **self.defaults, **param_group}
        _core.Network().penalty = str(group["penalty"])
        if not 0 <= group["alpha"] < math.inf:
            raise ValueError(f"alpha must be finite and not negative, not {group['alpha']}")
        if not 0 <= group["momentum"] < 1:
            raise ValueError(f"momentum must be at least 0 and below 1, not {group['momentum']}")
        super().add_param_group(group)

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        """Take one step, and return the closure's loss if there is one."""
        # PyTorch wraps `step` to run hooks, which must run once.
        plain: Any = torch.optim.SGD.step
        loss = (plain.__wrapped__ if getattr(plain, "hooked", False) else plain)(self, closure)
        with torch.no_grad():
            for group in self.param_groups:
                eta = float(group["lr"]) * group["alpha"] / (1 - group["momentum"])
                for weight in group["params"]:
                    if weight.ndim > 1 and weight.grad is not None and eta > 0:
                        self._shrink(weight, group["penalty"], eta)
        return loss

    def _shrink(self, weight: torch.Tensor, penalty: str, eta: float) -> None:
        matrix = _doubles(weight).reshape(len(weight), -1)
        if not np.isfinite(matrix).all():
            raise FloatingPointError("training diverged: a weight is not finite; lower lr")
        state = self.state[weight]
        guess = _doubles(state.get("directions", torch.zeros(0)))
        state["directions"] = torch.from_numpy(_core.prox(penalty, matrix, eta, guess))
        weight.copy_(torch.from_numpy(matrix).view(weight.shape))


def _axes(layer: Any, shape: Sequence[int]) -> list[tuple[int, int, int, int]]:
    count = int(type(layer).__name__[-2])
    given = layer.kernel_size, layer.stride or layer.kernel_size, getattr(layer, "dilation", 1)
    each = [np.broadcast_to(setting, count).tolist() for setting in given]
    return list(zip(shape[-count:], *each, strict=True))


def _convolution(layer: Any, shape: Sequence[int], norm: float) -> float:
    if layer.padding_mode != "zeros" and any(layer._reversed_padding_repeated_twice):
        raise ValueError(f"cannot bound {layer}: its padding must be with zeros")
    return _core.convolution_modulus(
        _doubles(layer.weight), layer.groups, _axes(layer, shape), norm
    )


def _average_pooling(layer: Any, shape: Sequence[int], norm: float) -> float:
    axes = _axes(layer, shape)
    divisor = getattr(layer, "divisor_override", None)
    is_cut = layer.ceil_mode or (np.any(layer.padding) and not layer.count_include_pad)
    if is_cut and not divisor:  # windows at the edge have smaller divisors, but are still means
        return _core.max_pooling_modulus(axes, norm)
    return _core.average_pooling_modulus(axes, divisor or math.prod(a[1] for a in axes), norm)


def _adaptive_pooling(layer: Any, shape: Sequence[int], norm: float) -> float:
    count = int(type(layer).__name__[-2])
    sizes = (
        layer.output_size
        if isinstance(layer.output_size, Sequence)
        else [layer.output_size] * count
    )
    pairs = [(length, size or length) for length, size in zip(shape[-count:], sizes, strict=True)]
    if any(length % size for length, size in pairs):
        raise ValueError(f"cannot bound {layer}: its output size must divide its input's")
    axes = [(length, length // size, length // size, 1) for length, size in pairs]
    if "Max" in type(layer).__name__:
        return _core.max_pooling_modulus(axes, norm)
    return _core.average_pooling_modulus(axes, math.prod(axis[1] for axis in axes), norm)


def _batch_norm(layer: Any, _shape: Sequence[int], _norm: float) -> float:
    if layer.running_var is None:
        raise ValueError(f"cannot bound {layer}: without running statistics it mixes the rows")
    weight = _doubles(layer.weight) if layer.affine else 1
    return float(np.max(np.abs(weight) / np.sqrt(_doubles(layer.running_var) + layer.eps)))


def _activation(name: str) -> Callable[[Any, Sequence[int], float], float]:
    return lambda layer, _shape, _norm: _core.activation_modulus(name, getattr(layer, "alpha", 1))


_MODULI: dict[Any, Callable[[Any, Sequence[int], float], float]] = {
    nn.Linear: lambda layer, _, norm: _core.matrix_modulus(_doubles(layer.weight), norm),
    nn.LeakyReLU: lambda layer, _shape, _norm: max(1, abs(layer.negative_slope)),
    # Their steepest slopes, rounded up.
    nn.GELU: lambda _layer, _shape, _norm: 1.13,
    nn.SiLU: lambda _layer, _shape, _norm: 1.1,
    nn.ReLU: _activation("relu"),
    nn.Tanh: _activation("tanh"),
    nn.Sigmoid: _activation("sigmoid"),
    nn.Softmax: _activation("softmax"),
    nn.ELU: _activation("elu"),
    **dict.fromkeys((nn.Conv1d, nn.Conv2d, nn.Conv3d), _convolution),
    **dict.fromkeys(
        (nn.MaxPool1d, nn.MaxPool2d, nn.MaxPool3d),
        lambda layer, shape, norm: _core.max_pooling_modulus(_axes(layer, shape), norm),
    ),
    **dict.fromkeys((nn.AvgPool1d, nn.AvgPool2d, nn.AvgPool3d), _average_pooling),
    **{
        getattr(nn, f"Adaptive{kind}Pool{count}d"): _adaptive_pooling
        for kind in ("Avg", "Max")
        for count in (1, 2, 3)
    },
    **dict.fromkeys((nn.BatchNorm1d, nn.BatchNorm2d, nn.BatchNorm3d), _batch_norm),
    **dict.fromkeys(
        (
            nn.Identity,
            nn.Flatten,
            nn.Unflatten,
            nn.Dropout,
            nn.Dropout1d,
            nn.Dropout2d,
            nn.ReLU6,
            nn.Hardtanh,
        ),
        lambda _layer, _shape, _norm: 1,
    ),
}


def _layers(module: nn.Module) -> Iterator[nn.Module]:
    if module._forward_hooks or module._forward_pre_hooks:
        raise ValueError(f"cannot bound {type(module).__name__}: a hook may change its values")
    if type(module).forward is nn.Sequential.forward:
        parts: Any = module
        for part in parts:
            yield from _layers(part)
    elif type(module) in _MODULI:
        yield module
    else:
        raise ValueError(
            f"cannot bound a layer of type {type(module).__name__}; lipschitz_bound takes a "
            f"Sequential of {', '.join(sorted(kind.__name__ for kind in _MODULI))}"
        )


def lipschitz_bound(module: nn.Module, input_shape: Sequence[int], norm: float = 2) -> float:
    """Return a proven bound on how much the output changes for a move of length 1.

    Parameters
    ----------
    module : torch.nn.Module
        One layer, or a ``Sequential`` of them, which may be nested. It is bounded as it acts in
        evaluation mode. A layer that cannot be bounded raises ValueError.
    input_shape : tuple of int
        Of one example, without the batch's dimension: ``(channels, height, width)`` for images.
    norm : {1, 2, inf}, default=2
        Measures both the move and the change, over all their entries.
    """
    norm = float(norm)
    if norm not in (1, 2, math.inf):
        raise ValueError(f"norm must be 1, 2 or inf, not {norm}")
    layers = list(_layers(module))
    like = next(module.parameters(), torch.zeros(0))
    values = like.new_zeros((1, *np.atleast_1d(input_shape).tolist()))
    bound = 1.0
    for layer in layers:
        shape, was_training = tuple(values.shape), layer.training
        try:
            with torch.no_grad():
                values = layer.eval()(values)
        except RuntimeError as error:
            raise ValueError(f"input_shape {input_shape} does not fit {layer}: {error}") from None
        finally:
            layer.train(was_training)
        bound *= _MODULI[type(layer)](layer, shape, norm)
    return bound
