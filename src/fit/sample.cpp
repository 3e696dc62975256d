#include "fit/sample.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "fit/validate.hpp"
#include "linalg/vectors.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

constexpr std::size_t kMostClasses = 10000;

void require_count(std::size_t count, Index expected, const std::string& what) {
  if (std::cmp_equal(count, expected)) return;
  throw InvalidInput("expected " + std::to_string(expected) + " " + what + ", but got " +
                     std::to_string(count));
}

Vector checked_weights(std::span<const double> given, Index rows) {
  if (given.empty()) return Vector::Ones(rows);
  require_count(given.size(), rows, "values of sample_weight, one a row");
  for (const double weight : given) {
    require(weight >= 0 && weight < infinity, "sample_weight", "finite and not negative", weight);
  }
  const double total = as_vector(given).sum();
  if (total == 0) throw InvalidInput("every sample_weight is zero; at least one must be positive");
  require(total < infinity, "the sum of sample_weight", "finite", total);
  return as_vector(given);
}

// `classes` holds each row's position among `names`.
template <class Classes>
void weigh_classes(const Classes& classes, const std::vector<Label>& names, const ClassWeight& rule,
                   Vector& weights) {
  const auto class_of = [&](Index row) { return static_cast<Index>(classes[row]); };
  Vector totals = Vector::Zero(std::ssize(names));
  for (Index i = 0; i < weights.size(); ++i) totals[class_of(i)] += weights[i];
  Vector factors = Vector::Ones(totals.size());
  if (!rule.values.empty()) {
    require_count(rule.values.size(), totals.size(), "values of class_weight, one a class");
    factors = as_vector(rule.values);
  }
  for (Index k = 0; k < totals.size(); ++k) {
    if (totals[k] * factors[k] > 0) continue;
    throw InvalidInput("class " + to_string(names[k]) +
                       " has no row of positive weight; give it weight or remove its rows");
  }
  if (rule.balanced) factors = totals.mean() * totals.cwiseInverse();
  for (Index i = 0; i < weights.size(); ++i) weights[i] *= factors[class_of(i)];
}

}  // namespace

Sample::Sample(const Dataset& data, MatrixPtr matrix, Task task, const ClassWeight& class_weight)
    : matrix_(std::move(matrix)), multi_label_(data.labels != 0), class_weight_(class_weight) {
  const Index rows = matrix_->rows();
  if (rows == 0) throw InvalidInput("the data has no rows");
  if (matrix_->columns() == 0) throw InvalidInput("the data has no features");
  require(data.labels == 0 || (data.labels > 0 && task == Task::classification), "labels",
          "0 for regression, and not negative", static_cast<double>(data.labels));
  const Index width = std::max<Index>(1, data.labels);
  require_count(data.targets.size(), rows * width, "targets for " + std::to_string(rows) + " rows");
  targets_ = as_vector(data.targets).reshaped(width, rows);
  if (!std::isfinite(targets_.squaredNorm())) {
    for (const double target : data.targets) {
      require(std::abs(target) < 1e140, "each target", "finite and below 1e140 in size", target);
    }
  }
  weights_ = checked_weights(data.sample_weight, rows);

  if (multi_label_) {
    check_labels(data);
  } else if (task == Task::classification) {
    find_classes(data);
  }
  if (!data.class_names.empty()) {
    require_count(data.class_names.size(), std::ssize(classes_), "class names");
    classes_.assign(data.class_names.begin(), data.class_names.end());
  }
  if (task == Task::classification && !multi_label_) {
    if (classes_.size() == 1) {
      throw InvalidInput("the data has only one class, " + to_string(classes_[0]) +
                         "; a classifier needs at least two");
    }
    weigh_classes(targets_.row(0), classes_, class_weight_, weights_);
  }
  drop_weightless_rows();

  // Weights count rows, unless they are so small that they can only be shares.
  const double total = weights_.sum();
  weights_ /= total;
  size_ = std::max(total, 1 / weights_.squaredNorm());
}

void Sample::find_classes(const Dataset& data) {
  std::vector<double> values;
  const auto place = [&](double target) {
    if (values.size() == 2) return values.begin() + (target > values[0]) + (target > values[1]);
    return std::ranges::lower_bound(values, target);
  };
  for (const double target : data.targets) {
    const auto found = place(target);
    if (found != values.end() && *found == target) continue;
    values.insert(found, target);
    if (values.size() > kMostClasses) {
      throw InvalidInput("the target has more than " + std::to_string(kMostClasses) +
                         " classes; if it is a quantity, use a regression loss");
    }
  }
  for (double& target : targets_.row(0))
    target = static_cast<double>(place(target) - values.begin());
  classes_.assign(values.begin(), values.end());
}

void Sample::check_labels(const Dataset& data) {
  for (const double target : data.targets) {
    require(target == 0 || target == 1, "each entry of a multi-label target", "0 or 1", target);
  }
  for (Index k = 0; k < data.labels; ++k) {
    classes_.emplace_back(std::int64_t{k});
    const auto present = targets_.row(k).transpose().array();
    if ((weights_.array() * present).sum() > 0 && (weights_.array() * (1 - present)).sum() > 0) {
      continue;
    }
    throw InvalidInput("label " + std::to_string(k) +
                       " (counted from 0) has only one class among the rows of positive weight; "
                       "remove that label");
  }
}

void Sample::drop_weightless_rows() {
  if (weights_.minCoeff() > 0) return;
  require_finite(*matrix_);
  const Indices kept = nonzeros(weights_);
  matrix_ = matrix_->select_rows(kept, {});
  targets_ = targets_(Eigen::all, picking(kept)).eval();
  weights_ = weights_(picking(kept)).eval();
}

Index Sample::outputs() const {
  return multi_label_ || classes_.size() > 2 ? std::ssize(classes_) : 1;
}

Vector Sample::signs(Index output) const {
  if (multi_label_ || outputs() == 1) return 2 * targets_.row(output).array() - 1;
  return 2 * (targets_.row(0).array() == static_cast<double>(output)).cast<double>() - 1;
}

Vector Sample::weights(Index output) const {
  if (!multi_label_) return weights_;
  Vector result = weights_;
  static const std::vector<Label> kAbsentAndPresent = {0.0, 1.0};
  weigh_classes(targets_.row(output), kAbsentAndPresent, class_weight_, result);
  return result / result.sum();
}

}  // namespace wasserfit
