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

/// Runs `task` for each output: side by side where a pass costs less than `most_cost`.
void for_each_output(const Formulation& formulation, double most_cost,
                     const std::function<void(Index)>& task);

/// For `with_threads`.
double work_of(const Dataset& data, bool has_kernel);

}  // namespace wasserfit
