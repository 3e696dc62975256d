#pragma once

#include "audit/geometry.hpp"
#include "fit/outcomes.hpp"
#include "kernels/growth.hpp"
#include "linalg/matrix.hpp"
#include "problem/risk.hpp"

namespace wasserfit {

/// A model on a data set under an adversary: what all audits start from.
class Subject {
 public:
  /// The model and the data outlive it. Throws InvalidInput.
  Subject(const Model& model, const Dataset& data, Options options, std::optional<Index> output);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const Geometry& geometry() const { return geometry_; }
  [[nodiscard]] const Matrix& matrix() const { return *matrix_; }
  [[nodiscard]] const Dataset& data() const { return data_; }
  [[nodiscard]] bool classifies() const { return model_.is_classifier(); }
  /// They add up to 1.
  [[nodiscard]] const Vector& weights() const { return weights_; }
  /// As `Distribution::targets` has them, for any data set of the model's kind.
  [[nodiscard]] Vector targets_of(const Dataset& data, Index rows) const;
  [[nodiscard]] const Vector& targets() const { return targets_; }

  [[nodiscard]] bool has_rivals() const { return model_.outputs() > 1 && !model_.multi_label; }

  /// The one function that is audited. Throws InvalidInput if there are several.
  [[nodiscard]] Index output() const;
  [[nodiscard]] bool has_output() const { return output_.has_value(); }
  /// +1 for its class or label, else -1.
  [[nodiscard]] double sign_of(double target) const { return target == positive_ ? 1 : -1; }
  /// A row's target once that sign is flipped.
  [[nodiscard]] double flipped_target(Index row) const;
  /// Its margins or residuals.
  [[nodiscard]] const Vector& points() const;
  /// The most that a move of cost 1 changes it: of the features alone, and of a whole row.
  [[nodiscard]] double feature_size() const { return feature_size_; }
  [[nodiscard]] double size() const;

  /// For a network: all outputs, row after row; the most that a move of cost 1 changes the
  /// difference of two rivals, and the most that it changes all outputs together.
  [[nodiscard]] std::span<const double> scores() const { return scores_; }
  [[nodiscard]] double largest_rival_size() const { return sizes_.maxCoeff(); }
  [[nodiscard]] double summed_size() const { return summed_size_; }

  /// Each row's distance from the boundary, negative if it is wrong. Among several classes, a wrong
  /// row is at least that far from being right.
  [[nodiscard]] Vector standings() const;

  /// The radius in the model's feature space, checked; and the reverse.
  [[nodiscard]] double lifted(double radius) const;
  [[nodiscard]] double lowered(double radius) const;

 private:
  void require_one_label() const;
  void find_sizes();

  const Model& model_;
  Dataset data_;
  Options options_;
  Geometry geometry_;
  MatrixPtr matrix_;
  std::optional<Index> output_;
  Vector weights_;
  Vector targets_;
  std::vector<double> scores_;  ///< of all outputs, if they are rivals or a network's
  Vector points_;
  double positive_ = 1;
  double feature_size_ = 0;
  double summed_size_ = 0;
  Eigen::MatrixXd sizes_;  ///< of the difference of each two rivals
  std::optional<Growth> growth_;
};

/// Checks the options that describe an adversary, for which a classifier's label cost may be 0.
Options checked_adversary(Options options, Task task, Index features);

}  // namespace wasserfit
