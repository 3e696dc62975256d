#include "solvers/reductions/widest_margin.hpp"

namespace wasserfit {

bool separates_freely(const Problem& problem, const Judge& judge) {
  return problem.penalty.budget == 0 && problem.targets.size() == 0 &&
         problem.design.kernel() == nullptr && problem.has_free_features() &&
         judge.fits_perfectly() && judge.scores().minCoeff() > 0;
}

// With the hinge loss the multipliers add up to budget times norm. While that is below the least
// weight, no row may enter the margin.
Vector widest_margin(const Problem& problem, const Judge& judge, const Method& inner) {
  Problem hard = problem;
  hard.risk = MeanLoss{make_piecewise_loss({{-1, 0}, {1, 0}})};
  hard.penalty = {.penalised = problem.penalty.free, .free = {}};
  if (problem.design.has_intercept()) {
    hard.penalty.free = {hard.penalty.penalised.back()};
    hard.penalty.penalised.pop_back();
  }
  hard.penalty.budget = problem.weights.minCoeff() * judge.scores().minCoeff() /
                        hard.penalty.size(judge.coefficients());
  Judge part(hard, Vector::Zero(problem.columns()), Vector::Zero(problem.rows()), judge.tolerance(),
             judge.steps());
  inner(hard, part, 0);
  const double least = part.scores().minCoeff();
  return least > 0 ? Vector((1 + 1e-12) / least * part.coefficients()) : Vector();
}

}  // namespace wasserfit
