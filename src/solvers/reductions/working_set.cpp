#include "solvers/reductions/working_set.hpp"

#include <algorithm>
#include <limits>

#include "linalg/vectors.hpp"

namespace wasserfit {
namespace {

constexpr int kMostSets = 50;
constexpr Index kFirstSize = 40;

// Any balanced slopes will do to rank the columns; these are the squared loss's.
Vector first_gradient(const Problem& problem, const Judge& judge) {
  Vector slopes = judge.scores();
  if (problem.targets.size() == 0) slopes.array() -= 1;
  if (problem.design.has_intercept()) {
    const Vector ones = problem.signs();
    slopes -= problem.weights.dot(slopes.cwiseProduct(ones)) * ones;
  }
  return problem.design.multiply_transposed(problem.weights.cwiseProduct(slopes));
}

// The free columns, those in `required`, and `more` others with the largest gradients.
Indices choose_columns(const Problem& problem, const Indices& required, const Vector& gradient,
                       Index more) {
  Vector merits = gradient.cwiseAbs();
  merits(picking(required)).setConstant(std::numeric_limits<double>::infinity());
  Indices columns = problem.penalty.penalised;
  const Index forced =
      (merits(picking(columns)).array() == std::numeric_limits<double>::infinity()).count();
  const auto end = columns.begin() + std::min(std::ssize(columns), forced + more);
  std::ranges::nth_element(columns, end, {}, [&](Index j) { return std::pair(-merits[j], j); });
  columns.erase(end, columns.end());
  columns.insert(columns.end(), problem.penalty.free.begin(), problem.penalty.free.end());
  std::ranges::sort(columns);
  return columns;
}

}  // namespace

void solve_on_working_set(const Problem& problem, Judge& judge, const Method& inner) {
  Indices columns = nonzeros(judge.coefficients());
  Vector gradient = first_gradient(problem, judge);
  Index more = kFirstSize;
  for (int round = 0; round < kMostSets && judge.has_steps_to_spare(); ++round) {
    columns = choose_columns(problem, columns, gradient, more);
    if (3 * std::ssize(columns) > 2 * problem.columns()) return;
    const Problem small = problem.select_columns(columns);
    Judge part(small, judge.coefficients()(picking(columns)),
               judge.tolerance_for_round(0.01 * std::min(1.0, judge.gap())), judge);
    inner(small, part, round == 0 ? 0 : 0.3 * judge.absolute_gap());
    Vector coefficients = Vector::Zero(problem.columns());
    coefficients(picking(columns)) = part.coefficients();
    const DualBound dual = judge.offer(coefficients, part.multipliers(), &part.scores());
    if (judge.satisfied() || !part.satisfied()) return;

    // At first, columns that are far from being used make room. Later none goes, lest it cycle.
    gradient = dual.gradient;
    const double tight = gradient(picking(columns)).cwiseAbs().maxCoeff();
    const Index violated = (gradient.array().abs() > tight).count();
    if (round < kMostSets / 5) {
      std::erase_if(columns, [&](Index j) {
        return judge.coefficients()[j] == 0 && std::abs(gradient[j]) < 0.8 * tight;
      });
    }
    more = std::min<Index>(2 * violated + 10, std::max<Index>(kFirstSize, std::ssize(columns)));
  }
}

}  // namespace wasserfit
