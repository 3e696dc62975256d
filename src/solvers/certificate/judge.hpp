#pragma once

#include <functional>

#include "problem/problem.hpp"
#include "solvers/certificate/dual_bound.hpp"

namespace wasserfit {

/// Solver steps, counted across all the methods and subproblems of one fit.
struct StepCounter {
  int limit = 0;
  int taken = 0;
  /// Told the number of steps taken and an estimate of the gap.
  std::function<void(int, double)> report = {};
};

/// The one certificate for all methods. They offer it candidates and stop when it is satisfied; it
/// keeps the best model and the best proven bound, both evaluated on the problem's own data.
class Judge {
 public:
  /// `simplest` is the first model to beat, and is kept on a tie. The gap is relative to at least a
  /// millionth of its loss.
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

  /// One that the judge of a relaxed problem has proven.
  void accept_bound(double bound) { lower_bound_ = std::max(lower_bound_, bound); }

  [[nodiscard]] bool satisfied() const { return gap() <= tolerance_; }
  /// Counts a step. False if none is left. Throws Interrupted.
  [[nodiscard]] bool allows_step(double estimated_gap) const;
  [[nodiscard]] bool out_of_steps() const { return steps_.taken >= steps_.limit; }

  /// Whether a quick method may go on, and still leave steps for a sure one.
  [[nodiscard]] bool has_steps_to_spare() const {
    return steps_.taken < kSpareSteps && !out_of_steps();
  }

  [[nodiscard]] double tolerance() const { return tolerance_; }
  /// For a subproblem that may have to be revised, where an exact answer would be wasted: `rough`,
  /// unless that is nearly as costly as the final one.
  [[nodiscard]] double tolerance_for_round(double rough) const {
    return rough > 50 * tolerance_ ? rough : tolerance_ / 2;
  }
  [[nodiscard]] double absolute_gap() const { return objective_ - lower_bound(); }
  /// A difference in the objective, as a relative gap.
  [[nodiscard]] double relative(double difference) const;
  [[nodiscard]] double gap() const;
  /// How much there was to gain over the simplest model, at most.
  [[nodiscard]] double scale() const { return simplest_objective_ - trivial_bound(); }
  /// Whether the best model's loss is negligible beside the simplest one's.
  [[nodiscard]] bool fits_perfectly() const;

  [[nodiscard]] const Vector& coefficients() const { return coefficients_; }
  [[nodiscard]] const Vector& scores() const { return scores_; }
  /// Whether a model better than the simplest is known.
  [[nodiscard]] bool has_start() const { return improved_; }
  [[nodiscard]] double objective() const { return objective_; }
  /// What no model can beat, whatever the data.
  [[nodiscard]] double trivial_bound() const;
  /// Rounding may put the two in the wrong order, which says that the gap is closed.
  [[nodiscard]] double lower_bound() const { return std::min(lower_bound_, objective_); }
  /// Those behind the lower bound.
  [[nodiscard]] Multipliers multipliers() const;

 private:
  static constexpr int kSpareSteps = 400;

  void consider(const Vector& coefficients, const Vector& scores);
  [[nodiscard]] double gap_floor() const;

  const Problem& problem_;
  double tolerance_;
  StepCounter& steps_;
  Vector coefficients_;
  Vector scores_;
  bool improved_ = false;
  double objective_;
  double simplest_objective_;
  double lower_bound_;
  Multipliers multipliers_;
};

}  // namespace wasserfit
