#include "solvers/certificate/confined_judge.hpp"

#include <cmath>

#include "problem/box_moves.hpp"
#include "wasserfit/options.hpp"

namespace wasserfit {
namespace {

// As a share of a coordinate's size. A plan's equalities come from a linear solve, not from one
// sum.
constexpr double kPlanRounding = 1e-10;
// The same for moves beyond the region. A flat one has no inside, and is only approached.
constexpr double kOutside = 1e-7;

// How far a part's move ends outside the region, times its share.
double excess_of(const Confined& problem, const Plan::Part& part,
                 const Eigen::Ref<const Vector>& move) {
  double excess = 0;
  if (problem.region.is_box()) {
    const auto point = problem.points.col(part.row).head(move.size()).array();
    const auto above = (problem.region.upper.head(move.size()).array() - point).max(0.0);
    const auto below = (problem.region.lower.head(move.size()).array() - point).min(0.0);
    return ((move.array() - part.share * above).max(part.share * below - move.array()).max(0.0) /
            problem.spreads.head(move.size()).array())
        .maxCoeff();
  }
  for (const Limit& limit : problem.limits) {
    const double sign = limit.is_signed ? problem.signs[part.row] : 1;
    const Vector image = part.share * problem.image(limit, part.row) + sign * limit.map.times(move);
    excess = std::max(excess, limit.size(image) - part.share * limit.bound());
  }
  return excess;
}

}  // namespace

RowBounds bound_rows(const Confined& problem, const Vector& variables, const Plan& plan,
                     const Tolls& tolls) {
  const Index moving = problem.moving;
  const Index costed = problem.costs.empty() ? 0 : problem.costs.back().coordinates.end;
  const Vector scores = problem.scores(variables);
  RowBounds bounds{Vector::Constant(problem.rows(), -infinity), variables[problem.width()]};
  Vector values(plan.parts.size());
  Vector unpaid(moving);
  for (Index p = 0; p < values.size(); ++p) {
    const auto [row, number, share, column] = plan.parts[p];
    const RowPiece& piece = problem.pieces[number];
    values[p] = piece.slope * scores[row] + piece.offset;
    if (column < 0) continue;
    unpaid = piece.slope * problem.signs[row] * variables.head(moving);
    for (std::size_t k = 0; k < tolls.size(); ++k) {
      const Limit& limit = problem.limits[k];
      const auto own = tolls[k].col(column);
      unpaid -=
          (limit.is_signed ? problem.signs[row] : 1) * limit.map.transposed_times(own, moving);
      values[p] += limit.support_function(own) - own.dot(problem.image(limit, row));
    }
    bounds.price = std::max(bounds.price, problem.size_of(unpaid));
    // The tolls must pay for a free move in full, which holds only to rounding.
    const double loose =
        unpaid.cwiseProduct(problem.spreads.head(moving)).tail(moving - costed).lpNorm<1>();
    values[p] += 100 * loose;
  }
  for (Index p = 0; p < values.size(); ++p) {
    const Plan::Part& part = plan.parts[p];
    bounds.values[part.row] = std::max(
        bounds.values[part.row], values[p] - problem.pieces[part.piece].flip_cost * bounds.price);
  }
  if (values.hasNaN()) bounds.values.setConstant(infinity);
  return bounds;
}

double plan_bound(const Confined& problem, const Plan& plan, const Vector& variables) {
  const Index width = problem.width();
  Vector totals = Vector::Zero(problem.rows());
  for (const Plan::Part& part : plan.parts) totals[part.row] += part.share;
  Vector slopes = Vector::Zero(width + 1);
  slopes[width] = problem.budget;
  double value = 0;
  double excess = 0;
  for (const Plan::Part& part : plan.parts) {
    if (!(part.share > 0)) return -infinity;
    const RowPiece& piece = problem.pieces[part.piece];
    const double weight = problem.weights[part.row] / totals[part.row];
    const double pull = weight * piece.slope * problem.signs[part.row];
    value += weight * part.share * piece.offset;
    if (pull != 0) slopes.head(width) += pull * part.share * problem.points.col(part.row);
    slopes[width] -= weight * part.share * piece.flip_cost;
    if (part.column < 0) continue;
    const auto move = plan.moves.col(part.column);
    slopes.head(problem.moving) += pull * move;
    slopes[width] -= weight * problem.cost_of(move);
    excess += weight * excess_of(problem, part, move);
  }

  const double steepest = problem.steepest_slope();
  double error = excess / kOutside;
  double doubt = steepest * excess * variables.head(width).cwiseAbs().dot(problem.spreads);
  for (const Index j : problem.unknown) {
    const double wrong = j < width ? std::abs(slopes[j]) : std::max(0.0, -slopes[j]);
    const double size = j < width ? steepest * problem.spreads[j] : problem.budget;
    error = std::max(error, wrong / (kPlanRounding * size));
    doubt += wrong * std::abs(variables[j]);
    slopes[j] = 0;
  }
  return error <= 1 ? value + slopes.dot(variables) - doubt : -infinity;
}

ConfinedJudge::ConfinedJudge(const Confined& problem, Vector simplest, double objective,
                             double trivial_bound, double tolerance, StepCounter& steps)
    : Bracket(objective, trivial_bound, false, tolerance, steps),
      problem_(problem),
      variables_(std::move(simplest)) {}

void ConfinedJudge::offer(const Vector& variables, Plan plan, const Tolls& tolls) {
  if (!variables.allFinite()) return;
  const bool is_best = accept_bound(plan_bound(problem_, plan, variables));
  const Index width = problem_.width();
  const Vector effects =
      problem_.steepest_slope() * variables.head(width).cwiseAbs().cwiseProduct(problem_.spreads);
  Vector tried = variables;
  for (const double share : {100.0, 1.0}) {
    Vector snapped = variables;
    for (const Index j : problem_.unknown) {
      if (j < problem_.moving && effects[j] < share * tolerance() * scale()) snapped[j] = 0;
    }
    if (satisfied() || snapped == tried || snapped == variables) continue;
    consider(tried = snapped, plan, tolls);
  }
  if (!satisfied()) consider(variables, plan, tolls);
  if (is_best) plan_ = std::move(plan);
}

void ConfinedJudge::offer(Vector variables) {
  const BoxResponses responses(problem_, variables);
  if (!variables.allFinite() || responses.least_price() == infinity) return;
  BoxWorstCase worst([&](double price) { return responses.best(price); }, responses.least_price());
  double& price = variables[problem_.width()];
  if (price > 0) {
    for (const double factor : {0.999, 1.001}) worst.try_price(factor * price);
  }
  const Bargain best = worst.best(problem_.budget);
  price = best.price;
  accept(variables, best.bound_for(problem_.budget));
}

void ConfinedJudge::accept(const Vector& variables, double objective) {
  if (accept_objective(objective)) variables_ = variables;
}

void ConfinedJudge::consider(const Vector& variables, const Plan& plan, const Tolls& tolls) {
  if (problem_.region.is_box()) return offer(variables);
  const auto [values, price] = bound_rows(problem_, variables, plan, tolls);
  accept(variables, problem_.budget * price + problem_.weights.dot(values));
}

}  // namespace wasserfit
