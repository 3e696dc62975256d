#pragma once

#include "fit/outcomes.hpp"
#include "linalg/matrix.hpp"

namespace wasserfit {

/// The rows that count in a fit, with their targets and weights.
class Sample {
 public:
  /// Some row must have weight. `origins` is empty, or the rows' numbers in the caller's data.
  Sample(MatrixPtr matrix, Outcomes outcomes, ClassWeight class_weight, Indices origins = {});

  [[nodiscard]] const MatrixPtr& matrix() const { return matrix_; }
  /// Empty for regression.
  [[nodiscard]] const std::vector<Label>& classes() const { return outcomes_.classes; }
  [[nodiscard]] bool is_multi_label() const { return outcomes_.multi_label; }
  [[nodiscard]] Index outputs() const { return outcomes_.outputs(); }
  /// A regressor's targets.
  [[nodiscard]] Vector targets() const { return outcomes_.targets.row(0); }
  /// A classifier's +1 and -1.
  [[nodiscard]] Vector signs(Index output) const;
  /// They add up to 1. Only several labels with class weights differ by output.
  [[nodiscard]] const Vector& weights() const { return outcomes_.weights; }
  [[nodiscard]] Vector weights(Index output) const;
  /// What the caller's weights, times those of the classes, add up to.
  [[nodiscard]] double total_weight(Index output) const;
  /// The caller's numbers for these rows.
  [[nodiscard]] Indices origins(Indices rows) const;
  /// How many rows the weights stand for.
  [[nodiscard]] double size() const { return size_; }

 private:
  [[nodiscard]] Vector label_weights(Index output) const;

  MatrixPtr matrix_;
  Outcomes outcomes_;
  ClassWeight class_weight_;
  Indices origins_;
  double total_weight_ = 0;
  double size_ = 0;
};

}  // namespace wasserfit
