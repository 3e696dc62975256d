#pragma once

#include <chrono>

#include "fit/formulation.hpp"
#include "wasserfit/fit.hpp"

namespace wasserfit {

using Clock = std::chrono::steady_clock;

/// Solves each output's problem for the options' own ball, and makes the model. The summary counts
/// the seconds since `began`.
Fit final_fit(const Formulation& formulation, const Options& options, const WarmStart& start,
              Clock::time_point began);

}  // namespace wasserfit
