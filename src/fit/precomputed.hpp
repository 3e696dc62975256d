#pragma once

#include "linalg/matrix.hpp"

namespace wasserfit {

/// Throws InvalidInput unless it is square and symmetric, and positive semidefinite on up to 1,000
/// evenly spaced rows; testing them all would cost more than a fit.
void require_kernel_matrix(const Matrix& matrix);

}  // namespace wasserfit
