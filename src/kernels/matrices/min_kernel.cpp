// A sum of min kernels is linear between their places. Its slope on each gap is the sum of the
// coefficients beyond it, and its squared norm the integral of the squared slope.
#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/matrices/matrices.hpp"

namespace wasserfit {
namespace {

Indices ascending_order(const Vector& places) {
  std::vector<std::pair<double, Index>> ranked(places.size());
  for (Index i = 0; i < places.size(); ++i) ranked[i] = {places[i], i};
  if (!std::ranges::is_sorted(ranked)) {
    const std::array edges{ranked.begin(), ranked.begin() + places.size() / 2, ranked.end()};
    parallel_for(2, [&](Index half) { std::sort(edges[half], edges[half + 1]); });
    std::inplace_merge(edges[0], edges[1], edges[2]);
  }
  Indices order(places.size());
  for (Index i = 0; i < places.size(); ++i) order[i] = ranked[i].second;
  return order;
}

class MinKernel final : public KernelMatrix {
 public:
  explicit MinKernel(Vector places)
      : KernelMatrix(std::move(places)), ranks_(ascending_order(diagonal())), gaps_(order()) {
    double last = 0;
    for (Index k = 0; k < order(); ++k) gaps_[k] = place(k) - std::exchange(last, place(k));
  }

  [[nodiscard]] Vector multiply(const Vector& vector) const override {
    const Vector slopes = slopes_of(vector);
    Vector result(order());
    double value = 0;
    for (Index k = 0; k < order(); ++k) result[ranks_[k]] = value += gaps_[k] * slopes[k];
    return result;
  }

  [[nodiscard]] double length(const Vector& vector) const override {
    return std::sqrt(gaps_.dot(slopes_of(vector).cwiseAbs2()));
  }

  [[nodiscard]] Eigen::MatrixXd block(const Indices& rows, const Indices& columns) const override {
    return Eigen::MatrixXd::NullaryExpr(
        std::ssize(rows), std::ssize(columns),
        [&](Index i, Index j) { return std::min(diagonal()[rows[i]], diagonal()[columns[j]]); });
  }

  // K is the covariance of a random walk, so this is Kalman's filter and then its smoother. Unlike
  // K's tridiagonal inverse, they are stable for near and equal places.
  [[nodiscard]] Vector solve_quickly(const Vector& shifts, const Vector& vector) const override {
    Vector gains = shifts(picking(ranks_));
    Vector surprises = vector(picking(ranks_));
    double mean = 0;
    double variance = 0;
    for (Index k = 0; k < order(); ++k) {
      const double noise = gains[k];
      variance += gaps_[k];
      const double precision = 1 / (variance + noise);
      gains[k] = variance * precision;
      surprises[k] = (surprises[k] - mean) * precision;
      mean += variance * surprises[k];
      variance = gains[k] * noise;
    }
    Vector result(order());
    double later = 0;
    for (Index k = order() - 1; k >= 0; --k)
      later += result[ranks_[k]] = surprises[k] - gains[k] * later;
    return result;
  }

  /// The function with these coefficients, at other places that `ranks` puts in ascending order.
  void evaluate(const Vector& vector, const Vector& places, const Indices& ranks,
                double* result) const {
    const Vector slopes = slopes_of(vector);
    double value = 0;
    double start = 0;
    Index k = 0;
    for (const Index i : ranks) {
      for (; k < order() && place(k) <= places[i]; start = place(k++))
        value += gaps_[k] * slopes[k];
      result[i] = value + (k < order() ? slopes[k] * (places[i] - start) : 0);
    }
  }

 private:
  [[nodiscard]] double place(Index rank) const { return diagonal()[ranks_[rank]]; }

  [[nodiscard]] Vector slopes_of(const Vector& vector) const {
    Vector slopes(order());
    double sum = 0;
    for (Index k = order() - 1; k >= 0; --k) slopes[k] = sum += vector[ranks_[k]];
    return slopes;
  }

  Indices ranks_;  // the rows, by ascending place
  Vector gaps_;    // below each of them
};

}  // namespace

std::shared_ptr<KernelMatrix> make_min_kernel(Vector places) {
  return std::make_shared<MinKernel>(std::move(places));
}

Eigen::MatrixXd combine_min_kernel(const Vector& left, const Vector& right,
                                   const Eigen::Ref<const Eigen::MatrixXd>& factors) {
  const MinKernel kernel(right);
  const Indices ranks = ascending_order(left);
  Eigen::MatrixXd result(left.size(), factors.cols());
  for (Index k = 0; k < factors.cols(); ++k)
    kernel.evaluate(factors.col(k), left, ranks, result.col(k).data());
  return result;
}

}  // namespace wasserfit
