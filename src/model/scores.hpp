#pragma once

#include "linalg/matrix.hpp"
#include "wasserfit/model.hpp"

namespace wasserfit {

/// `decision_function` for a matrix, on the threads that are already at work.
std::vector<double> scores_of(const std::optional<Basis>& basis,
                              std::span<const double> coefficients,
                              std::span<const double> intercepts, const MatrixPtr& matrix);

/// Of all of a model's outputs.
std::vector<double> scores_of(const Model& model, const MatrixPtr& matrix);

/// The inner products of a kernel model's functions.
Eigen::MatrixXd function_products(const Model& model);

}  // namespace wasserfit
