#include "solvers/certificate/judge.hpp"

#include <cmath>
#include <utility>

namespace wasserfit {
namespace {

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

double trivial_bound_of(const Problem& problem) {
  const LossFunction* loss = loss_of(problem.risk);
  return (loss != nullptr ? loss->infimum() : 0) + problem.penalty.dual_value(0) +
         (problem.tilt ? problem.tilt->floor : 0);
}

}  // namespace

Judge::Judge(const Problem& problem, Vector simplest, Vector scores, double tolerance,
             StepCounter& steps)
    : Bracket(problem.objective(simplest, scores), trivial_bound_of(problem),
              std::holds_alternative<RootMeanSquare>(problem.risk), tolerance, steps),
      problem_(problem),
      coefficients_(std::move(simplest)),
      scores_(std::move(scores)) {}

Judge::Judge(const Problem& problem, const Vector& simplest, double tolerance, const Judge& parent)
    : Judge(problem, simplest, problem.scores(simplest), tolerance, parent.steps()) {
  measure_like(parent);
}

DualBound Judge::offer(const Vector& coefficients, Multipliers multipliers, const Vector* scores) {
  DualBound dual = dual_bound(problem_, multipliers, coefficients);
  if (accept_bound(dual.value)) multipliers_ = std::move(multipliers);
  Vector snapped = coefficients;
  if (snap_to_zero(problem_, dual, std::abs(simplest_objective()), snapped) || scores == nullptr) {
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
  if (!accept_objective(problem_.objective(coefficients, scores))) return;
  coefficients_ = coefficients;
  scores_ = scores;
}

Multipliers Judge::multipliers() const {
  return multipliers_.kept.size() > 0 ? multipliers_
                                      : zero_multipliers(problem_.risk, problem_.rows());
}

}  // namespace wasserfit
