#include "wasserfit/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "linalg/types.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit::metrics {
namespace {

Index common_size(std::size_t truth, std::size_t predicted) {
  if (truth != predicted || truth == 0) {
    throw InvalidInput("a score needs as many predictions as true values, and at least one");
  }
  return static_cast<Index>(truth);
}

Index count_rows(std::size_t size, Index width, Weights weights) {
  if (width < 1 || size % width != 0) throw InvalidInput("the values do not fill whole rows");
  const Index rows = static_cast<Index>(size) / width;
  if (!weights.empty() && std::ssize(weights) != rows) {
    throw InvalidInput("a score needs one weight a row, or none");
  }
  return rows;
}

// NaN if no row has weight.
template <class Value>
double mean_over(Index rows, Weights weights, const Value& value) {
  double sum = 0;
  double total = 0;
  count_rows(rows, 1, weights);
  for (Index i = 0; i < rows; ++i) {
    const double weight = weights.empty() ? 1 : weights[i];
    sum += weight * value(i);
    total += weight;
  }
  return sum / total;
}

template <class LossOf>
double mean_loss(std::span<const double> truth, std::span<const double> predicted, Weights weights,
                 const LossOf& loss) {
  return mean_over(common_size(truth.size(), predicted.size()), weights,
                   [&](Index i) { return loss(predicted[i] - truth[i]); });
}

// The weights of the rows that have one score.
struct Level {
  double score;
  double positive;
  double negative;
};

// Sorts by descending score, and merges ties.
void merge_levels(std::vector<Level>& levels) {
  std::ranges::sort(levels, std::greater(), &Level::score);
  std::size_t count = 0;
  for (const Level level : levels) {
    if (count == 0 || levels[count - 1].score != level.score) levels[count++] = {level.score, 0, 0};
    levels[count - 1].positive += level.positive;
    levels[count - 1].negative += level.negative;
  }
  levels.resize(count);
}

// The mean over the positive rows, then over the outputs, of `value(level, above, all)`. The last
// two hold the weights of the higher levels and of all levels.
template <class Value>
double mean_over_positives(std::span<const Index> truth, std::span<const double> scores,
                           Index outputs, Weights weights, const Value& value) {
  const Index rows = count_rows(scores.size(), outputs, weights);
  const bool indicators = truth.size() == scores.size();
  common_size(truth.size(), indicators ? scores.size() : rows);
  if (as_vector(scores).hasNaN()) return std::nan("");
  double sum = 0;
  double counted = 0;
  for (Index k = 0; k < outputs; ++k) {
    std::vector<Level> levels;
    Level all{};
    for (Index i = 0; i < rows; ++i) {
      const double weight = weights.empty() ? 1 : weights[i];
      if (weight == 0) continue;
      const bool positive = indicators ? truth[i * outputs + k] == 1 : truth[i] == k;
      levels.push_back({scores[i * outputs + k], positive ? weight : 0, positive ? 0 : weight});
      (positive ? all.positive : all.negative) += weight;
    }
    if (all.positive == 0 || all.negative == 0) continue;
    merge_levels(levels);
    Level above{};
    double part = 0;
    for (const Level& level : levels) {
      part += level.positive * value(level, above, all);
      above.positive += level.positive;
      above.negative += level.negative;
    }
    sum += part / all.positive;
    ++counted;
  }
  return counted > 0 ? sum / counted : std::nan("");
}

}  // namespace

double accuracy(std::span<const Index> truth, std::span<const Index> predicted, Index labels,
                Weights weights) {
  common_size(truth.size(), predicted.size());
  return mean_over(count_rows(truth.size(), labels, weights), weights, [&](Index i) {
    const Index first = i * labels;
    return std::ranges::equal(truth.subspan(first, labels), predicted.subspan(first, labels)) ? 1.0
                                                                                              : 0.0;
  });
}

double auc(std::span<const Index> truth, std::span<const double> scores, Index outputs,
           Weights weights) {
  return mean_over_positives(truth, scores, outputs, weights,
                             [](Level own, Level above, Level all) {
                               return 1 - (above.negative + own.negative / 2) / all.negative;
                             });
}

double average_precision(std::span<const Index> truth, std::span<const double> scores,
                         Index outputs, Weights weights) {
  return mean_over_positives(truth, scores, outputs, weights, [](Level own, Level above, Level) {
    const double right = above.positive + own.positive;
    return right / (right + above.negative + own.negative);
  });
}

double log_loss(std::span<const Index> truth, std::span<const double> probabilities, Index width,
                Weights weights) {
  const Index rows = count_rows(probabilities.size(), width, weights);
  const auto surprise = [](double probability) {
    return -std::log(std::max(probability, std::numeric_limits<double>::epsilon()));
  };
  if (truth.size() == probabilities.size()) {
    return mean_over(rows, weights, [&](Index i) {
      double sum = 0;
      for (Index k = i * width; k < (i + 1) * width; ++k) {
        sum += surprise(truth[k] == 1 ? probabilities[k] : 1 - probabilities[k]);
      }
      return sum / static_cast<double>(width);
    });
  }
  return mean_over(common_size(truth.size(), rows), weights, [&](Index i) {
    if (truth[i] < 0 || truth[i] >= width) throw InvalidInput("a class has no probability");
    return surprise(probabilities[i * width + truth[i]]);
  });
}

double mae(std::span<const double> truth, std::span<const double> predicted, Weights weights) {
  return mean_loss(truth, predicted, weights, [](double error) { return std::abs(error); });
}

double rmse(std::span<const double> truth, std::span<const double> predicted, Weights weights) {
  return std::sqrt(
      mean_loss(truth, predicted, weights, [](double error) { return error * error; }));
}

double pinball(std::span<const double> truth, std::span<const double> predicted, double quantile,
               Weights weights) {
  return mean_loss(truth, predicted, weights, [=](double error) {
    return std::max(-quantile * error, (1 - quantile) * error);
  });
}

double r2(std::span<const double> truth, std::span<const double> predicted, Weights weights) {
  const double error = rmse(truth, predicted, weights);
  const Index rows = std::ssize(truth);
  const double origin = truth[std::ranges::max_element(weights) - weights.begin()];
  const double mean = mean_over(rows, weights, [&](Index i) { return truth[i] - origin; });
  const double variance =
      mean_over(rows, weights, [&](Index i) { return std::pow(truth[i] - origin - mean, 2); });
  if (variance == 0) return error == 0 ? 1 : 0;
  return 1 - error * error / variance;
}

}  // namespace wasserfit::metrics
