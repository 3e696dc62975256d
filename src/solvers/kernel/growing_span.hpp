#pragma once

#include "linalg/partial_cholesky.hpp"
#include "solvers/method.hpp"

namespace wasserfit {

/// The sure method with a kernel, for every risk. It solves the linear problem on an orthonormal
/// basis of functions, and adds what the multipliers show to be missing: the dual's gradient, and
/// the kernel at rows whose slopes are undecided. A full basis is the problem itself.
void solve_in_growing_span(const Problem& problem, Judge& judge, PartialCholesky& span,
                           const Method& inner);

}  // namespace wasserfit
