#pragma once

#include "linalg/matrix.hpp"
#include "networks/product.hpp"

namespace wasserfit {

/// A data set as training reads it: without its constant columns, shifted and scaled, and in single
/// precision.
class TrainingRows {
 public:
  /// `targets` has a column for each row. A feature of scale 0 is left out.
  TrainingRows(MatrixPtr matrix, Eigen::MatrixXd targets, Vector weights, const Vector& shifts,
               const Vector& scales);

  [[nodiscard]] Index rows() const { return weights_.size(); }
  /// The features that are used.
  [[nodiscard]] const Indices& features() const { return features_; }
  [[nodiscard]] const Vector& weights() const { return weights_; }

  /// Writes the inputs, the bias's 1, and the targets.
  void read(Index row, float* inputs, double* targets) const;

 private:
  void convert(Index row, float* inputs) const;
  void merge_twins();

  MatrixPtr matrix_;
  Eigen::MatrixXd targets_;
  Vector weights_;
  Indices features_;
  Vector shifts_;
  Vector scales_;
  Eigen::MatrixXf held_;  ///< a column for each row, unless that would take too much memory
};

/// Up to so many rows make one batch, in which neither their order nor their repeats count.
inline constexpr Index kFewTrainingRows = 64;

}  // namespace wasserfit
