#pragma once

#include "solvers/method.hpp"

namespace wasserfit {

/// Offers the judge the rough optimum of an eighth of the rows, found by `inner`, and returns a
/// guess at its gap. Returns 0 if so few rows would say nothing.
double start_from_row_sample(const Problem& problem, Judge& judge, const Method& inner);

/// That guess, relative to the judge's scale.
double row_sample_error(const Problem& problem);

}  // namespace wasserfit
