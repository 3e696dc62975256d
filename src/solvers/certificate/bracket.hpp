#pragma once

#include <algorithm>
#include <functional>

#include "wasserfit/summary.hpp"

namespace wasserfit {

/// Solver steps, counted across all the methods and subproblems of one fit.
struct StepCounter {
  int limit = 0;
  int taken = 0;
  /// Told the number of steps taken and an estimate of the gap.
  std::function<void(int, double)> report = {};
};

/// What is proven about an optimum, from above and from below, and when that is enough.
class Bracket {
 public:
  /// `simplest` is the objective of the first model to beat. The gap is relative to at least a
  /// millionth of its loss. If `is_root`, the loss is the objective's square.
  Bracket(double simplest, double trivial_bound, bool is_root, double tolerance,
          StepCounter& steps);

  /// One that the judge of a relaxed problem has proven. True if it is the best so far.
  bool accept_bound(double bound);

  [[nodiscard]] bool satisfied() const { return gap() <= tolerance_; }
  /// Counts a step. False if none is left. Throws Interrupted.
  [[nodiscard]] bool allows_step(double estimated_gap) const;
  [[nodiscard]] bool out_of_steps() const { return steps_.taken >= steps_.limit; }
  /// Whether a quick method may go on, and still leave steps for a sure one.
  [[nodiscard]] bool has_steps_to_spare() const {
    return steps_.taken < kSpareSteps && !out_of_steps();
  }
  [[nodiscard]] StepCounter& steps() const { return steps_; }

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
  [[nodiscard]] double scale() const { return simplest_objective_ - trivial_bound_; }
  /// Whether the best model's loss is negligible beside the simplest one's.
  [[nodiscard]] bool fits_perfectly() const;

  /// Whether a model better than the simplest is known.
  [[nodiscard]] bool has_start() const { return improved_; }
  [[nodiscard]] double objective() const { return objective_; }
  /// What no model can beat, whatever the data.
  [[nodiscard]] double trivial_bound() const { return trivial_bound_; }
  /// Rounding may put the two in the wrong order, which says that the gap is closed.
  [[nodiscard]] double lower_bound() const { return std::min(lower_bound_, objective_); }

  /// `is_erased` says that the best model has features, and uses none that can move. A loss that
  /// `is_endless` only approaches its infimum.
  [[nodiscard]] Certificate certificate(bool is_erased, bool is_endless = false) const;

 protected:
  /// True if it is the best so far by more than rounding.
  bool accept_objective(double objective);
  [[nodiscard]] double simplest_objective() const { return simplest_objective_; }
  /// For a smaller problem that stands in for the parent's.
  void measure_like(const Bracket& parent) { simplest_objective_ = parent.simplest_objective_; }

 private:
  static constexpr int kSpareSteps = 400;

  [[nodiscard]] double as_loss(double value) const { return is_root_ ? value * value : value; }
  [[nodiscard]] double gap_floor() const;

  double tolerance_;
  StepCounter& steps_;
  bool is_root_;
  bool improved_ = false;
  double objective_;
  double simplest_objective_;
  double trivial_bound_;
  double lower_bound_;
};

}  // namespace wasserfit
