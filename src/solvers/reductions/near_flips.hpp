#pragma once

#include "solvers/certificate/judge.hpp"
#include "solvers/linear_systems/linear_system.hpp"

namespace wasserfit {

/// For a smooth loss with flips, from the judge's best model. Only the rows that are nearly worth
/// flipping get a barrier, and more join them until no other row has changed sides.
void solve_near_flips(const Problem& problem, SystemKind system, Judge& judge, double start_gap);

/// A smooth loss, and labels that can flip.
bool allows_near_flips(const Problem& problem);

}  // namespace wasserfit
