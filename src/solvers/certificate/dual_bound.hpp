#pragma once

#include "problem/problem.hpp"

namespace wasserfit {

struct DualBound {
  /// At most the optimum; minus infinity if the multipliers could not be made feasible.
  double value;
  /// v = A' (weights slopes) and the budget left for it after flips, before any rescaling.
  Vector gradient;
  double budget;
  double transport = 0;
  /// The feasible point, if there is a value.
  Multipliers repaired = {};
};

/// Repairs any multipliers into a feasible point of the dual problem, and evaluates it. The
/// coefficients only put a value on the rounding errors that remain.
DualBound dual_bound(const Problem& problem, const Multipliers& multipliers,
                     const Vector& coefficients);

}  // namespace wasserfit
