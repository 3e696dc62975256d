#pragma once

#include "solvers/kernel/block_ascent.hpp"

namespace wasserfit {

/// Whether the risk is the hinge loss with flips.
bool is_tube(const Risk& risk);

/// From the state in which `block_ascent` left the problem with exact labels. Newton's method on
/// the rows' places ends in a few factorisations where it converges. Elsewhere it only steers the
/// tube, and ascent finds the places.
void tube_ascent(const Problem& problem, Judge& judge, const AscentState& exact,
                 PartialCholesky& span);

}  // namespace wasserfit
