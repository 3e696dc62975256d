"""The exact kernels."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from wasserfit import _core
from wasserfit._arrays import Doubles
from wasserfit._parameters import convert, doubles
from wasserfit.kernels._kernel import Kernel, check_kernel

Gamma = float | Literal["scale"]


class Linear(Kernel):
    """``x @ y``: the linear model, with a coefficient for each row instead of each feature."""

    _name = "linear"


class Gaussian(Kernel):
    """``exp(-gamma * z**2)``, also known as the radial basis function.

    Parameters
    ----------
    gamma : float or "scale", default="scale"
        "scale" is ``1 / (n_features * X.var())`` for the rows that the kernel sees, weighted.
    """

    _name = "gaussian"

    def __init__(self, gamma: Gamma = "scale") -> None:
        self.gamma = gamma


class Laplacian(Kernel):
    """``exp(-gamma * sum(abs(x - y)))``.

    Parameters
    ----------
    gamma : float or "scale", default="scale"
        As for `Gaussian`.
    """

    _name = "laplacian"

    def __init__(self, gamma: Gamma = "scale") -> None:
        self.gamma = gamma


class Polynomial(Kernel):
    """``(gamma * x @ y + coef0)**degree``.

    Parameters
    ----------
    gamma : float or "scale", default="scale"
        As for `Gaussian`.
    degree : int, default=3
        From 1 to 100. Above 1 there is no radius in input space.
    coef0 : float, default=1
        Not negative.
    """

    _name = "polynomial"

    def __init__(self, gamma: Gamma = "scale", degree: int = 3, coef0: float = 1) -> None:
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0


class Matern(Kernel):
    """The Matérn kernel, whose functions are as smooth as one chooses.

    Parameters
    ----------
    length_scale : float, default=1.0
        The distance over which a function changes.
    nu : float, default=1.5
        The smoothness: any positive number. 0.5, 1.5 and 2.5 are the quickest, and ``inf`` is a
        Gaussian kernel.
    """

    _name = "matern"

    def __init__(self, length_scale: float = 1.0, nu: float = 1.5) -> None:
        self.length_scale = length_scale
        self.nu = nu


class RationalQuadratic(Kernel):
    """``(1 + z**2 / (2 * alpha * length_scale**2))**-alpha``: Gaussian kernels of many widths.

    Parameters
    ----------
    length_scale : float, default=1.0
        Their usual width.
    alpha : float, default=1.0
        The larger, the more alike the widths.
    """

    _name = "rational_quadratic"

    def __init__(self, length_scale: float = 1.0, alpha: float = 1.0) -> None:
        self.length_scale = length_scale
        self.alpha = alpha


class GammaExponential(Kernel):
    """``exp(-(z / length_scale)**power)``.

    Parameters
    ----------
    length_scale : float, default=1.0
        The distance over which a function changes.
    power : float, default=1.0
        Above 0 and at most 2. Only 2 gives functions with a derivative.
    """

    _name = "gamma_exponential"

    def __init__(self, length_scale: float = 1.0, power: float = 1.0) -> None:
        self.length_scale = length_scale
        self.power = power


class Periodic(Kernel):
    """``exp(-2 * sum(sin(pi * (x - y) / period)**2) / length_scale**2)``.

    For one feature it is scikit-learn's ``ExpSineSquared``, which for more is indefinite.

    Parameters
    ----------
    length_scale : float, default=1.0
        The smaller, the more detail within a period.
    period : float, default=1.0
        In the units that the kernel sees, which with ``standardize`` are standard deviations.
    """

    _name = "periodic"

    def __init__(self, length_scale: float = 1.0, period: float = 1.0) -> None:
        self.length_scale = length_scale
        self.period = period


class Min(Kernel):
    """``min(x, y)``, for one feature that is not negative.

    Its functions are linear between the rows and constant beyond them. With the squared loss, a fit
    takes a sort and linear time.
    """

    _name = "min"


class Warped(Kernel):
    """``kernel(function(x), function(y))``.

    A model with it pickles if the function does, but cannot be saved as a model file.

    Parameters
    ----------
    kernel : Kernel
        It sees the function's results.
    function : callable
        Maps an array of shape (n_samples, n_features) to as many rows, of any width, each from its
        own row alone.
    lipschitz : float, default=None
        The most by which the function stretches a Euclidean distance. Only with it is there a
        growth function, and a radius in input space.
    """

    def __init__(
        self,
        kernel: Kernel,
        function: Callable[[Doubles], ArrayLike],
        lipschitz: float | None = None,
    ) -> None:
        self.kernel = kernel
        self.function = function
        self.lipschitz = lipschitz

    def _to_core(self) -> _core.Kernel:
        warps: list[Warped] = []
        inner: Any = self
        while isinstance(inner, Warped):
            if not callable(inner.function):
                raise ValueError(f"function must be callable, not {inner.function!r}")
            warps.append(inner)
            inner = inner.kernel
        if hasattr(inner, "kernel"):
            raise ValueError("warp the kernel within an approximation, not the approximation")

        def warp(values: Doubles, count: int) -> Doubles:
            for step in warps:
                values = doubles(step.function(values.reshape(count, -1)))
                if values.shape[:1] != (count,):
                    raise ValueError(f"a warp turned {count} rows into the shape {values.shape}")
            return values

        slopes = [
            convert("lipschitz", step.lipschitz, float, "a number or None")
            for step in warps
            if step.lipschitz is not None
        ]
        kernel = check_kernel(inner)._to_core()
        kernel.set_warp(warp, float(np.prod(slopes)) if len(slopes) == len(warps) else None)
        return kernel

    def _settled(self, fitted: _core.Kernel) -> "Warped":
        return Warped(self.kernel._settled(fitted), self.function, self.lipschitz)
