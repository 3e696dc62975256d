#include "networks/penalties.hpp"

#include <cmath>

#include "linalg/passes.hpp"

namespace wasserfit {
namespace {

struct Threshold {
  double level = 0;
  double count = 0;  // of the entries above it
};

// The level at which the sizes above it add up to `total`. That sum is convex and piecewise linear
// in the level, so Newton's method ends on it from any start.
Threshold threshold_for(const double* sizes, Index length, double total, double start) {
  Threshold found{start};
  for (Index step = 0; step <= length + 1; ++step) {
    const auto [sum, count] = reduce_rows(Range{0, length}, [&](auto at) {
      return std::array{at(sizes) >= found.level ? at(sizes) : at.all(0),
                        at(sizes) >= found.level ? at.all(1) : at.all(0)};
    });
    const double level = count > 0 ? (sum - total) / count : 0;
    if (step > 1 && level <= found.level) break;
    const bool is_settled = count == found.count;
    found = {level, count};
    if (is_settled && count > 0) break;
  }
  return found;
}

template <class Entries>
void soft_threshold(Entries&& entries, double level) {
  const auto own = static_cast<typename std::decay_t<Entries>::Scalar>(level);
  entries -= entries.cwiseMin(own).cwiseMax(-own);
}

// Each column is cut down to a common sum, at which the columns' thresholds add up to eta. Newton's
// method finds that sum from below.
template <class Lines>
void cap_column_sums(Lines matrix, double eta) {
  const Vector sums = matrix.template cast<double>().cwiseAbs().colwise().sum();
  double total = std::max(0.0, sums.maxCoeff() - eta * static_cast<double>(matrix.rows()));
  Indices long_ones;
  for (Index j = 0; j < sums.size(); ++j) {
    if (sums[j] > total) long_ones.push_back(j);
  }
  const Eigen::MatrixXd sizes =
      matrix(Eigen::all, picking(long_ones)).template cast<double>().cwiseAbs();
  if (long_ones.empty()) return;
  if (total == 0 && sizes.colwise().maxCoeff().sum() <= eta)
    return static_cast<void>(matrix.setZero());
  Vector levels = Vector::Zero(sizes.cols());
  for (Index step = 0; step < sizes.size() + 2; ++step) {
    double slope = 0;
    for (Index k = 0; k < sizes.cols(); ++k) {
      const bool is_cut = sums[long_ones[k]] > total;
      const Threshold own =
          is_cut ? threshold_for(sizes.col(k).data(), sizes.rows(), total, levels[k]) : Threshold{};
      levels[k] = std::max(0.0, own.level);
      if (is_cut) slope += 1 / std::max(own.count, 1.0);
    }
    const double next = total + (levels.sum() - eta) / slope;
    if (!(next > total * (1 + 1e-15))) break;
    total = next;
  }
  for (Index k = 0; k < sizes.cols(); ++k) soft_threshold(matrix.col(long_ones[k]), levels[k]);
}

}  // namespace

template <class Value>
void shrink(LayerPenalty penalty, Weights<Value> matrix, double eta) {
  if (penalty == LayerPenalty::macs) cap_column_sums(matrix, eta);
  if (penalty == LayerPenalty::mars) cap_column_sums(matrix.transpose(), eta);
  if (penalty == LayerPenalty::lasso) soft_threshold(matrix, eta);
  if (penalty == LayerPenalty::tikhonov) matrix *= static_cast<Value>(1 / (1 + 2 * eta));
}

template <class Value>
double penalty_of(LayerPenalty penalty, const Weights<Value>& matrix) {
  if (penalty == LayerPenalty::macs) return matrix.cwiseAbs().colwise().sum().maxCoeff();
  if (penalty == LayerPenalty::mars) return matrix.cwiseAbs().rowwise().sum().maxCoeff();
  return penalty == LayerPenalty::lasso ? matrix.cwiseAbs().sum() : matrix.squaredNorm();
}

template void shrink(LayerPenalty, Weights<float>, double);
template void shrink(LayerPenalty, Weights<double>, double);
template double penalty_of(LayerPenalty, const Weights<float>&);

}  // namespace wasserfit
