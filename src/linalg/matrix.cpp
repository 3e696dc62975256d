#include "linalg/matrix.hpp"

#include <cmath>
#include <string>

#include "linalg/dense_matrix.hpp"
#include "linalg/sparse_matrix.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {

void Matrix::multiply(const double* vector, double* result) const {
  const Blocks blocks(rows_, pass_cost());
  parallel_for(blocks, [&](Index block) { multiply(blocks[block], vector, result); });
}

void Matrix::multiply_transposed(const double* vector, double* result) const {
  sum_over_blocks(
      pass_cost(), columns_, [&](Range rows, double* sums) { add_transposed(rows, vector, sums); },
      result);
}

void Matrix::read_row(Index row, std::span<const Index> columns, double* result) const {
  if (sparse_rows() == nullptr) return gather(row, columns, result);
  const Vector all = this->row(row);
  for (const Index j : columns) *result++ = all[j];
}

Vector Matrix::row(Index index) const {
  Vector values(columns_);
  gather(index, first_indices(columns_), values.data());
  return values;
}

void Matrix::sum_over_blocks(double work, Index size,
                             const std::function<void(Range, double*)>& add, double* result) const {
  const Blocks blocks(rows_, work, 3 * static_cast<double>(size));
  Eigen::Map<Vector> total(result, size);
  std::vector<Vector> parts(blocks.count() - 1);
  parallel_for(blocks, [&](Index block) {
    add(blocks[block], block == 0 ? total.setZero().data() : parts[block - 1].setZero(size).data());
  });
  for (const Vector& part : parts) total += part;
}

double stored_values(const Features& features) {
  return std::visit(
      [](const auto& view) {
        if constexpr (requires { view.rows; }) {
          return static_cast<double>(view.rows) * static_cast<double>(view.columns);
        } else {
          return static_cast<double>(view.values.size());
        }
      },
      features);
}

MatrixPtr view_of(const Features& features) {
  return std::visit([](const auto& view) { return make_matrix(view); }, features);
}

void require_finite(const Matrix& matrix, Index first_row) {
  const Vector zeros = Vector::Zero(matrix.columns());
  Vector products(matrix.rows());
  matrix.multiply(zeros.data(), products.data());
  for (Index i = 0; i < matrix.rows(); ++i) {
    if (products[i] == 0) continue;
    const Vector row = matrix.row(i);
    for (Index j = 0; j < row.size(); ++j) {
      if (std::isfinite(row[j])) continue;
      throw InvalidInput("the features contain " +
                         std::string(std::isnan(row[j]) ? "NaN" : "infinity") + " at row " +
                         std::to_string(first_row + i) + ", column " + std::to_string(j) +
                         " (counted from 0); drop that row or fill the value in");
    }
  }
}

}  // namespace wasserfit
