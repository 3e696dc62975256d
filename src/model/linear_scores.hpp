#pragma once

#include "linalg/matrix.hpp"

namespace wasserfit {

/// `decision_function` for a matrix, on the threads that are already at work.
std::vector<double> linear_scores(std::span<const double> coefficients,
                                  std::span<const double> intercepts, const Matrix& matrix);

}  // namespace wasserfit
