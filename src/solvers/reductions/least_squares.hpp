#pragma once

#include "solvers/certificate/judge.hpp"

namespace wasserfit {

/// For the squared loss on more rows than columns. The Cholesky factor of [A targets]'s Gram matrix
/// has the same root mean square for all coefficients, so its few rows stand in for the data.
void compressed_least_squares(const Problem& problem, Judge& judge);

/// That smaller problem, for any radius, unless the factorisation fails.
std::optional<Problem> compress_least_squares(const Problem& problem);

/// The squared loss, more rows than columns, and a Gram matrix that is worth its cost.
bool suits_compression(const Problem& problem);

}  // namespace wasserfit
