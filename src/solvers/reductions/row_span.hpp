#pragma once

#include <optional>

#include "solvers/method.hpp"

namespace wasserfit {

/// For the 2-norm and more columns than rows. The optimum lies in the span of the rows, so the
/// Cholesky factor of their Gram matrix stands in for the penalised columns.
void solve_in_row_span(const Problem& problem, Judge& judge, const Method& inner);

/// That smaller problem, unless the factorisation fails.
std::optional<StandIn> in_row_span(const Problem& problem);

/// The 2-norm, fewer rows than columns, and no free column but the intercept.
bool allows_row_span(const Problem& problem);

}  // namespace wasserfit
