"""The robust estimators and their bounds, on Dask arrays and data frames.

Workers make the passes over their own partitions. The client gets sums and a sample of the rows,
and the result is an ordinary model with the same certificate.
"""

try:
    import dask  # noqa: F401
except ModuleNotFoundError as error:
    raise ImportError("wasserfit.dask needs Dask: pip install 'wasserfit[dask]'") from error

from wasserfit.audit import breaking_radius, error_bounds, risk_bounds
from wasserfit.dask._estimators import WassersteinClassifier, WassersteinRegressor

__all__ = [
    "WassersteinClassifier",
    "WassersteinRegressor",
    "breaking_radius",
    "error_bounds",
    "risk_bounds",
]
