// From the caller's rows to the values of a basis's functions.
#pragma once

#include "kernels/values.hpp"

namespace wasserfit {

/// Scaled, mixed and warped, but not yet embedded. Throws InvalidInput.
Rows seen_rows(const Basis& basis, const Matrix& matrix);

/// Gives an empty gamma its value for these seen rows. The weights add up to 1.
void settle_gamma(Basis& basis, const Rows& seen, const Vector& weights);

/// Embedded, in the layout that is quickest.
RowsPtr embedded_rows(const KernelFunction& function, Rows seen);

/// rows x the basis's size. Throws InvalidInput.
Eigen::MatrixXd basis_values(const Basis& basis, const MatrixPtr& rows);

/// That times `factors`, which has a column for each output.
Eigen::MatrixXd combine_basis(const Basis& basis, const MatrixPtr& rows,
                              const Eigen::Ref<const Eigen::MatrixXd>& factors);

/// Throws InvalidInput unless the parts fit together, as they may not in a caller's or a file's.
void validate(const Basis& basis);
void validate(const Kernel& kernel);

}  // namespace wasserfit
