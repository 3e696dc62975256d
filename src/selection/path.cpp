#include "selection/path.hpp"

#include <cmath>
#include <utility>

#include "selection/effort.hpp"
#include "solvers/reductions/least_squares.hpp"
#include "solvers/reductions/row_span.hpp"

namespace wasserfit {

namespace {

std::optional<StandIn> compress(const Problem& problem) {
  constexpr Index kMostRows = 2000;
  if (!is_least_squares(problem.risk) || problem.design.kernel() != nullptr) return std::nullopt;
  if (allows_row_span(problem) && problem.rows() <= kMostRows &&
      problem.design.matrix().sparse_rows() == nullptr)
    return in_row_span(problem);
  if (!suits_compression(problem)) return std::nullopt;
  std::optional<Problem> small = compress_least_squares(problem);
  return small ? std::optional(StandIn{std::move(*small)}) : std::nullopt;
}

}  // namespace

Path::Path(const Formulation& formulation, Index output)
    : formulation_(formulation), options_(formulation.options()), output_(output) {
  if (formulation.classifies()) {
    const Vector signs = formulation.sample().signs(output);
    if (signs.minCoeff() == signs.maxCoeff()) only_sign_ = signs[0];
  } else {
    compressed_ = compress(formulation.problem(output, {1, infinity}));
  }
}

Vector Path::lift(const Vector& coefficients) const {
  return compressed_ && compressed_->lift ? compressed_->lift(coefficients) : coefficients;
}

const Solution& Path::advance(Ball ball) {
  Solution solution = solve_at(ball);
  Trail& trail = trails_[ball.label_cost];
  trail.earlier = std::exchange(trail.last, std::move(solution)).coefficients;
  trail.earlier_radius = std::exchange(trail.last_radius, ball.radius);
  return trail.last;
}

Solution Path::solve_at(Ball ball) {
  const double rows = formulation_.sample().size();
  // From half the label cost on, the adversary can make the labels a coin toss.
  const bool coin_toss =
      task_of(options_.loss) == Task::classification && 2 * ball.radius >= ball.label_cost;
  if (only_sign_ != 0 || coin_toss) {
    return {formulation_.constant_model(only_sign_ * std::log(rows + 1)),
            {.lower_bound = -infinity, .status = Status::constant}};
  }
  const StepCounter steps{.limit = options_.max_iter};
  const double tolerance = fold_tolerance(options_.tol, rows);
  Hints hints = hints_at(ball);
  hints.memory = &memory_;
  if (!compressed_) return formulation_.solve(output_, ball, tolerance, steps, hints);
  Problem& problem = compressed_->problem;
  formulation_.set_ball(output_, ball, problem);
  if (ball.radius == 0) problem.penalty.release_columns();
  return solve(problem, tolerance, steps, hints);
}

Hints Path::hints_at(Ball ball) const {
  Hints hints{.gap = 1};
  // A dearer flip leaves the adversary less to do, so its optimum is a lower bound.
  const auto dearer = trails_.upper_bound(ball.label_cost);
  if (dearer != trails_.end() && formulation_.classifies()) {
    hints.starts.push_back(dearer->second.last.coefficients);
    hints.lower_bound = dearer->second.last.certificate.lower_bound;
  }
  if (!trails_.contains(ball.label_cost) ||
      (memory_.has_own_start() && ball.label_cost == infinity))
    return hints;
  const auto& [last, last_radius, earlier, earlier_radius] = trails_.at(ball.label_cost);
  hints.gap = std::max(1e-5, 3 * last.progress);
  if (earlier.size() == 0) {
    hints.starts.push_back(last.coefficients);
  } else {
    const double stride =
        std::log(ball.radius / last_radius) / std::log(last_radius / earlier_radius);
    hints.starts.emplace_back(last.coefficients +
                              0.6 * std::min(1.0, stride) * (last.coefficients - earlier));
  }
  return hints;
}

}  // namespace wasserfit
