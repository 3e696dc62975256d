#include "linalg/design.hpp"

#include <utility>

#include "linalg/memory.hpp"
#include "linalg/passes.hpp"

namespace wasserfit {

Design::Design(MatrixPtr matrix, Vector scales, bool intercept, Vector signs)
    : matrix_(std::move(matrix)),
      scales_(std::move(scales)),
      intercept_(intercept),
      signs_(std::move(signs)) {}

Design::Design(KernelMatrixPtr kernel, bool intercept, Vector signs)
    : kernel_(std::move(kernel)), intercept_(intercept), signs_(std::move(signs)) {}

void Design::multiply(const Vector& vector, Vector& result) const {
  if (kernel_) {
    result = kernel_->multiply(vector.head(rows())).array() + (intercept_ ? vector[rows()] : 0.0);
    if (signs_.size() > 0) result.array() *= signs_.array();
    return;
  }
  const Vector scaled = vector.head(scales_.size()).cwiseProduct(scales_);
  const double intercept = intercept_ ? vector[scales_.size()] : 0.0;
  const bool is_signed = signs_.size() > 0;
  if (result.size() != rows()) result = large_vector(rows());
  const Blocks blocks(rows(), matrix_->pass_cost());
  parallel_for(blocks, [&](Index block) {
    matrix_->multiply(blocks[block], scaled.data(), result.data());
    for_rows(blocks[block], [&](auto at) {
      const auto score = at(result) + intercept;
      at.set(result, is_signed ? score * at(signs_) : score);
    });
  });
}

Vector Design::multiply_transposed(const Vector& vector) const {
  if (kernel_) {
    Vector result(columns());
    result.head(rows()) = signs_.size() > 0 ? vector.cwiseProduct(signs_) : vector;
    if (intercept_) result[rows()] = result.head(rows()).sum();
    return result;
  }
  const Index features = scales_.size();
  const bool is_signed = signs_.size() > 0;
  Vector signed_vector = large_vector(signs_.size());
  Vector result(features + 1);
  const auto add = [&](Range rows, double* sums) {
    sums[features] = reduce_rows(rows, [&](auto at) {
      if (!is_signed) return std::array{at(vector)};
      at.set(signed_vector, at(vector) * at(signs_));
      return std::array{at(signed_vector)};
    })[0];
    matrix_->add_transposed(rows, is_signed ? signed_vector.data() : vector.data(), sums);
  };
  matrix_->sum_over_blocks(matrix_->pass_cost(), result.size(), add, result.data());
  result.head(features).array() *= scales_.array();
  result.conservativeResize(columns());
  return result;
}

void Design::column_gram(const Vector& weights, Symmetric& result) const {
  matrix_->column_gram(weights, result);
  const Index features = scales_.size();
  for (Index j = 0; j < features; ++j) {
    result.col(j).segment(j, features - j).array() *=
        scales_[j] * scales_.tail(features - j).array();
    result(features, j) *= scales_[j];
  }
  result.conservativeResize(columns(), columns());
}

void Design::row_gram(const Vector& weights, Symmetric& result) const {
  matrix_->row_gram(weights.head(scales_.size()).cwiseProduct(scales_.cwiseAbs2()), result);
  if (intercept_) result.array() += weights[scales_.size()];
  if (signs_.size() == 0) return;
  for (Index i = 0; i < rows(); ++i) result.col(i).array() *= signs_[i] * signs_.array();
}

Vector Design::column_squares(const Vector& weights) const {
  Vector result(columns());
  result.head(scales_.size()) = matrix_->column_squares(weights).cwiseProduct(scales_.cwiseAbs2());
  if (intercept_) result[scales_.size()] = weights.sum();
  return result;
}

Design Design::select_rows(const Indices& rows) const {
  return {matrix_->select_rows(rows, {}), scales_, intercept_,
          signs_.size() > 0 ? Vector(signs_(picking(rows))) : Vector()};
}

Design Design::select_columns(Indices columns) const {
  if (std::ssize(columns) == this->columns()) return *this;
  const bool intercept = !columns.empty() && columns.back() == scales_.size();
  if (intercept) columns.pop_back();
  return {matrix_->select_columns(columns), scales_(picking(columns)), intercept, signs_};
}

}  // namespace wasserfit
