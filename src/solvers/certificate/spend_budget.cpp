#include "solvers/certificate/spend_budget.hpp"

#include <Eigen/LU>

namespace wasserfit {

Multipliers spend_budget(const Problem& problem, DualPoint point) {
  const Penalty& penalty = problem.penalty;
  Multipliers result{std::move(point.slopes)};
  Eigen::MatrixX2d effects(problem.rows(), 2);  // of a slope on the transport and on the imbalance
  effects.col(1) = problem.signs();
  effects.col(0) = point.intercept * effects.col(1) - point.scores;
  if (problem.targets.size() > 0) effects.col(0) -= problem.targets;
  effects.col(0) /= point.reach * point.transport;
  const Eigen::Vector2d used(penalty.target_size == 0 && !penalty.squared ? 1 : 0,
                             problem.design.has_intercept() ? 1 : 0);
  effects *= used.asDiagonal();
  const Eigen::MatrixX2d moves =
      std::get<MeanLoss>(problem.risk).room(result).kept.asDiagonal() * effects;
  Eigen::Matrix2d response = effects.transpose().lazyProduct(problem.weights.asDiagonal() * moves);
  response.diagonal().array() += 1 - used.array();
  const Eigen::Vector2d amounts =
      response.inverse() * Eigen::Vector2d(penalty.budget - point.transport, -point.imbalance);
  if (amounts.allFinite()) result.kept += moves * amounts;
  return result;
}

}  // namespace wasserfit
