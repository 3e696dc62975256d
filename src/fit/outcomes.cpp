#include "fit/outcomes.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "fit/validate.hpp"
#include "linalg/memory.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

constexpr std::size_t kMostClasses = 10000;

void require_count(std::size_t count, Index expected, const std::string& what) {
  if (std::cmp_equal(count, expected)) return;
  throw InvalidInput("expected " + std::to_string(expected) + " " + what + ", but got " +
                     std::to_string(count));
}

Outcomes checked_outcomes(const Dataset& data, Index rows) {
  if (rows == 0) throw InvalidInput("the data has no rows");
  const Index width = std::max<Index>(1, data.labels);
  require_outcomes(data, rows, true);
  return {.targets = as_vector(data.targets).reshaped(width, rows),
          .weights = checked_weights(data.sample_weight, rows),
          .multi_label = data.labels > 0};
}

// Where the target stands, or would, among the ascending values.
std::size_t place_of(double target, const std::vector<double>& values) {
  if (values.size() == 2) return (target > values[0] ? 1 : 0) + (target > values[1] ? 1 : 0);
  return std::ranges::lower_bound(values, target) - values.begin();
}

std::vector<double> distinct_values(std::span<const double> targets) {
  std::vector<double> values;
  for (const double target : targets) {
    const std::size_t place = place_of(target, values);
    if (place < values.size() && values[place] == target) continue;
    values.insert(values.begin() + static_cast<Index>(place), target);
    if (values.size() > kMostClasses) {
      throw InvalidInput("the target has more than " + std::to_string(kMostClasses) +
                         " classes; if it is a quantity, use a regression loss");
    }
  }
  return values;
}

void number_classes(Outcomes& outcomes) {
  const std::vector<double>& values = outcomes.class_values;
  for (double& target : outcomes.targets.row(0)) {
    const std::size_t place = place_of(target, values);
    if (place == values.size() || values[place] != target) {
      throw InvalidInput("the class " + to_string(target) + " is not in the training data");
    }
    target = static_cast<double>(place);
  }
}

void require_weight_on_classes(const Outcomes& outcomes, const ClassWeight& rule) {
  const std::vector<Label>& names = outcomes.classes;
  if (names.size() == 1) {
    throw InvalidInput("the data has only one class, " + to_string(names[0]) +
                       "; a classifier needs at least two");
  }
  Vector totals = Vector::Zero(std::ssize(names));
  for (Index i = 0; i < outcomes.rows(); ++i) {
    totals[static_cast<Index>(outcomes.targets(0, i))] += outcomes.weights[i];
  }
  for (Index k = 0; k < totals.size(); ++k) {
    if (totals[k] > 0 && (rule.values.empty() || rule.values[k] > 0)) continue;
    throw InvalidInput("class " + to_string(names[k]) +
                       " has no row of positive weight; give it weight or remove its rows");
  }
}

void require_weight_on_labels(const Outcomes& outcomes, const ClassWeight& rule) {
  const auto weights = outcomes.weights.array();
  for (Index k = 0; k < outcomes.targets.rows(); ++k) {
    const auto present = outcomes.targets.row(k).transpose().array();
    if ((weights * present).sum() > 0 && (weights * (1 - present)).sum() > 0 &&
        std::ranges::count(rule.values, 0.0) == 0) {
      continue;
    }
    throw InvalidInput("label " + std::to_string(k) +
                       " (counted from 0) has only one class among the rows of positive weight; "
                       "remove that label");
  }
}

}  // namespace

void require_outcomes(const Dataset& data, Index rows, bool with_values) {
  const Index width = std::max<Index>(1, data.labels);
  require_count(data.targets.size(), rows * width, "targets for " + std::to_string(rows) + " rows");
  if (!data.sample_weight.empty())
    require_count(data.sample_weight.size(), rows, "values of sample_weight, one a row");
  if (!with_values) return;
  if (!std::isfinite(as_vector(data.targets).squaredNorm())) {
    for (const double target : data.targets) {
      require(std::abs(target) < 1e140, "each target", "finite and below 1e140 in size", target);
    }
  }
  for (const double target : data.targets.first(data.labels > 0 ? data.targets.size() : 0)) {
    require(target == 0 || target == 1, "each entry of a multi-label target", "0 or 1", target);
  }
  if (!as_vector(data.sample_weight).isZero(0)) checked_weights(data.sample_weight, rows);
}

Vector checked_weights(std::span<const double> given, Index rows) {
  if (given.empty()) return std::move(large_vector(rows).setOnes());
  require_count(given.size(), rows, "values of sample_weight, one a row");
  for (const double weight : given) {
    require(weight >= 0 && weight < infinity, "sample_weight", "finite and not negative", weight);
  }
  const double total = as_vector(given).sum();
  if (total == 0) throw InvalidInput("every sample_weight is zero; at least one must be positive");
  require(total < infinity, "the sum of sample_weight", "finite", total);
  return as_vector(given);
}

Outcomes Outcomes::select_rows(const Indices& rows) const {
  return {targets(Eigen::all, picking(rows)), weights(picking(rows)), classes, class_values,
          multi_label};
}

Outcomes outcomes_to_fit(const Dataset& data, Index rows, Task task,
                         const ClassWeight& class_weight) {
  require(data.labels == 0 || (data.labels > 0 && task == Task::classification), "labels",
          "0 for regression, and not negative", static_cast<double>(data.labels));
  Outcomes outcomes = checked_outcomes(data, rows);
  for (Index k = 0; k < data.labels; ++k) outcomes.classes.emplace_back(std::int64_t{k});
  if (task == Task::classification && !outcomes.multi_label) {
    outcomes.class_values = distinct_values(data.targets);
    outcomes.classes.assign(outcomes.class_values.begin(), outcomes.class_values.end());
    number_classes(outcomes);
  }
  if (!data.class_names.empty()) {
    require_count(data.class_names.size(), std::ssize(outcomes.classes), "class names");
    outcomes.classes.assign(data.class_names.begin(), data.class_names.end());
  }
  if (!class_weight.values.empty()) {
    require_count(class_weight.values.size(),
                  outcomes.multi_label ? 2 : std::ssize(outcomes.classes),
                  "values of class_weight, one a class");
  }
  if (outcomes.multi_label) {
    require_weight_on_labels(outcomes, class_weight);
  } else if (task == Task::classification) {
    require_weight_on_classes(outcomes, class_weight);
  }
  return outcomes;
}

Outcomes outcomes_to_score(const Dataset& data, Index rows, const Outcomes& training) {
  require_count(data.labels, training.multi_label ? training.outputs() : 0, "labels");
  Outcomes outcomes = checked_outcomes(data, rows);
  outcomes.classes = training.classes;
  outcomes.class_values = training.class_values;
  if (!outcomes.class_values.empty()) number_classes(outcomes);
  return outcomes;
}

}  // namespace wasserfit
