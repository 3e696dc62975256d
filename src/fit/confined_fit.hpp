#pragma once

#include "fit/formulation.hpp"

namespace wasserfit {

/// One output's optimum within the formulation's region. Its coefficients are in the data's units,
/// with the intercept last.
Solution solve_within_support(const Formulation& formulation, Index output, Ball ball,
                              double tolerance, StepCounter steps);

}  // namespace wasserfit
