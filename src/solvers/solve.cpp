#include "solvers/solve.hpp"

#include "problem/constant_model.hpp"
#include "solvers/methods.hpp"

namespace wasserfit {
namespace {

Certificate certificate_of(const Problem& problem, const Judge& judge) {
  const Penalty& penalty = problem.penalty;
  const LossFunction* loss = loss_of(problem.risk);
  const bool has_features =
      penalty.kernel != nullptr || !problem.column_sizes(picking(penalty.penalised)).isZero(0);
  Certificate certificate =
      judge.certificate(has_features && !penalty.squared &&
                        judge.coefficients()(picking(penalty.penalised)).isZero(0));
  // A loss that never reaches 0 gets near it only by growing coefficients that cost nothing.
  if (loss != nullptr && !loss->attains_minimum() && judge.fits_perfectly() &&
      judge.lower_bound() <= judge.trivial_bound()) {
    certificate.status = Status::no_minimiser;
  }
  return certificate;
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
    solve_with_kernel(problem, judge, hints.memory != nullptr ? *hints.memory : fresh);
  } else {
    solve_by_shape(
        problem, judge,
        judge.has_start() ? std::min(hints.gap * judge.scale(), judge.absolute_gap()) : 0);
  }
  return {judge.coefficients(), certificate_of(problem, judge),
          judge.scale() > 0 ? (first - judge.objective()) / judge.scale() : 0,
          hints.wants_multipliers ? judge.multipliers() : Multipliers{}};
}

}  // namespace wasserfit
