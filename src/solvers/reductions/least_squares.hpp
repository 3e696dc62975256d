#pragma once

#include "solvers/certificate/judge.hpp"

namespace wasserfit {

/// For the squared loss on more rows than columns. The Cholesky factor of [A targets]'s Gram matrix
/// has the same root mean square for all coefficients, so its few rows stand in for the data.
void compressed_least_squares(const Problem& problem, Judge& judge);

}  // namespace wasserfit
