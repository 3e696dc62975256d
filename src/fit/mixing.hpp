// Matrices that price moves or penalise coefficients, as changes of variables.
#pragma once

#include "linalg/types.hpp"
#include "wasserfit/options.hpp"

namespace wasserfit {

/// Column j of the design is row j of `matrix` times the scaled features.
struct Mixing {
  Eigen::MatrixXd matrix;
  Index penalised;  ///< the first so many columns; the others are free
};

/// Of a matrix of feature costs, row after row. Throws InvalidInput.
Eigen::MatrixXd invert_costs(const std::vector<double>& costs, Index features);

/// For a matrix of feature costs or Tikhonov's, if there is one. `sizes` are those of the scaled
/// features. Throws InvalidInput.
std::optional<Mixing> find_mixing(const Options& options, const Vector& sizes);

}  // namespace wasserfit
