// Copies of rows, in the two layouts that kernels read.
#pragma once

#include "linalg/matrix.hpp"

namespace wasserfit {

/// Sparse if the matrix is.
Rows copy_rows(const Matrix& matrix, const Indices& rows);

/// Throws InvalidInput if dense rows would not fit in memory.
Rows with_layout(Rows rows, bool sparse);

/// Whether so few values are not 0 that the sparse layout is the quicker.
bool is_mostly_zeros(const Rows& rows);

}  // namespace wasserfit
