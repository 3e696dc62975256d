#pragma once

#include "solvers/certificate/judge.hpp"
#include "wasserfit/summary.hpp"

namespace wasserfit {

struct Solution {
  Vector coefficients;
  Certificate certificate;
};

/// Runs the methods that suit the problem's shape, from the quickest to the surest, until the
/// relative gap is at most `tolerance`. `start` is empty, or a guess at the coefficients.
Solution solve(const Problem& problem, double tolerance, StepCounter steps,
               const Vector& start = {});

}  // namespace wasserfit
