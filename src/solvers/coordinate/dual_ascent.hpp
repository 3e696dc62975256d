#pragma once

#include <limits>

#include "solvers/certificate/judge.hpp"

namespace wasserfit {

struct AscentLimits {
  /// A gap at which to stop before the judge is satisfied.
  double enough = 0;
  /// What the next method would cost. Ascent stops sooner if it is too slow to end by then.
  double most_steps = std::numeric_limits<double>::infinity();
};

/// Coordinate ascent on the dual, for the 2-norm. A sweep costs the stored values of the rows whose
/// slopes still move.
void dual_ascent(const Problem& problem, Judge& judge, AscentLimits limits = {});

/// The 2-norm, and no free column but the intercept.
bool allows_dual_ascent(const Problem& problem);

}  // namespace wasserfit
