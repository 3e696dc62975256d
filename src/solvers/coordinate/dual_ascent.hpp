#pragma once

#include "solvers/certificate/judge.hpp"

namespace wasserfit {

/// Coordinate ascent on the dual, for sparse rows and the 2-norm. A sweep costs the non-zeros of
/// the rows whose slopes still move. It stops early at a gap of `enough`.
void dual_ascent(const Problem& problem, Judge& judge, double enough = 0);

/// Sparse rows, the 2-norm, and no free column but the intercept.
bool allows_dual_ascent(const Problem& problem);

}  // namespace wasserfit
