#pragma once

#include "kernels/basis.hpp"

namespace wasserfit {

/// Draws the frequencies or the support vectors of a basis that has its scaling and gamma. `seen`
/// are the matrix's rows as it sees them, and the support is numbered as they are.
FeatureMap draw_feature_map(Basis basis, const Matrix& matrix, const Rows& seen,
                            const Vector& weights);

/// rows x the basis's size
Eigen::MatrixXd map_features(const FeatureMap& map, const MatrixPtr& rows);

/// The coefficients on the basis of the function that has these on the features.
Vector on_basis(const FeatureMap& map, const Vector& coefficients);

}  // namespace wasserfit
