#include "wasserfit/metrics.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/types.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit::metrics {
namespace {

double common_size(std::size_t truth, std::size_t predicted) {
  if (truth != predicted || truth == 0) {
    throw InvalidInput("a score needs as many predictions as true values, and at least one");
  }
  return static_cast<double>(truth);
}

double share_in_order(const std::vector<double>& positives, std::vector<double>& negatives) {
  std::ranges::sort(negatives);
  double wins = 0;
  for (const double score : positives) {
    const auto [first, last] = std::equal_range(negatives.begin(), negatives.end(), score);
    wins += static_cast<double>(first - negatives.begin()) + static_cast<double>(last - first) / 2;
  }
  return wins / (static_cast<double>(positives.size()) * static_cast<double>(negatives.size()));
}

Index count_rows(std::size_t size, Index width) {
  if (width < 1 || size % width != 0) throw InvalidInput("the values do not fill whole rows");
  return static_cast<Index>(size) / width;
}

}  // namespace

double accuracy(std::span<const Index> truth, std::span<const Index> predicted, Index labels) {
  common_size(truth.size(), predicted.size());
  const Index rows = count_rows(truth.size(), labels);
  Index right = 0;
  for (Index i = 0; i < rows * labels; i += labels) {
    if (std::ranges::equal(truth.subspan(i, labels), predicted.subspan(i, labels))) ++right;
  }
  return static_cast<double>(right) / static_cast<double>(rows);
}

double auc(std::span<const Index> truth, std::span<const double> scores, Index outputs) {
  const Index rows = count_rows(scores.size(), outputs);
  const bool indicators = truth.size() == scores.size();
  common_size(truth.size(), indicators ? scores.size() : rows);
  double sum = 0;
  double counted = 0;
  for (Index k = 0; k < outputs; ++k) {
    std::vector<double> positives;
    std::vector<double> negatives;
    for (Index i = 0; i < rows; ++i) {
      const bool positive = indicators ? truth[i * outputs + k] == 1 : truth[i] == k;
      (positive ? positives : negatives).push_back(scores[i * outputs + k]);
    }
    if (positives.empty() || negatives.empty()) continue;
    sum += share_in_order(positives, negatives);
    ++counted;
  }
  return counted > 0 ? sum / counted : std::nan("");
}

double mae(std::span<const double> truth, std::span<const double> predicted) {
  const double size = common_size(truth.size(), predicted.size());
  return (as_vector(truth) - as_vector(predicted)).lpNorm<1>() / size;
}

double rmse(std::span<const double> truth, std::span<const double> predicted) {
  const double size = common_size(truth.size(), predicted.size());
  return (as_vector(truth) - as_vector(predicted)).norm() / std::sqrt(size);
}

double r2(std::span<const double> truth, std::span<const double> predicted) {
  const double error = rmse(truth, predicted);
  const Eigen::ArrayXd offsets = as_vector(truth).array() - truth[0];
  const double variance = (offsets - offsets.mean()).square().mean();
  if (variance == 0) return error == 0 ? 1 : 0;
  return 1 - error * error / variance;
}

}  // namespace wasserfit::metrics
