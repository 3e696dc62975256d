#include "solvers/kernel/ridge_inverse.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/dense_matrix.hpp"
#include "linalg/memory.hpp"

namespace wasserfit {
namespace {

constexpr Index kRowsFactoredWhole = 1000;
constexpr double kFlopsInEntry = 8;  // that a matrix product does while an entry of K is read

}  // namespace

RidgeInverse::RidgeInverse(const KernelMatrix& kernel, Vector weights)
    : kernel_(kernel),
      weights_(std::move(weights)),
      is_quick_(kernel.solve_quickly(weights_, weights_).size() > 0) {}

Index RidgeInverse::next_rank() const {
  return low_rank_ ? 2 * low_rank_->rank() : static_cast<Index>(3.0 * std::sqrt(kernel_.order()));
}

bool RidgeInverse::takes_whole(Index rank) const {
  const auto rows = static_cast<double>(kernel_.order());
  return is_whole_ || kernel_.order() <= kRowsFactoredWhole ||
         (3 * rank > kernel_.order() && 40 * rows * rows < memory_limit());
}

void RidgeInverse::prepare(double ridge) {
  const auto rows = static_cast<double>(kernel_.order());
  const Index rank = std::min(next_rank(), kernel_.order() / 3 + 1);
  const bool whole = takes_whole(rank);
  const double flops = whole ? std::pow(rows, 3) / 3 : 2 * rows * std::pow(rank, 2);
  if (!is_quick_ && shifts_.size() > 0 && ++products_ * kFlopsInEntry * rows * rows < 2.0 * flops)
    return;
  products_ = 0;
  shifts_ = ridge * weights_.cwiseInverse();
  if (is_quick_) return;
  whole ? factor_whole() : factor_low_rank(rank);
}

void RidgeInverse::factor_whole() {
  low_rank_.reset();
  const Indices all = first_indices(kernel_.order());
  Symmetric matrix = kernel_.block(all, all);
  matrix.diagonal() += shifts_;
  is_whole_ = true;
  is_factored_ = cholesky_.factor(matrix);
}

// With D the shifts and what the factor leaves of the diagonal, by Woodbury's identity
// inverse(D + F F') = inverse(D) - inverse(D) F inverse(I + F' inverse(D) F) F' inverse(D).
void RidgeInverse::factor_low_rank(Index rank) {
  if (!low_rank_) low_rank_.emplace(kernel_);
  low_rank_->add_rows(rank - low_rank_->rank(), weights_);
  const Vector& left = low_rank_->residuals();
  shifts_ += left + Vector::Constant(left.size(), left.mean()) + 1e-10 * kernel_.diagonal();
  rank = low_rank_->rank();
  Symmetric gram;
  make_matrix(low_rank_->factor())->column_gram(shifts_.cwiseInverse(), gram);
  is_factored_ = rank > 0 &&
                 cholesky_.factor(gram.topLeftCorner(rank, rank) + Symmetric::Identity(rank, rank));
}

Vector RidgeInverse::apply(const Vector& vector) const {
  if (is_quick_) return kernel_.solve_quickly(shifts_, vector);
  if (!is_factored_) return vector.cwiseQuotient(shifts_);
  Vector result = vector;
  if (!low_rank_) {
    cholesky_.solve(result);
    return result;
  }
  Vector weights = low_rank_->project(vector.cwiseQuotient(shifts_));
  cholesky_.solve(weights);
  make_matrix(low_rank_->factor())->multiply(weights.data(), result.data());
  return (vector - result).cwiseQuotient(shifts_);
}

}  // namespace wasserfit
