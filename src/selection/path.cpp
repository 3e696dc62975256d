#include "selection/path.hpp"

#include <cmath>
#include <utility>
#include "tune.hpp"

#include "solvers/reductions/least_squares.hpp"

namespace wasserfit {

Path::Path(const Formulation& formulation, const Options& options, const Grid& grid, Index output)
    : formulation_(formulation), options_(options), grid_(grid), output_(output), trails_(grid.label_costs.size()) {
  if (formulation.classifies()) {
    const Vector signs = formulation.sample().signs(output);
    if (signs.minCoeff() == signs.maxCoeff()) only_sign_ = signs[0];
  } else if (const Problem problem = formulation.problem(output, {1, infinity}); suits_compression(problem)) {
    compressed_ = compress_least_squares(problem);
  }
}

const Solution& Path::next() {
  const Index cost = done_ % std::ssize(trails_);
  Solution solution = solve_at(done_++ / std::ssize(trails_), cost);
  Trail& trail = trails_[cost];
  trail.before_last = std::exchange(trail.last, std::move(solution)).coefficients;
  return trail.last;
}

Solution Path::solve_at(Index radius, Index cost) {
  const Ball ball{grid_.radii[radius], grid_.label_costs[cost]};
  // From half the label cost on, the adversary can make the labels a coin toss.
  if (only_sign_ != 0 || (formulation_.classifies() && 2 * ball.radius >= ball.label_cost && !std::holds_alternative<PiecewiseAffine>(options_.loss))) {
    Vector constant = Vector::Zero(formulation_.coordinates().column_sizes().size());
    if (formulation_.coordinates().has_intercept()) {
      constant.tail(1)[0] = only_sign_ * std::log(formulation_.sample().size() + 1);
    }
    return {constant, {.status = Status::constant}};
  }
  const StepCounter steps{.limit = options_.max_iter};
  const double tol = TUNE("TOL", 1) * options_.tol;
  if (!compressed_) { auto s = solve(formulation_.problem(output_, ball), tol, steps, hints_at(radius, cost));
    if (TUNE("V", 0)) fprintf(stderr, "%ld:%d/%.0e%s", radius, s.certificate.iterations, s.progress, cost + 1 == std::ssize(trails_) ? "\n" : " ");
    return s; }
  formulation_.set_ball(ball, *compressed_);
  return solve(*compressed_, tol, steps, hints_at(radius, cost));
}

Hints Path::hints_at(Index radius, Index cost) const {
  const Trail& own = trails_[cost];
  Hints hints;
  if (radius > 0) hints.starts.push_back(own.last.coefficients);
  if (radius > 0) hints.gap = std::max(1e-5, TUNE("G", 1) * own.last.progress);
  if (radius > 1) {
    const auto step = [&](Index k) { return std::log(grid_.radii[k] / grid_.radii[k - 1]); };
    const double ratio = std::min(1.0, step(radius) / step(radius - 1));
    hints.starts.emplace_back(own.last.coefficients + TUNE("E", 0.8) * ratio * (own.last.coefficients - own.before_last));
  }
  if (cost > 0 && formulation_.classifies()) {
    // A dearer flip leaves the adversary less to do, so its optimum is a lower bound.
    const Solution& dearer = trails_[cost - 1].last;
    hints.starts.insert(hints.starts.begin(), dearer.coefficients);
    hints.lower_bound = dearer.certificate.lower_bound;
  }
  return hints;
}

}  // namespace wasserfit
