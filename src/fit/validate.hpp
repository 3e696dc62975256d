#pragma once

#include <string_view>

#include "linalg/matrix.hpp"
#include "problem/require.hpp"
#include "wasserfit/options.hpp"

namespace wasserfit {

/// Checks the options against each other and the number of features, and returns the task.
Task validate(const Options& options, Index features);
/// The same, with the training data.
Task validate(const Options& options, const Matrix& matrix);

}  // namespace wasserfit
