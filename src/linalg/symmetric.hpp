// Building and factoring dense symmetric matrices.
#pragma once

#include <functional>

#include "linalg/eigen_kernels.hpp"
#include "linalg/parallel.hpp"
#include "linalg/types.hpp"

namespace wasserfit {

inline Patch patch_of(const Eigen::MatrixXd& matrix, Index row, Index column, Index rows,
                      Index columns) {
  return {const_cast<double*>(&matrix(row, column)), rows, columns, matrix.rows()};
}

inline Patch whole(const Eigen::MatrixXd& matrix) {
  return patch_of(matrix, 0, 0, matrix.rows(), matrix.cols());
}

/// Writes the vectors numbered by the range into the rows of a panel, from its first row on.
using PanelFiller = std::function<void(Range, Patch)>;

/// result = the sum of v v' over `count` vectors v of length `order`, made a panel at a time.
void sum_outer_products(Index count, Index order, const PanelFiller& fill, Symmetric& result);

/// matrix = matrix inverse(lower')
void divide_by_transposed(const Eigen::MatrixXd& lower, Eigen::MatrixXd& matrix);

/// Solves systems with a positive semidefinite matrix. A singular one has its diagonal raised by
/// the least relative amount that lets the factorisation through.
class Cholesky {
 public:
  /// False if no small change helps, as with a NaN.
  [[nodiscard]] bool factor(const Symmetric& matrix);
  void solve(Vector& vector) const;
  /// Only its lower triangle has a meaning.
  [[nodiscard]] const Eigen::MatrixXd& lower() const { return lower_; }

 private:
  Eigen::MatrixXd lower_;
};

}  // namespace wasserfit
