#pragma once

#include "solvers/method.hpp"

namespace wasserfit {

/// For the 1-norm of many coefficients, few of which are not 0. Solves on a set of columns, and
/// adds those whose dual constraints are violated most, until there are none.
void solve_on_working_set(const Problem& problem, Judge& judge, const Method& inner);

}  // namespace wasserfit
