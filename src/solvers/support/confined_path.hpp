#pragma once

#include "linalg/symmetric.hpp"
#include "solvers/interior_point/linear_pairs.hpp"
#include "solvers/support/confined_rows.hpp"

namespace wasserfit {

/// How much a row's pieces differ at the start.
double usual_gain(const Confined& problem);

/// Mehrotra's method with a support set, a step at a time. It aims as `interior_point` does, but
/// its plan must end with no slope at all, since no rescaling repairs that.
class ConfinedPath {
 public:
  enum class Stride {
    bold,
    /// For rows of many coordinates, of which one is always about to meet an edge: until near the
    /// end, most rows may lag behind the step. That halves the number of steps.
    loose,
    /// The same, but far from the edges, so that the rows that lag stay near their centres. The
    /// last few of them are left behind, and the others remove the slope.
    steady,
    careful,  ///< shorter steps, and no work spared against rounding
  };

  /// The problem outlives it.
  ConfinedPath(const Confined& problem, const Choices& choices, Stride stride);

  /// False if rounding errors allow no step. Below the gap `enough`, it only removes the slope.
  bool step(double enough);

  /// Of the absolute gap.
  [[nodiscard]] double estimate() const { return estimate_; }
  [[nodiscard]] const Vector& variables() const { return variables_; }
  [[nodiscard]] ConfinedRows& rows() { return rows_; }

 private:
  bool linearise();
  void find_direction(Aim aim, int refinements);
  [[nodiscard]] Step longest_step(double share, double laggards) const;
  [[nodiscard]] double products(Step step, double share) const;
  [[nodiscard]] Vector solve(const Vector& slope) const;

  const Confined& problem_;
  Stride stride_;
  bool seeks_price_;
  double product_;
  Vector variables_;
  ConfinedRows rows_;
  LinearPairs floor_;  ///< price >= 0
  Symmetric matrix_;
  Cholesky factor_;
  Vector direction_;
  Vector resting_slope_;  ///< of the rows left behind
  Forecast of_floor_;
  double estimate_;
};

}  // namespace wasserfit
