#include "solvers/certificate/judge.hpp"

#include <cmath>
#include <utility>

namespace wasserfit {
namespace {

constexpr double kGapFloor = 1e-6;
constexpr double kLargestSnap = 1e-3;  // as a share of the objective

// At the optimum either a coefficient is 0 or its dual constraint is tight. Near it both are
// small, and the smaller one is the one that vanishes. Only the 1-norm has a constraint for each.
bool snap_to_zero(const Problem& problem, const DualBound& dual, double scale,
                  Vector& coefficients) {
  const Penalty& penalty = problem.penalty;
  if (penalty.squared || penalty.kernel != nullptr) return false;
  const double steepest = lipschitz(problem.risk);
  const auto effect = [&](Index j) {
    return std::abs(coefficients[j]) *
           std::max(steepest * problem.column_sizes[j], penalty.budget) / scale;
  };
  const auto negligible = [&](double transport) {
    return std::min((dual.budget - transport) / penalty.budget, kLargestSnap);
  };
  const bool singly = penalty.norm == Norm::one;
  if (!singly) {
    const double limit = negligible(dual.transport);
    if (std::ranges::any_of(penalty.penalised, [&](Index j) { return effect(j) >= limit; })) {
      return false;
    }
  }
  bool changed = false;
  for (const Index j : penalty.penalised) {
    if (coefficients[j] == 0) continue;
    if (singly && effect(j) >= negligible(std::abs(dual.gradient[j]))) continue;
    coefficients[j] = 0;
    changed = true;
  }
  return changed;
}

}  // namespace

Judge::Judge(const Problem& problem, Vector simplest, Vector scores, double tolerance,
             StepCounter& steps)
    : problem_(problem),
      tolerance_(tolerance),
      steps_(steps),
      coefficients_(std::move(simplest)),
      scores_(std::move(scores)),
      objective_(problem.objective(coefficients_, scores_)),
      simplest_objective_(objective_),
      lower_bound_(trivial_bound()) {}

Judge::Judge(const Problem& problem, const Vector& simplest, double tolerance, const Judge& parent)
    : Judge(problem, simplest, problem.scores(simplest), tolerance, parent.steps_) {
  simplest_objective_ = parent.simplest_objective_;
}

DualBound Judge::offer(const Vector& coefficients, Multipliers multipliers, const Vector* scores) {
  DualBound dual = dual_bound(problem_, multipliers, coefficients);
  if (dual.value > lower_bound_) {
    lower_bound_ = dual.value;
    multipliers_ = std::move(multipliers);
  }
  Vector snapped = coefficients;
  if (snap_to_zero(problem_, dual, std::abs(simplest_objective_), snapped) || scores == nullptr) {
    offer(snapped);
  } else {
    consider(coefficients, *scores);
  }
  return dual;
}

void Judge::offer(const Vector& coefficients) {
  if (coefficients.allFinite()) consider(coefficients, problem_.scores(coefficients));
}

void Judge::consider(const Vector& coefficients, const Vector& scores) {
  const double objective = problem_.objective(coefficients, scores);
  if (objective < objective_ - 1e-14 * std::abs(objective_)) {
    objective_ = objective;
    coefficients_ = coefficients;
    scores_ = scores;
    improved_ = true;
  }
}

bool Judge::allows_step(double estimated_gap) const {
  checkpoint();
  if (out_of_steps()) return false;
  ++steps_.taken;
  if (steps_.report) steps_.report(steps_.taken, estimated_gap);
  return true;
}

Multipliers Judge::multipliers() const {
  return multipliers_.kept.size() > 0 ? multipliers_
                                      : zero_multipliers(problem_.risk, problem_.rows());
}

double Judge::trivial_bound() const {
  const LossFunction* loss = loss_of(problem_.risk);
  return (loss != nullptr ? loss->infimum() : 0) + problem_.penalty.dual_value(0);
}

double Judge::gap_floor() const {
  return kGapFloor * std::abs(as_loss(problem_.risk, simplest_objective_));
}

double Judge::relative(double difference) const {
  const double loss = as_loss(problem_.risk, objective_);
  const double excess = as_loss(problem_.risk, objective_ + difference) - loss;
  return excess == 0 ? 0 : excess / std::max(std::abs(loss), gap_floor());
}

double Judge::gap() const { return 0 - relative(lower_bound() - objective_); }

bool Judge::fits_perfectly() const {
  return std::abs(as_loss(problem_.risk, objective_)) < gap_floor();
}

}  // namespace wasserfit
