#pragma once

#include <string>

#include "wasserfit/fit.hpp"

namespace wasserfit {

/// Three significant digits.
std::string brief(double value);

/// One warning for each status other than `optimal` that occurs.
std::vector<Warning> warnings_about(const Model& model,
                                    const std::vector<Certificate>& certificates);

}  // namespace wasserfit
