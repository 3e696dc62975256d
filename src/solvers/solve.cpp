#include "solvers/solve.hpp"

#include <cmath>
#include <utility>

#include "problem/constant_model.hpp"
#include "solvers/interior_point/interior_point.hpp"
#include "solvers/methods.hpp"
#include "solvers/reductions/widest_margin.hpp"

namespace wasserfit {
namespace {

constexpr int kMostTiltedSteps = 80;  // such a problem may be unbounded

Certificate certificate_of(const Problem& problem, const Judge& judge) {
  const Penalty& penalty = problem.penalty;
  const LossFunction* loss = loss_of(problem.risk);
  const bool has_features =
      penalty.kernel != nullptr || !problem.column_sizes(picking(penalty.penalised)).isZero(0);
  return judge.certificate(has_features && !penalty.squared &&
                               judge.coefficients()(picking(penalty.penalised)).isZero(0),
                           loss != nullptr && !loss->attains_minimum());
}

}  // namespace

Solution solve(const Problem& problem, double tolerance, StepCounter steps, const Hints& hints) {
  const Vector constant = best_constant_model(problem);
  Judge judge(problem, constant, constant_scores(problem, constant), tolerance, steps);
  judge.accept_bound(hints.lower_bound);
  for (const Vector& start : hints.starts) {
    if (start.size() > 0 && !judge.satisfied()) judge.offer(start);
  }
  const double first = judge.objective();
  if (problem.design.kernel() != nullptr) {
    KernelMemory fresh;
    solve_with_kernel(problem, judge, hints.memory != nullptr ? *hints.memory : fresh,
                      solve_by_shape);
  } else {
    solve_by_shape(
        problem, judge,
        judge.has_start() ? std::min(hints.gap * judge.scale(), judge.absolute_gap()) : 0);
  }
  const auto solution_of = [&](const Judge& last) -> Solution {
    return {last.coefficients(), certificate_of(problem, last),
            last.scale() > 0 ? (first - last.objective()) / last.scale() : 0,
            hints.wants_multipliers ? last.multipliers() : Multipliers{}};
  };
  if (!separates_freely(problem, judge)) return solution_of(judge);
  const Vector widest = widest_margin(problem, judge, solve_by_shape);
  Judge wide(problem, constant, constant_scores(problem, constant), tolerance, steps);
  for (int doubling = 0; doubling < 7 && widest.size() > 0 && !wide.satisfied(); ++doubling)
    wide.offer(std::ldexp(1, doubling) * widest);
  return solution_of(wide.satisfied() ? wide : judge);
}

Solution solve_tilted(const Problem& problem, const Vector& start, double start_gap,
                      double tolerance, StepCounter& steps) {
  const Vector constant = best_constant_model(problem);
  Judge judge(problem, constant, constant_scores(problem, constant), tolerance, steps);
  if (start.size() > 0) judge.offer(start);
  const SystemKind system = cheapest_exact_system(problem.design);
  const int limit =
      std::exchange(steps.limit, std::min(steps.limit, steps.taken + kMostTiltedSteps));
  if (judge.has_start() && start_gap > 0)
    interior_point(problem, system, judge, std::min(start_gap, judge.scale()));
  if (judge.gap() > 100 * tolerance) interior_point(problem, system, judge);
  steps.limit = limit;
  return {judge.coefficients(), certificate_of(problem, judge)};
}

}  // namespace wasserfit
