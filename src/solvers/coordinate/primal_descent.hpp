#pragma once

#include "solvers/certificate/judge.hpp"

namespace wasserfit {

/// Newton's method with the 1-norm kept exactly, for sparse data. Each step is found by coordinate
/// descent on the columns that are in use or want to be. Starts from the judge's best model.
void primal_descent(const Problem& problem, Judge& judge);

/// Sparse rows, the 1-norm, exact labels, and a loss without kinks.
bool allows_primal_descent(const Problem& problem);

}  // namespace wasserfit
