#include "audit/plan_rows.hpp"

#include <algorithm>

namespace wasserfit {
namespace {

constexpr double kSliver = 1e-2;  // of a row

double cost_of_move(const Confined& problem, const Plan& plan, const Plan::Part& part) {
  return part.column < 0 ? 0 : problem.cost_of(plan.moves.col(part.column));
}

// An interior-point method leaves a little on every piece, and moves every row a little.
void sweep_dust(const Confined& problem, double tolerance, Plan& plan) {
  const bool all_cost =
      !problem.costs.empty() && problem.costs.back().coordinates.end == problem.moving;
  const double least = all_cost ? 0.1 * tolerance * problem.budget : 0;
  for (auto first = plan.parts.begin(); first != plan.parts.end();) {
    const auto last = std::find_if(first, plan.parts.end(),
                                   [&](const Plan::Part& part) { return part.row != first->row; });
    Plan::Part& largest = *std::max_element(
        first, last, [](const auto& one, const auto& other) { return one.share < other.share; });
    for (; first != last; ++first) {
      if (cost_of_move(problem, plan, *first) < least) first->column = -1;
      if (first->column < 0 && first->share < 0.1 * tolerance &&
          !problem.pieces[largest.piece].flipped)
        largest.share += std::exchange(first->share, 0);
    }
  }
}

// A set with no inside is met only to within the gap. Alternating projections remove the rest.
void settle_inside(const Confined& problem, Index row, Vector& move) {
  constexpr int kMostRounds = 50;
  for (int round = 0, changed = 1; round < kMostRounds && changed > 0; ++round) {
    changed = 0;
    for (const Limit& limit : problem.limits) {
      if (limit.gauge != Gauge::largest) continue;
      Index face = 0;
      const double excess = (problem.image(limit, row) + limit.map.times(move)).maxCoeff(&face);
      if (excess < 1e-12) continue;
      const Vector normal =
          limit.map.transposed_times(Vector::Unit(limit.map.rows(), face), move.size());
      move -= excess / normal.squaredNorm() * normal;
      ++changed;
    }
  }
  // A sliver may be far outside a ball, at no cost to the plan. The row itself is inside.
  for (const Limit& limit : problem.limits) {
    const auto is_outside = [&] {
      return limit.size(problem.image(limit, row) + limit.map.times(move)) > 1 + 1e-10;
    };
    for (double cut = 1e-9; limit.gauge != Gauge::largest && is_outside();
         cut = std::min(1.0, 2 * cut))
      move *= 1 - cut;
  }
}

void append_row(const Vector& values, Rows& rows) {
  for (Index j = 0; j < rows.columns; ++j) {
    if (rows.is_sparse() && values[j] == 0) continue;
    rows.values.push_back(values[j]);
    if (rows.is_sparse()) rows.column_indices.push_back(j);
  }
  if (rows.is_sparse()) rows.row_starts.push_back(std::ssize(rows.values));
  ++rows.count;
}

}  // namespace

Distribution rows_of(Plan plan, const PlanSetting& setting) {
  const auto& [subject, region, confinement, problem] = setting;
  std::ranges::stable_sort(plan.parts, {}, &Plan::Part::row);
  if (!problem.region.is_box()) sweep_dust(problem, subject.options().tol, plan);
  double flips = 0;
  double moves = 0;
  for (Plan::Part& part : plan.parts) {
    part.share *= problem.weights[part.row] > 0 ? 1 : 0;
    if (part.share == 0) continue;
    if (part.column >= 0 && !problem.region.is_box()) {
      Vector move = plan.moves.col(part.column) / part.share;
      settle_inside(problem, part.row, move);
      plan.moves.col(part.column) = part.share * move;
    }
    flips += problem.weights[part.row] * part.share * problem.pieces[part.piece].flip_cost;
    moves += problem.weights[part.row] * cost_of_move(problem, plan, part);
  }
  const double shrink =
      flips + moves > problem.budget ? std::max(0.0, problem.budget - flips) / moves : 1;

  const Index features = subject.matrix().columns();
  Distribution result{
      .features = {.columns = features}, .targets = {}, .weights = {}, .origins = {}, .moves = {}};
  if (subject.matrix().sparse_rows() != nullptr) result.features.row_starts = {0};
  Vector point(region.lower.size());
  for (const Plan::Part& part : plan.parts) {
    if (part.share == 0) continue;
    const bool is_flipped = problem.pieces[part.piece].flipped;
    const double target =
        is_flipped ? subject.flipped_target(part.row) : subject.targets()[part.row];
    point.setConstant(target).head(features) = subject.matrix().row(part.row);
    const double cost = moves > 0 ? shrink * cost_of_move(problem, plan, part) / part.share : 0;
    if (part.column >= 0) {
      const Vector move = (moves > 0 ? shrink : 1) / part.share * plan.moves.col(part.column);
      point = (point + confinement.move_in_data_units(move))
                  .cwiseMax(region.lower.cwiseMin(point))
                  .cwiseMin(region.upper.cwiseMax(point));
    }
    append_row(point, result.features);
    result.targets.push_back(subject.classifies() ? target : point[features]);
    result.weights.push_back(problem.weights[part.row] * part.share);
    result.origins.push_back(part.row);
    result.moves.push_back(cost);
    const double usual = problem.cost_of(problem.spreads.head(problem.moving));
    if (part.share < kSliver && cost > 1000 * std::max(usual, problem.budget))
      result.attained = false;
  }
  return result;
}

}  // namespace wasserfit
