#pragma once

#include "problem/problem.hpp"
#include "solvers/certificate/bracket.hpp"
#include "solvers/certificate/dual_bound.hpp"

namespace wasserfit {

/// The one certificate for all methods. They offer it candidates and stop when it is satisfied; it
/// keeps the best model and the best proven bound, both evaluated on the problem's own data.
class Judge : public Bracket {
 public:
  /// `simplest` is the first model to beat, and is kept on a tie.
  Judge(const Problem& problem, Vector simplest, Vector scores, double tolerance,
        StepCounter& steps);
  /// For a smaller problem that stands in for the parent's, and starts from `simplest`.
  Judge(const Problem& problem, const Vector& simplest, double tolerance, const Judge& parent);

  /// Coefficients that the multipliers show to be 0 at the optimum are made exactly 0 first.
  /// `scores` may be given if they are the coefficients' up to rounding.
  DualBound offer(const Vector& coefficients, Multipliers multipliers,
                  const Vector* scores = nullptr);
  /// Takes the coefficients as they are.
  void offer(const Vector& coefficients);

  [[nodiscard]] const Vector& coefficients() const { return coefficients_; }
  [[nodiscard]] const Vector& scores() const { return scores_; }
  /// Those behind the lower bound.
  [[nodiscard]] Multipliers multipliers() const;

 private:
  void consider(const Vector& coefficients, const Vector& scores);

  const Problem& problem_;
  Vector coefficients_;
  Vector scores_;
  Multipliers multipliers_;
};

}  // namespace wasserfit
