// Copies of rows, in the two layouts that kernels read.
#pragma once

#include "linalg/matrix.hpp"

namespace wasserfit {

/// Sparse if the matrix is.
Rows copy_rows(const Matrix& matrix, const Indices& rows);

/// Throws InvalidInput if dense rows would not fit in memory.
Rows with_layout(Rows rows, bool sparse);

/// Where a row's values are.
inline Range entries_of(const Rows& rows, Index row) {
  return rows.is_sparse() ? Range{rows.row_starts[row], rows.row_starts[row + 1]}
                          : Range{row * rows.columns, (row + 1) * rows.columns};
}

/// For each row, the first that is the same.
Indices find_twins(const Rows& rows);

/// Whether so few values are not 0 that the sparse layout is the quicker.
bool is_mostly_zeros(const Rows& rows);

}  // namespace wasserfit
