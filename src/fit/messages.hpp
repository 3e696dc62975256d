#pragma once

#include <string>

#include "wasserfit/fit.hpp"

namespace wasserfit {

/// One warning for each status other than `optimal` that occurs.
std::vector<Warning> warnings_about(const Model& model,
                                    const std::vector<Certificate>& certificates);

}  // namespace wasserfit
