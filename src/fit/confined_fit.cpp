#include "fit/confined_fit.hpp"

#include "fit/confinement.hpp"
#include "problem/constant_model.hpp"
#include "solvers/support/solve_confined.hpp"
#include "solvers/support/straight_plan.hpp"

namespace wasserfit {
namespace {

// From so many values on, the optimum without the support is quick beside that within it.
constexpr Index kWorthATry = 5000;

// The intercept comes last.
Vector in_data_units(const Formulation& formulation, const Vector& solved) {
  Vector model(formulation.coordinates().width() + 1);
  model.tail(1)[0] =
      formulation.from_coordinates(solved, std::span(model.data(), model.size() - 1));
  return model;
}

}  // namespace

Solution solve_within_support(const Formulation& formulation, Index output, Ball ball,
                              double tolerance, StepCounter steps) {
  const Problem plain = formulation.problem(output, ball);
  if (ball.radius == 0) {
    Solution solution = solve(plain, tolerance, steps);
    solution.coefficients = in_data_units(formulation, solution.coefficients);
    return solution;
  }
  const Sample& sample = formulation.sample();
  const Vector targets = formulation.classifies() ? Vector() : sample.targets();
  const Vector& deviations = formulation.deviations();
  Confinement confinement({*sample.matrix(), targets, sample.weights(),
                           std::span(deviations.data(), deviations.size())},
                          *formulation.region(), formulation.options(), ball.label_cost, false);
  Confined& problem = confinement.problem();
  const LossFunction& loss = *loss_of(plain.risk);
  problem.signs = plain.signs();
  problem.weights = plain.weights;
  problem.pieces =
      row_pieces(*loss.pieces(), formulation.classifies() ? ball.label_cost : infinity);
  problem.budget = ball.radius;
  for (RowPiece& piece : problem.pieces) piece.moves = piece.moves && problem.moving > 0;
  const auto as_variables = [&](const Vector& solved) {
    const Vector model = in_data_units(formulation, solved);
    Vector variables = confinement.to_variables(model.head(model.size() - 1), model.tail(1)[0]);
    variables[problem.width()] = loss.lipschitz() * plain.best_price(solved, plain.scores(solved));
    return variables;
  };

  // A worst case without the support bounds that within it.
  const Vector constant = best_constant_model(plain);
  ConfinedJudge judge(problem, as_variables(constant),
                      plain.objective(constant, constant_scores(plain, constant)), loss.infimum(),
                      tolerance, steps);
  if (!judge.satisfied() && problem.points.size() > kWorthATry) {
    const Solution free = solve(plain, tolerance / 2, steps, {.wants_multipliers = true});
    steps.taken = free.certificate.iterations;
    const Vector variables = as_variables(free.coefficients);
    judge.accept(variables, free.certificate.worst_case_loss);
    const DualBound dual = dual_bound(plain, free.multipliers, free.coefficients);
    if (dual.value > -infinity && has_room_for(problem, dual.repaired))
      judge.accept_bound(dual.value);
  }
  solve_confined(problem, judge);

  const Vector& variables = judge.variables();
  const auto moves = [&](Index j) { return j < problem.moving; };
  const auto is_used = [&](Index j) { return moves(j) && variables[j] != 0; };
  return {confinement.to_data_units(variables),
          judge.certificate(std::ranges::any_of(problem.unknown, moves) &&
                            std::ranges::none_of(problem.unknown, is_used))};
}

}  // namespace wasserfit
