// The dual of Theorems 4(ii) and 14(ii). With v = A' (weights slopes), multipliers in the risk's
// domain are feasible if v is 0 on the free columns, and its transport plus the cost of the flips
// is within the budget.
#include "solvers/certificate/dual_bound.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "solvers/linear_systems/linear_system.hpp"

namespace wasserfit {
namespace {

// An entry of v below this share of (column size x slope size) is a rounding error of its sum.
constexpr double kRounding = 1e-13;
constexpr int kMostProjections = 6;

void clip(const Problem& problem, Multipliers& multipliers) {
  std::visit([&](const auto& form) { form.clip(multipliers, problem.weights); }, problem.risk);
}

double rounding_level(const Problem& problem, const Multipliers& multipliers) {
  double square = problem.weights.dot(multipliers.kept.cwiseAbs2());
  if (multipliers.flipped.size() > 0)
    square += problem.weights.dot(multipliers.flipped.cwiseAbs2());
  return kRounding * std::sqrt(square);
}

// Rescaling cannot repair an equality, so project onto it, moving most the slopes with most room.
void project_out(const Problem& problem, const Indices& columns, Multipliers& multipliers) {
  const Design free = problem.design.select_columns(columns);
  const Vector sizes = problem.column_sizes(picking(columns));
  const auto system = make_linear_system(free, cheapest_exact_system(free));
  Curvature curvature(free);
  for (int round = 0; round < kMostProjections; ++round) {
    Vector step = Vector::Zero(free.columns() + 1);
    auto excess = step.head(free.columns());
    excess = free.multiply_transposed(problem.weights.cwiseProduct(multipliers.slopes()));
    if (problem.tilt) excess += problem.tilt->slopes(picking(columns));
    if ((excess.array().abs() <= rounding_level(problem, multipliers) / 4 * sizes.array()).all())
      return;

    const Multipliers room =
        std::visit([&](const auto& form) { return form.room(multipliers); }, problem.risk);
    const bool flips = room.flipped.size() > 0;
    curvature.rows = problem.weights.cwiseProduct(flips ? room.kept + room.flipped : room.kept);
    if (!system->factor(curvature)) return;
    Vector change;
    free.multiply(system->solve(step, 1e-8), change);
    multipliers.kept -= room.kept.cwiseProduct(change);
    if (flips) multipliers.flipped += room.flipped.cwiseProduct(change);
    clip(problem, multipliers);
  }
}

// Makes the intercept's entry of v vanish by shrinking the slopes that pull on the heavier side.
// Kept and flipped shares count apart, since within a row they may all but cancel.
void balance(const Problem& problem, Multipliers& multipliers) {
  const Vector& signs = problem.design.signs();
  const bool flips = multipliers.flipped.size() > 0;
  const auto weight = [&](auto at) {
    return signs.size() > 0 ? at(problem.weights) * at(signs) : at(problem.weights);
  };
  const auto pulls = reduce_rows(problem.rows(), 6, [&](auto at) {
    const auto kept = weight(at) * at(multipliers.kept);
    const auto flipped = flips ? -weight(at) * at(multipliers.flipped) : at.all(0);
    return std::array{simd::max(kept, 0.0) + simd::max(flipped, 0.0),
                      -simd::min(kept, 0.0) - simd::min(flipped, 0.0)};
  });
  if (pulls[0] == pulls[1]) return;
  const double ratio = std::min(pulls[0], pulls[1]) / std::max(pulls[0], pulls[1]);
  const auto shrink = [&](Vector& slopes, double side) {
    for_rows(slopes.size(), 4, [&](auto at) {
      at.set(slopes, side * weight(at) * at(slopes) > 0 ? ratio * at(slopes) : at(slopes));
    });
  };
  shrink(multipliers.kept, pulls[0] - pulls[1]);
  shrink(multipliers.flipped, pulls[1] - pulls[0]);
}

// A column so large that its coefficient's penalty is negligible.
double huge_column(const Problem& problem) {
  const double radius = problem.penalty.budget / lipschitz(problem.risk);
  if (!problem.penalty.squared) return 1e7 * radius;
  const double usual_score =
      problem.targets.size() > 0 ? problem.weights.dot(problem.targets.cwiseAbs()) : 1;
  return 1e4 * std::sqrt(radius * usual_score);
}

// `flat` lists the columns on which v is made 0.
DualBound repair(const Problem& problem, const Indices& flat, Multipliers multipliers,
                 const Vector& coefficients) {
  const Penalty& penalty = problem.penalty;
  clip(problem, multipliers);
  if (std::ssize(flat) > (problem.design.has_intercept() && !problem.tilt ? 1 : 0)) {
    project_out(problem, flat, multipliers);
  } else if (problem.design.has_intercept()) {
    balance(problem, multipliers);
  }

  const Vector pulls = problem.weights.cwiseProduct(multipliers.slopes());
  const double spent = multipliers.shares.size() > 0
                           ? flip_cost(problem.risk) * problem.weights.dot(multipliers.shares)
                           : 0;
  DualBound bound{-std::numeric_limits<double>::infinity(),
                  problem.design.multiply_transposed(pulls), penalty.budget - spent};
  if (problem.tilt) bound.gradient += problem.tilt->slopes;
  const Vector allowed = rounding_level(problem, multipliers) * problem.column_sizes;
  const Vector forgiven = bound.gradient.cwiseMin(allowed).cwiseMax(-allowed);
  bound.gradient -= forgiven;
  bound.transport = penalty.transport(bound.gradient);
  if (!bound.gradient.allFinite() || !bound.gradient(picking(penalty.free)).isZero(0)) return bound;

  const double scale = penalty.feasible_share(bound.transport, spent);
  multipliers.scale(scale);
  bound.value =
      std::visit([&](const auto& form) { return form.dual_value(multipliers, problem.weights); },
                 problem.risk) +
      penalty.dual_value(scale * bound.transport) - forgiven.cwiseProduct(coefficients).lpNorm<1>();
  if (problem.targets.size() > 0) bound.value -= scale * pulls.dot(problem.targets);
  if (problem.tilt) bound.value += scale * problem.tilt->value + (1 - scale) * problem.tilt->floor;
  bound.repaired = std::move(multipliers);
  return bound;
}

}  // namespace

DualBound dual_bound(const Problem& problem, const Multipliers& multipliers,
                     const Vector& coefficients) {
  const Penalty& penalty = problem.penalty;
  DualBound bound = repair(problem, penalty.free, multipliers, coefficients);
  if (!penalty.squared && bound.transport <= bound.budget) return bound;

  // No solver gets the entry of a huge column right to within the budget, but 0 is as good.
  std::size_t flattened = penalty.free.size();
  for (const double factor : {100.0, 1.0}) {
    const double huge = factor * huge_column(problem);
    Indices flat = penalty.free;
    for (const Index j : penalty.penalised) {
      if (problem.column_sizes[j] > huge) flat.push_back(j);
    }
    if (flat.size() == std::exchange(flattened, flat.size())) continue;
    std::ranges::sort(flat);
    DualBound other = repair(problem, flat, multipliers, coefficients);
    if (other.value > bound.value) bound = std::move(other);
  }
  return bound;
}

}  // namespace wasserfit
