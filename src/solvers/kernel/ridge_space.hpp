#pragma once

#include "solvers/certificate/judge.hpp"
#include "solvers/kernel/ridge_inverse.hpp"

namespace wasserfit {

/// Least squares with a kernel. Classical or robust, the optimum solves
///
///     (K + ridge / weights) coefficients + intercept = targets
///
/// for one ridge, with coefficients that add up to 0 beside an intercept. The system is projected
/// on a space that grows by preconditioned residuals. There a new ridge costs no product with K, so
/// a robust fit finds its own, and a whole path shares one factorisation.
class RidgeSpace {
 public:
  explicit RidgeSpace(const Problem& problem);

  /// For a problem that differs from the first in its penalty alone. Stops at a gap of `aim`.
  void solve(const Problem& problem, Judge& judge, double aim);

 private:
  // Of the projected solution at some ridge.
  struct Lengths {
    double coefficients;  // the root of the sum of their squares over the weights
    double function;
  };

  Lengths project_at(double ridge);
  Lengths find_ridge(const Problem& problem);
  [[nodiscard]] Vector combine(const std::vector<Vector>& vectors) const;
  bool extend(const Problem& problem, const Vector& residuals);
  bool add(const Problem& problem, Vector direction);

  RidgeInverse inverse_;
  double size_;  ///< of K, in the ridge's units
  double ridge_ = 0;
  std::vector<Vector> directions_;  ///< orthonormal under 1 / weights
  std::vector<Vector> products_;    ///< with K
  Symmetric projected_;
  Vector right_side_;
  Vector amounts_;
};

}  // namespace wasserfit
