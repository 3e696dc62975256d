#include "solvers/reductions/near_flips.hpp"

#include <cmath>

#include "solvers/interior_point/interior_point.hpp"

namespace wasserfit {

bool allows_near_flips(const Problem& problem) {
  return flip_cost(problem.risk) > 0 && loss_of(problem.risk)->pieces() == nullptr;
}

void solve_near_flips(const Problem& problem, SystemKind system, Judge& judge, double start_gap) {
  constexpr int kMostRounds = 6;
  const Index least = 3 * problem.columns() + 20;
  const double flippable = problem.penalty.budget / flip_cost(problem.risk);
  const Index most = least + static_cast<Index>(std::min(1.0, 2 * flippable) *
                                                static_cast<double>(problem.rows()));
  FlipGuess guess(problem);
  for (int round = 0; round < kMostRounds && judge.has_steps_to_spare(); ++round) {
    const double score_error = 7 * std::sqrt(start_gap / judge.scale());
    guess.revise(judge.scores(), problem.best_price(judge.coefficients(), judge.scores()),
                 score_error, least, most);
    interior_point(problem, system, judge, start_gap, {.flips = &guess});
    if (judge.satisfied()) return;
    start_gap = std::min(start_gap, judge.absolute_gap());
  }
}

}  // namespace wasserfit
