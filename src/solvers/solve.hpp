#pragma once

#include <limits>

#include "solvers/certificate/judge.hpp"
#include "solvers/kernel/methods.hpp"
#include "wasserfit/summary.hpp"

namespace wasserfit {

struct Solution {
  Vector coefficients;
  Certificate certificate;
  /// How far above it the best start was, as a share of what there was to gain.
  double progress = 0;
  /// Those behind the lower bound, if the hints ask for them.
  Multipliers multipliers = {};
};

/// What is known from similar problems.
struct Hints {
  /// Guesses at the coefficients; an empty one is none.
  std::vector<Vector> starts = {};
  /// A guess at the best start's `Solution::progress`.
  double gap = 1e-3;
  /// Proven, for this problem's objective.
  double lower_bound = -std::numeric_limits<double>::infinity();
  /// What kernel methods keep for the next problem, which may differ in its budget and flips alone.
  KernelMemory* memory = nullptr;
  bool wants_multipliers = false;
};

/// Runs the methods that suit the problem's shape, from the quickest to the surest, until the
/// relative gap is at most `tolerance`.
Solution solve(const Problem& problem, double tolerance, StepCounter steps,
               const Hints& hints = {});

/// For a problem with a tilt. `start` may be empty, and else is about `start_gap` above the
/// optimum.
Solution solve_tilted(const Problem& problem, const Vector& start, double start_gap,
                      double tolerance, StepCounter& steps);

}  // namespace wasserfit
