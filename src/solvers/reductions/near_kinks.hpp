#pragma once

#include "solvers/method.hpp"

namespace wasserfit {

/// For tall data and a piecewise-affine loss. Keeps the rows near a kink at the judge's best model,
/// and merges the rest into one mean row for each piece and label. By Jensen's inequality that
/// problem is a lower bound, and it is exact once no merged row has left its piece.
void solve_near_kinks(const Problem& problem, Judge& judge, double start_gap, const Method& inner);

/// Whether that is likely to save time, from a start with this gap.
bool suits_near_kinks(const Problem& problem, double relative_gap);

}  // namespace wasserfit
