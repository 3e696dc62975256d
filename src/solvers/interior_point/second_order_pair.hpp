#pragma once

#include "solvers/interior_point/barrier_term.hpp"

namespace wasserfit {

/// A slack and its multiplier in the cone {x : x[0] >= the 2-norm of the rest}, with Nesterov and
/// Todd's scaling. After a step the multiplier is `aimed() - H slack_change`, where
/// H = conductance (2 normal normal' - diag(1, -1, ..., -1)).
class SecondOrderPair {
 public:
  SecondOrderPair(Vector slack, double weight, double product);

  [[nodiscard]] double degree() const { return weight_; }
  [[nodiscard]] double conductance() const { return 1 / (stretch_ * stretch_); }
  [[nodiscard]] const Vector& normal() const { return normal_; }
  [[nodiscard]] const Vector& aimed() const { return aimed_; }
  [[nodiscard]] const Vector& multiplier() const { return multiplier_; }

  void linearise();
  void aim(Aim aim);
  Forecast follow(Vector slack_change);
  void advance(Step step);

 private:
  /// The scaling matrix W, for which H = inverse(W)^2, and its inverse.
  [[nodiscard]] Vector scale(const Vector& vector) const;
  [[nodiscard]] Vector unscale(const Vector& vector) const;

  double weight_;
  Vector slack_;
  Vector multiplier_;
  Vector slack_change_;
  Vector multiplier_change_;
  double stretch_ = 1;
  Vector normal_;
  Vector scaled_;  // W multiplier, which equals inverse(W) slack
  Vector aimed_;
};

}  // namespace wasserfit
