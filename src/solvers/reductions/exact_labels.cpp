#include "solvers/reductions/exact_labels.hpp"

namespace wasserfit {

bool flips_nothing(const Problem& problem, const Judge& judge) {
  const MeanLoss exact{std::get<LossWithFlips>(problem.risk).loss};
  const double size = problem.penalty.size(judge.coefficients());
  return judge.relative(judge.objective() - exact.worst_case(judge.scores(), problem.weights,
                                                             problem.penalty.budget, size)) < 1e-12;
}

double solve_with_exact_labels(const Problem& problem, Judge& judge, double start_gap,
                               const Method& inner) {
  Problem relaxed = problem;
  relaxed.risk = MeanLoss{std::get<LossWithFlips>(problem.risk).loss};
  Judge part(relaxed, judge.coefficients(), judge.tolerance(), judge);
  inner(relaxed, part, start_gap);
  const Vector none = Vector::Zero(problem.rows());
  judge.offer(part.coefficients(), {part.multipliers().kept, none, none}, &part.scores());
  return judge.absolute_gap();
}

}  // namespace wasserfit
