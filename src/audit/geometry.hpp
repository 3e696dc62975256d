#pragma once

#include "problem/penalty.hpp"
#include "wasserfit/model.hpp"

namespace wasserfit {

/// What it costs to move a row: the norm of costs (move / deviations).
class Geometry {
 public:
  /// `deviations` may be empty. Throws InvalidInput.
  Geometry(const Options& options, std::span<const double> deviations, Index features);

  [[nodiscard]] Norm norm() const { return norm_; }

  /// The coefficients of moves that cost their plain norm.
  [[nodiscard]] Vector in_plain_units(const Vector& coefficients) const;
  /// The most that a move of cost 1 adds to the product with these coefficients.
  [[nodiscard]] double size(const Vector& coefficients) const;
  /// That move; 0 if there is none.
  [[nodiscard]] Vector steepest_move(const Vector& coefficients) const;

  /// The scaling after which a move costs its plain norm. It drops the features that cannot move.
  [[nodiscard]] Basis scaling() const;
  /// Those of infinite cost.
  [[nodiscard]] Indices fixed_features() const;

 private:
  Norm norm_;
  Vector deviations_;
  Vector costs_;
  std::vector<double> cost_matrix_;
  Eigen::MatrixXd inverse_;
};

}  // namespace wasserfit
