"""Between an estimator's ``kernel`` parameter and the core's kernels."""

from typing import Any, Literal

from wasserfit import _core
from wasserfit.kernels._approximations import Approximation
from wasserfit.kernels._kernel import Kernel, check_kernel

KernelParameter = Kernel | Literal["precomputed"] | None


def is_precomputed(kernel: Any) -> bool:
    """Whether the features are the kernel's values."""
    return isinstance(kernel, str) and kernel == "precomputed"


def to_core(kernel: Any) -> _core.Kernel:
    """Convert any parameter but None."""
    return _core.Kernel(kernel, {}) if is_precomputed(kernel) else check_kernel(kernel)._to_core()


def from_core(kernel: _core.Kernel | None) -> KernelParameter:
    """Convert a kernel that is not warped."""
    if kernel is None:
        return None
    if kernel.name == "precomputed":
        return "precomputed"
    kinds: dict[Any, Any] = {
        vars(kind).get("_name"): kind
        for kind in Kernel.__subclasses__() + Approximation.__subclasses__()
    }
    parameters = {k: int(v) if k == "degree" else v for k, v in kernel.parameters.items()}
    result: Kernel = kinds[kernel.name](**parameters)
    if kernel.approximation != "none":
        drawn = {"n_components": kernel.components, "random_state": kernel.seed}
        result = kinds[kernel.approximation](result, **drawn)
    return result
