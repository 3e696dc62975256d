#pragma once

#include "input/examples.hpp"
#include "wasserfit/fit.hpp"

namespace wasserfit::cli {

/// For a person. `task_reason` says why the task was chosen, if it was guessed.
std::string fit_summary(const Fit& fit, const Examples& examples, const std::string& task_reason);

/// One JSON object.
std::string fit_json(const Fit& fit, const Examples& examples);

}  // namespace wasserfit::cli
