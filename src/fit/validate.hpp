#pragma once

#include <string_view>

#include "wasserfit/options.hpp"

namespace wasserfit {

/// Throws InvalidInput("NAME must be RULE, not VALUE") unless `holds`.
void require(bool holds, std::string_view name, std::string_view rule, double value);

/// Checks the options against each other and the number of features, and returns the task.
Task validate(const Options& options, Index features);

}  // namespace wasserfit
