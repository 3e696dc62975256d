#pragma once

#include "solvers/method.hpp"

namespace wasserfit {

/// The one place that picks methods by the data's shape. It is a `Method` itself: it tries those
/// that suit the problem, from the quickest to the surest, until the judge is satisfied.
void solve_by_shape(const Problem& problem, Judge& judge, double start_gap);

}  // namespace wasserfit
