#pragma once

#include "solvers/linear_systems/linear_system.hpp"

namespace wasserfit {

/// Forms the whole matrix and factors it.
std::unique_ptr<LinearSystem> make_column_space_system(const Design& design);

}  // namespace wasserfit
