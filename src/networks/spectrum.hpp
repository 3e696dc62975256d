// The top of a matrix's singular values, without the rest.
#pragma once

#include "linalg/types.hpp"

namespace wasserfit {

/// The level at which descending singular values are capped, so that `eta` is cut off in all.
double capping_level(const Vector& singular_values, double eta);

/// Of a small symmetric matrix, descending. The matrix becomes the eigenvectors.
Vector decompose(Eigen::MatrixXd& matrix);

/// Makes the columns orthonormal, in order. One that depends on the others is replaced.
void orthonormalise(Eigen::MatrixXd& columns);

/// Columns that are the same at each call, and in no particular direction.
Eigen::MatrixXd arbitrary_columns(Index rows, Index columns, std::uint64_t seed = 0);

/// The spectral norm's proximal operator, in place. `directions` is a guess at the leading singular
/// vectors of the shorter side, of any number, and is replaced by a better one.
void cap_singular_values(Eigen::Ref<Eigen::MatrixXd> matrix, double eta,
                         Eigen::MatrixXd& directions);

/// At least the largest singular value, by a proof, and within 1e-9 of it.
double spectral_norm(const Eigen::Ref<const Eigen::MatrixXd>& matrix);

}  // namespace wasserfit
