#pragma once

#include "linalg/matrix.hpp"
#include "wasserfit/options.hpp"

namespace wasserfit {

/// The rows that count in a fit, checked, with their targets and weights.
class Sample {
 public:
  /// Throws InvalidInput. `matrix` is the view of `data.features`.
  Sample(const Dataset& data, MatrixPtr matrix, Task task, const ClassWeight& class_weight);

  [[nodiscard]] const MatrixPtr& matrix() const { return matrix_; }
  /// Empty for regression.
  [[nodiscard]] const std::vector<Label>& classes() const { return classes_; }
  /// The number of linear functions to fit.
  [[nodiscard]] Index outputs() const;

  /// A regressor's targets.
  [[nodiscard]] Vector targets() const { return targets_.row(0); }
  /// A classifier's +1 and -1.
  [[nodiscard]] Vector signs(Index output) const;
  /// They add up to 1. Only several labels with class weights differ by output.
  [[nodiscard]] const Vector& weights() const { return weights_; }
  [[nodiscard]] Vector weights(Index output) const;
  /// How many rows the weights stand for.
  [[nodiscard]] double size() const { return size_; }

 private:
  void find_classes(const Dataset& data);
  void check_labels(const Dataset& data);
  void drop_weightless_rows();

  MatrixPtr matrix_;
  bool multi_label_;
  ClassWeight class_weight_;
  Eigen::MatrixXd targets_;  // a column for each row; a class is its position in `classes_`
  Vector weights_;
  std::vector<Label> classes_;
  double size_ = 0;
};

}  // namespace wasserfit
