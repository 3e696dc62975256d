#include "solvers/methods.hpp"

#include <cmath>

#include "solvers/coordinate/dual_ascent.hpp"
#include "solvers/coordinate/primal_descent.hpp"
#include "solvers/interior_point/interior_point.hpp"
#include "solvers/reductions/exact_labels.hpp"
#include "solvers/reductions/least_squares.hpp"
#include "solvers/reductions/near_flips.hpp"
#include "solvers/reductions/near_kinks.hpp"
#include "solvers/reductions/row_sample.hpp"
#include "solvers/reductions/row_span.hpp"
#include "solvers/reductions/working_set.hpp"

namespace wasserfit {
namespace {

// Below this cost of a factorisation, nothing beats the interior-point method by enough to matter.
constexpr double kSmall = 2e5;
// From these costs of a factorisation on, in passes over the data, it is better to do without.
constexpr double kPassesWhenSmooth = 200;
constexpr double kPassesWithKinks = 2000;
constexpr double kPassesForMargins = 18;  // of a hinge, whose easy rows drop out of the sweeps
constexpr double kNearGap = 1e-2;         // a method that stalls below it leaves a good start
constexpr Index kWorkingSetColumns = 200;

struct Shape {
  explicit Shape(const Design& design)
      : system(cheapest_exact_system(design)),
        cost(factorisation_cost(design, system)),
        passes(cost / design.matrix().pass_cost()),
        is_sparse(design.matrix().sparse_rows() != nullptr) {}

  [[nodiscard]] bool is_very_sparse() const { return is_sparse && passes > kPassesWhenSmooth; }

