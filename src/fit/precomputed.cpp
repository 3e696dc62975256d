#include "fit/precomputed.hpp"

#include <cmath>

#include "linalg/symmetric.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {

void require_kernel_matrix(const Matrix& matrix) {
  constexpr Index kMostTested = 1000;
  require_finite(matrix);
  const Index order = matrix.rows();
  if (matrix.columns() != order) {
    throw InvalidInput(
        "a precomputed kernel matrix must be square, with a column for each row, not " +
        std::to_string(order) + " x " + std::to_string(matrix.columns()));
  }
  const Vector probe =
      Vector::NullaryExpr(order, [](Index i) { return std::sin(std::pow(i + 1, 1.5)); });
  Vector by_rows(order);
  Vector by_columns(order);
  matrix.multiply(probe.data(), by_rows.data());
  matrix.multiply_transposed(probe.data(), by_columns.data());
  Vector diagonal(order);
  for (Index i = 0; i < order; ++i) matrix.gather(i, {&i, 1}, &diagonal[i]);

  Indices rows = first_indices(std::min(order, kMostTested));
  for (Index& row : rows) row = row * order / std::ssize(rows);
  Symmetric part(rows.size(), rows.size());
  for (Index k = 0; k < part.cols(); ++k) matrix.gather(rows[k], rows, part.col(k).data());
  const bool has_hollow_row =
      (part.diagonal().array() == 0 && part.cwiseAbs().rowwise().sum().array() > 0).any();
  // The allowances are for a matrix that was computed in single precision.
  part.diagonal() *= 1 + 1e-6;
  if ((diagonal.array() < 0).any() || has_hollow_row || !Cholesky().factor(part)) {
    throw InvalidInput(
        "a precomputed kernel matrix must be positive semidefinite, and this one is not; "
        "does it hold distances?");
  }
  if ((by_rows - by_columns).norm() > 1e-5 * std::sqrt(order) * diagonal.norm())
    throw InvalidInput("a precomputed kernel matrix must be symmetric, and this one is not");
}

}  // namespace wasserfit
