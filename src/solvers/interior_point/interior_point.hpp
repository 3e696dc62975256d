#pragma once

#include <limits>

#include "solvers/certificate/judge.hpp"
#include "solvers/interior_point/flip_guess.hpp"
#include "solvers/linear_systems/linear_system.hpp"

namespace wasserfit {

struct Shortcuts {
  /// Give up once a solve has taken more passes over the data.
  double most_passes = std::numeric_limits<double>::infinity();
  /// Trust this guess, and give up once the rows that stray from it make most of the gap.
  FlipGuess* flips = nullptr;
};

/// Mehrotra's predictor-corrector method: the sure one, for every loss and norm. Returns when the
/// judge is satisfied, the steps are used up or rounding errors stop it.
///
/// With a positive `start_gap`, it starts from the judge's best model, which is thought to be about
/// that far above the optimum.
void interior_point(const Problem& problem, SystemKind system, Judge& judge, double start_gap = 0,
                    Shortcuts shortcuts = {});

}  // namespace wasserfit
