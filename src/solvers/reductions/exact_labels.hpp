#pragma once

#include "solvers/method.hpp"

namespace wasserfit {

/// Solves the problem as if labels could not flip. That is a lower bound, and the answer whenever
/// no flip is worth its cost, which is usual on wide data. Otherwise it is a good start, and the
/// guess at its gap is returned.
double solve_with_exact_labels(const Problem& problem, Judge& judge, double start_gap,
                               const Method& inner);

/// Whether the adversary of the judge's best model leaves all labels alone.
bool flips_nothing(const Problem& problem, const Judge& judge);

}  // namespace wasserfit
