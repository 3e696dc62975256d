#pragma once

#include "linalg/types.hpp"
#include "wasserfit/options.hpp"

namespace wasserfit {

/// A data set's targets and weights, checked.
struct Outcomes {
  /// A column for each row; a class is its position in `classes`.
  Eigen::MatrixXd targets;
  /// The caller's, or ones.
  Vector weights;
  /// Empty for regression.
  std::vector<Label> classes = {};
  /// The caller's number for each class.
  std::vector<double> class_values = {};
  bool multi_label = false;

  [[nodiscard]] Index rows() const { return weights.size(); }
  /// The number of linear functions to fit.
  [[nodiscard]] Index outputs() const {
    return multi_label || classes.size() > 2 ? std::ssize(classes) : 1;
  }
  [[nodiscard]] Outcomes select_rows(const Indices& rows) const;
};

/// Checks the numbers of targets and weights, and their values too if asked. Throws InvalidInput.
void require_outcomes(const Dataset& data, Index rows, bool with_values);

/// Those given, or ones. Throws InvalidInput.
Vector checked_weights(std::span<const double> given, Index rows);

/// Of data to fit to, in which each class must have weight. Throws InvalidInput.
Outcomes outcomes_to_fit(const Dataset& data, Index rows, Task task,
                         const ClassWeight& class_weight);

/// Of data to score a model of `training` on. Throws InvalidInput.
Outcomes outcomes_to_score(const Dataset& data, Index rows, const Outcomes& training);

}  // namespace wasserfit
