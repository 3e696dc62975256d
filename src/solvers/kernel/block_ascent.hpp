#pragma once

#include "linalg/partial_cholesky.hpp"
#include "solvers/certificate/judge.hpp"
#include "solvers/kernel/pair_steps.hpp"

namespace wasserfit {

/// Where the ascent stands. Empty at first; the next problem goes on from it.
struct AscentState {
  Vector slopes;
  Vector values;  ///< K times the amounts
  double reach = 0;
  double budget = 0;  ///< that the reach was for
  double work = 0;    ///< of the pair steps, since the caller last cleared it
  Block block;
};

/// Ascent on the dual of a piecewise loss with a kernel, a block of rows at a time. It needs the
/// kernel's columns only for rows whose slopes move. Stops at a gap of `aim`, or once
/// `solve_in_growing_span` would be quicker, for which it may have begun the span.
void block_ascent(const Problem& problem, Judge& judge, AscentState& state, PartialCholesky& span,
                  double aim);

}  // namespace wasserfit
