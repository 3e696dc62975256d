#pragma once

#include "solvers/certificate/confined_judge.hpp"

namespace wasserfit {

/// Offers candidates until the judge is satisfied, or the method can do no better. Within a box, a
/// large problem gives variables only to the pieces that are nearly the largest of their row.
void solve_confined(const Confined& problem, ConfinedJudge& judge);

}  // namespace wasserfit
