#pragma once

#include "solvers/linear_systems/conjugate_gradients.hpp"

namespace wasserfit {

/// The block's diagonal, at first. Near the optimum the few rows at a kink outweigh all others, so
/// once solves grow long the heaviest rows, at most a few thousand, are taken exactly.
std::unique_ptr<Preconditioner> make_heavy_rows_preconditioner(const Design& design);

}  // namespace wasserfit
