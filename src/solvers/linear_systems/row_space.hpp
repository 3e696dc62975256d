#pragma once

#include "solvers/linear_systems/conjugate_gradients.hpp"

namespace wasserfit {

/// Inverts the coefficients' block by Woodbury's identity, through a matrix of rows x rows.
std::unique_ptr<Preconditioner> make_row_space_preconditioner(const Design& design);

}  // namespace wasserfit
