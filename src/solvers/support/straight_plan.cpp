#include "solvers/support/straight_plan.hpp"

#include <algorithm>
#include <cmath>

#include "wasserfit/options.hpp"

namespace wasserfit {
namespace {

// How far an image may go along a change, at the least.
double reach_within(const Limit& limit, const Vector& image, const Vector& change) {
  if (limit.gauge == Gauge::largest)
    return (change.array() > 0).select(-image.array() / change.array(), infinity).minCoeff();
  if (change.isZero(0)) return infinity;
  if (limit.gauge == Gauge::one_norm) return (1 - limit.size(image)) / limit.size(change);
  const double along = image.dot(change);
  const double square = change.squaredNorm();
  return (std::sqrt(along * along + square * std::max(0.0, 1 - image.squaredNorm())) - along) /
         square;
}

// The move that all the mass must make together: it cancels the slope in the unknown coefficients,
// and spends what is left of the budget on a regressor's target.
Vector needed_move(const Confined& problem, const Multipliers& multipliers) {
  const Vector pulls =
      problem.weights.cwiseProduct(multipliers.slopes()).cwiseProduct(problem.signs);
  Vector move = -problem.points.topRows(problem.moving) * pulls / problem.steepest_slope();
  for (Index j = 0; j < problem.moving; ++j) {
    if (std::ranges::binary_search(problem.unknown, j)) continue;
    move[j] = 0;
    const double spent = problem.cost_of(move);
    const double spare = std::max(0.0, problem.budget - spent);
    const Norm norm = problem.costs.back().norm;
    move[j] = -(norm == Norm::one   ? spare
                : norm == Norm::two ? std::sqrt(spare * (problem.budget + spent))
                                    : problem.budget);
  }
  return move;
}

// Of each row, the mass that is on a steepest piece and moves with the direction (0) or against it.
Eigen::MatrixX2d movable_mass(const Confined& problem, const Multipliers& multipliers) {
  const auto kept = std::ranges::count(problem.pieces, false, &RowPiece::flipped);
  Eigen::MatrixX2d mass = Eigen::MatrixX2d::Zero(problem.rows(), 2);
  const Eigen::ArrayXd flips =
      multipliers.shares.size() > 0 ? multipliers.shares : Vector::Zero(problem.rows());
  for (const auto& [end, next] : {std::pair<Index, Index>{0, 1}, {kept - 1, kept - 2}}) {
    const double slope = problem.pieces[end].slope;
    const double neighbour = problem.pieces[next].slope;
    if (std::abs(slope) < problem.steepest_slope()) continue;
    const auto add = [&](const Vector& slopes, const Eigen::ArrayXd& shares, double label) {
      for (Index i = 0; i < slopes.size(); ++i) {
        mass(i, label * slope * problem.signs[i] > 0 ? 0 : 1) +=
            problem.weights[i] *
            std::max(0.0, (slopes[i] - neighbour * shares[i]) / (slope - neighbour));
      }
    };
    add(multipliers.kept, 1 - flips, 1);
    add(multipliers.flipped, flips, -1);
  }
  return mass;
}

}  // namespace

bool has_room_for(const Confined& problem, const Multipliers& multipliers) {
  const Index moving = problem.moving;
  const Vector needed = needed_move(problem, multipliers);
  if (needed.isZero(0)) return true;
  const Eigen::MatrixX2d mass = movable_mass(problem, multipliers);
  // In the 1-norm and a box, each coordinate may be moved by rows of its own.
  const bool apart =
      problem.region.is_box() && std::ranges::all_of(problem.costs, [](const MoveCost& cost) {
        return cost.norm == Norm::one;
      });
  Eigen::ArrayXd covered = Eigen::ArrayXd::Zero(apart ? moving : 1);
  for (Index side = 0; side < 2; ++side) {
    const Vector move = side == 0 ? needed : -needed;
    const Vector edges =
        (move.array() > 0)
            .select(problem.region.upper.head(moving), problem.region.lower.head(moving));
    std::vector<Vector> changes;
    for (const Limit& limit : problem.region.limits) changes.push_back(limit.map.times(move));
    Eigen::ArrayXd reach(moving);
    for (Index i = 0; i < problem.rows(); ++i) {
      if (mass(i, side) == 0) continue;
      reach =
          (move.array() != 0)
              .select((edges - problem.points.col(i).head(moving)).cwiseQuotient(move).cwiseMax(0),
                      infinity);
      double least = reach.minCoeff();
      for (std::size_t k = 0; k < changes.size(); ++k) {
        const Limit& limit = problem.region.limits[k];
        least = std::min(least, reach_within(limit, problem.image(limit, i), changes[k]));
      }
      if (!apart) reach[0] = least;
      covered += mass(i, side) * reach.head(covered.size());
      if (covered.minCoeff() >= 1) return true;
    }
  }
  return false;
}

}  // namespace wasserfit
