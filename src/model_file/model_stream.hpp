#pragma once

#include <istream>

#include "wasserfit/fit.hpp"

namespace wasserfit {

/// `load`, from an open file. `name` is for messages.
Fit load_from(std::istream& stream, const std::string& name);

}  // namespace wasserfit
