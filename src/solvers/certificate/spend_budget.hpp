#pragma once

#include "problem/problem.hpp"

namespace wasserfit {

/// A dual method's point, for a mean loss and the 2-norm. Its coefficients are -reach v.
struct DualPoint {
  Vector slopes;
  const Vector& scores;
  double intercept;
  double reach;
  double transport;  ///< the norm of v
  double imbalance;  ///< the intercept's entry of v
};

/// Moves the slopes that have room so that v balances and uses up the budget, to first order. That
/// costs the dual only the square of the errors, where rescaling would cost them in full.
Multipliers spend_budget(const Problem& problem, DualPoint point);

}  // namespace wasserfit