  SystemKind system;
  double cost;  // of one factorisation
  double passes;
  bool is_sparse;
};

bool is_over(const Judge& judge) { return judge.satisfied() || judge.out_of_steps(); }

Method interior_point_with(SystemKind system) {
  return [system](const Problem& problem, Judge& judge, double start_gap) {
    if (!is_over(judge)) interior_point(problem, system, judge, start_gap);
  };
}

// Each attempt gives up something that made the one before it quicker.
void solve_by_factorising(const Problem& problem, Judge& judge, double start_gap) {
  const Shape shape(problem.design);
  const Method by_columns = interior_point_with(SystemKind::column_space);
  const bool wide = shape.system == SystemKind::row_space;
  const bool span = wide && allows_row_span(problem);
  // A step in the span costs four factorisations, but no pass over the data.
  const bool span_first = std::pow(problem.rows(), 3) / 3 < shape.cost;
  if (span && span_first && !is_over(judge)) solve_in_row_span(problem, judge, by_columns);
  if (start_gap > 0 && allows_near_flips(problem) && !is_over(judge)) {
    solve_near_flips(problem, shape.system, judge, start_gap);
  }
  if (start_gap > 0) interior_point_with(shape.system)(problem, judge, start_gap);
  interior_point_with(shape.system)(problem, judge, 0);
  if (span && !span_first && !is_over(judge)) solve_in_row_span(problem, judge, by_columns);
  if (wide && std::isfinite(factorisation_cost(problem.design, SystemKind::column_space))) {
    by_columns(problem, judge, 0);
  }
}

// Conjugate gradients slow down near the optimum of a kinked loss. They stop once the few rows
// near its kinks are the cheaper way on.
double start_by_iterating(const Problem& problem, Judge& judge, double start_gap, double passes) {
  constexpr double kPassesBeforeReducing = 1200;
  const double most =
      suits_near_kinks(problem, 0) ? std::min(passes / 2, kPassesBeforeReducing) : passes / 2;
  interior_point(problem, SystemKind::iterative, judge, start_gap, {.most_passes = most});
  return judge.absolute_gap() / 10;
}

// About what the interior-point method would cost. A sparse factorisation is slower than its count
// of operations says.
double affordable_sweeps(const Problem& problem, const Shape& shape) {
  constexpr double kUsualSweeps = 400;
  // Sweeps with flips have no momentum, and hardly gain from going on.
  if (flip_cost(problem.risk) > 0) return kUsualSweeps;
  const double sweeps = (has_kinks(problem.risk) ? 1.5 : 0.8) * shape.passes;
  return shape.is_sparse ? std::max(sweeps, kUsualSweeps) : sweeps;
}

double start_on_tall_data(const Problem& problem, Judge& judge, const Shape& shape) {
  constexpr double kPassesForFlipSweeps = 12;  // they take many more than plain sweeps
  constexpr double kRoughGap = 1e-3;
  const bool smooth = loss_of(problem.risk)->pieces() == nullptr;
  if (smooth || suits_near_kinks(problem, row_sample_error(problem))) {
    const double gap = start_from_row_sample(problem, judge, solve_by_shape);
    if (flip_cost(problem.risk) == 0 || gap == 0) return gap;
    return flips_nothing(problem, judge)
               ? solve_with_exact_labels(problem, judge, gap, solve_by_shape)
               : gap;
  }
  if (!suits_near_kinks(problem, kRoughGap) || !allows_dual_ascent(problem)) return 0;
  const bool flips = flip_cost(problem.risk) > 0;
  if (shape.is_sparse ? flips && shape.passes < kPassesForFlipSweeps
                      : flips || shape.passes < kPassesForMargins)
    return 0;
  dual_ascent(problem, judge, {kRoughGap, affordable_sweeps(problem, shape)});
  return judge.absolute_gap();
}

// Everything but the choice of columns.
void solve_on_columns(const Problem& problem, Judge& judge, double start_gap) {
  const Shape shape(problem.design);
  if (shape.passes > (has_kinks(problem.risk) ? kPassesWithKinks : kPassesWhenSmooth)) {
    start_gap = start_by_iterating(problem, judge, start_gap, shape.passes);
  } else if (is_least_squares(problem.risk)) {
    if (problem.rows() > problem.columns()) compressed_least_squares(problem, judge);
  } else if (shape.cost > kSmall && start_gap == 0) {
    start_gap = start_on_tall_data(problem, judge, shape);
  }
  if (shape.cost > kSmall && start_gap > 0 && !is_over(judge) &&
      suits_near_kinks(problem, start_gap / judge.scale())) {
    solve_near_kinks(problem, judge, start_gap, solve_by_factorising);
  }
  solve_by_factorising(problem, judge, start_gap);
}

bool suits_coordinates(const Problem& problem, const Shape& shape, bool has_start) {
  constexpr Index kFewRows = 200;  // their span is quicker
  constexpr double kPassesWhenDense = 45;
  if (shape.is_very_sparse()) return shape.cost > kSmall;
  if (!allows_dual_ascent(problem) || shape.cost < 20 * kSmall || problem.rows() < kFewRows ||
      is_least_squares(problem.risk) || suits_near_kinks(problem, row_sample_error(problem)))
    return false;
  if (problem.targets.size() == 0 && loss_of(problem.risk)->pieces() != nullptr)
    return shape.passes > kPassesForMargins;
  // From a good start, Newton's method needs a third of its steps. Ascent gains nothing.
  return !shape.is_sparse && shape.passes > (has_start ? 3 : 1) * kPassesWhenDense;
}

void solve_by_coordinates(const Problem& problem, Judge& judge, double start_gap) {
  const Shape shape(problem.design);
  if (flip_cost(problem.risk) > 0) {
    solve_with_exact_labels(problem, judge, start_gap, solve_by_coordinates);
    if (!shape.is_very_sparse()) return;  // sweeps with flips take many more
  }
  if (is_over(judge)) return;
  if (allows_dual_ascent(problem)) {
    dual_ascent(problem, judge, {.most_steps = affordable_sweeps(problem, shape)});
  } else if (allows_primal_descent(problem)) {
    primal_descent(problem, judge);
  }
}

}  // namespace

void solve_by_shape(const Problem& problem, Judge& judge, double start_gap) {
  if (is_over(judge)) return;
  const Shape shape(problem.design);
  const Penalty& penalty = problem.penalty;
  if (suits_coordinates(problem, shape, start_gap > 0)) {
    solve_by_coordinates(problem, judge, start_gap);
    if (judge.gap() < kNearGap) start_gap = judge.absolute_gap();
  }
  if (!is_over(judge) && shape.cost > kSmall && penalty.norm == Norm::one &&
      std::ssize(penalty.penalised) > kWorkingSetColumns) {
    solve_on_working_set(problem, judge, solve_on_columns);
  }
  if (!is_over(judge)) solve_on_columns(problem, judge, start_gap);
}

}  // namespace wasserfit
