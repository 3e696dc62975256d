#pragma once

#include "linalg/kernel_matrix.hpp"
#include "linalg/matrix.hpp"

namespace wasserfit {

/// The matrix that solvers see: A = diag(signs) [X diag(scales), 1], without forming it. The
/// column of ones is there only with an intercept, and no signs means all +1.
///
/// With a kernel, X is the rows in feature space, and a vector there is held as its coefficients on
/// the rows. Such a design has the two products, but no matrix.
class Design {
 public:
  Design(MatrixPtr matrix, Vector scales, bool intercept, Vector signs = {});

  Design(KernelMatrixPtr kernel, bool intercept, Vector signs);

  [[nodiscard]] Index rows() const { return kernel_ ? kernel_->order() : matrix_->rows(); }
  [[nodiscard]] Index columns() const {
    return (kernel_ ? rows() : scales_.size()) + (intercept_ ? 1 : 0);
  }
  [[nodiscard]] bool has_intercept() const { return intercept_; }
  [[nodiscard]] const KernelMatrix* kernel() const { return kernel_.get(); }
  [[nodiscard]] const Matrix& matrix() const { return *matrix_; }
  [[nodiscard]] const MatrixPtr& shared_matrix() const { return matrix_; }
  [[nodiscard]] const Vector& scales() const { return scales_; }
  [[nodiscard]] const Vector& signs() const { return signs_; }

  /// result = A vector, for the first `columns()` entries of `vector`
  void multiply(const Vector& vector, Vector& result) const;
  /// A' vector
  [[nodiscard]] Vector multiply_transposed(const Vector& vector) const;
  /// result = A' diag(weights) A
  void column_gram(const Vector& weights, Symmetric& result) const;
  /// result = A diag(weights) A'
  void row_gram(const Vector& weights, Symmetric& result) const;
  /// The diagonal of A' diag(weights) A.
  [[nodiscard]] Vector column_squares(const Vector& weights) const;

  /// The indices ascend.
  [[nodiscard]] Design select_rows(const Indices& rows) const;
  [[nodiscard]] Design select_columns(Indices columns) const;

 private:
  MatrixPtr matrix_;
  KernelMatrixPtr kernel_;
  Vector scales_;
  bool intercept_;
  Vector signs_;
};

}  // namespace wasserfit
