"""The core's bases as arrays, which pickle."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from wasserfit import _core
from wasserfit._arrays import Doubles


def rows_from_core(rows: _core.Rows) -> Any:
    """Return an array, or a sparse one."""
    shape, starts = (rows.count, rows.columns), rows.row_starts
    if starts.size:
        return scipy.sparse.csr_array((rows.values, rows.column_indices, starts), shape)
    return rows.values.reshape(shape)


@dataclass
class Basis:
    """The functions that a kernel model's coefficients multiply, but for the kernel itself."""

    features: int
    shifts: Doubles
    scales: Doubles
    mixing: Doubles
    support: NDArray[np.int64]
    vectors: Any
    products: Doubles

    @classmethod
    def from_core(cls, basis: _core.Basis) -> "Basis":
        """Copy the core's."""
        scaling = basis.shifts, basis.scales, basis.mixing
        return cls(
            basis.features, *scaling, basis.support, rows_from_core(basis.vectors), basis.products
        )

    def to_core(self, kernel: _core.Kernel) -> _core.Basis:
        """Make the core's."""
        basis = _core.Basis()
        basis.kernel, basis.features, basis.support = kernel, self.features, self.support
        basis.shifts, basis.scales, basis.mixing = self.shifts, self.scales, self.mixing
        basis.products = self.products
        rows = basis.vectors
        rows.count, rows.columns = self.vectors.shape
        if scipy.sparse.issparse(self.vectors):
            rows.values = self.vectors.data
            rows.column_indices, rows.row_starts = self.vectors.indices, self.vectors.indptr
        else:
            rows.values = self.vectors
        return basis
