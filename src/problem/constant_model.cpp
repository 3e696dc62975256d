#include "problem/constant_model.hpp"

#include <cmath>
#include <functional>

namespace wasserfit {
namespace {

struct Tangent {
  double place;
  double value;
  double slope;
};

using ConvexFunction = std::function<Tangent(double)>;

// Two tangents of a convex function cross at a kink that parts them, and near the middle where it
// is smooth, so narrowing down on their crossing is exact for the first and bisects the second.
double minimise(const ConvexFunction& function, double scale) {
  constexpr int kMostSteps = 200;
  Tangent near = function(0);
  Tangent far = near;
  double stride = std::copysign(scale, -near.slope);
  for (int step = 0; step < kMostSteps && far.slope * near.slope > 0; ++step, stride *= 4) {
    near = far;
    far = function(near.place + stride);
  }
  if (far.slope * near.slope >= 0) return far.place;

  for (int step = 0; step < kMostSteps; ++step) {
    const double span = far.place - near.place;
    const double offset = (far.value - near.value - far.slope * span) / (near.slope - far.slope);
    if (!(offset / span > 0 && offset / span < 1)) break;
    const Tangent trial = function(near.place + offset);
    const double excess = trial.value - (near.value + near.slope * offset);
    if (trial.slope == 0) return trial.place;
    (trial.slope * near.slope > 0 ? near : far) = trial;
    if (excess <= 1e-14 * std::abs(trial.value)) break;
  }
  // Values cannot place a smooth minimum closer than 1e-8; the slopes can.
  const Tangent secant =
      function(near.place + (far.place - near.place) * near.slope / (near.slope - far.slope));
  const Tangent& end = near.value < far.value ? near : far;
  return secant.value <= end.value + 1e-15 * std::abs(end.value) ? secant.place : end.place;
}

// Flips can shift the classes' shares, in whichever direction hurts.
double best_margin(const Problem& problem, const LossFunction& loss) {
  const double positive = (1 + problem.weights.dot(problem.design.signs())) / 2;
  const double cost = flip_cost(problem.risk);
  const double flippable = cost > 0 ? problem.penalty.budget / cost : 0;
  const auto worst_case = [&](double intercept) {
    const std::array margins = {intercept, -intercept};
    Expansion at;
    loss.expand(margins.data(), 2, at);
    const double shift = at.values[0] > at.values[1] ? flippable : -flippable;
    const double share = at.values[0] == at.values[1]
                             ? std::clamp(0.5, positive - flippable, positive + flippable)
                             : std::clamp(positive + shift, 0.0, 1.0);
    return Tangent{intercept, share * at.values[0] + (1 - share) * at.values[1],
                   share * at.slopes[0] - (1 - share) * at.slopes[1]};
  };
  return minimise(worst_case, 1);
}

double best_prediction(const Problem& problem, const LossFunction& loss) {
  const auto mean_loss = [&](double intercept) {
    const auto means = reduce_expansions(
        loss, problem.rows(), [&](auto at) { return intercept - at(problem.targets); },
        [&](auto at, auto value, auto slope, auto /*curvature*/) {
          return std::array{at(problem.weights) * value, at(problem.weights) * slope};
        });
    return Tangent{intercept, means[0], means[1]};
  };
  const double spread = problem.weights.dot(problem.targets.cwiseAbs());
  return minimise(mean_loss, spread > 0 ? spread : 1);
}

}  // namespace

Vector best_constant_model(const Problem& problem) {
  Vector coefficients = Vector::Zero(problem.columns());
  if (!problem.design.has_intercept()) return coefficients;
  double& intercept = coefficients[problem.columns() - 1];
  const LossFunction* loss = loss_of(problem.risk);
  if (is_least_squares(problem.risk)) {
    intercept = problem.weights.dot(problem.targets);
  } else if (problem.targets.size() == 0) {
    intercept = best_margin(problem, *loss);
  } else {
    intercept = best_prediction(problem, *loss);
  }
  return coefficients;
}

Vector constant_scores(const Problem& problem, const Vector& coefficients) {
  const double intercept = problem.design.has_intercept() ? coefficients[problem.columns() - 1] : 0;
  if (problem.targets.size() == 0) return intercept * problem.design.signs();
  return intercept - problem.targets.array();
}

Vector constant_model_gradient(const Problem& problem) {
  const Vector scores = constant_scores(problem, best_constant_model(problem));
  const auto gradient_for = [&](const Vector& slopes) {
    return problem.design.multiply_transposed(problem.weights.cwiseProduct(slopes));
  };
  const double size = std::sqrt(problem.weights.dot(scores.cwiseAbs2()));
  const LossFunction* loss = loss_of(problem.risk);
  if (loss == nullptr) return gradient_for(scores / (size > 0 ? size : 1));

  // At a kink, the slopes of its two sides are mixed so that they do not pull on the intercept.
  const Vector signs = problem.signs();
  const auto slopes_at = [&](double shift, Vector& slopes) {
    return reduce_expansions(
        *loss, problem.rows(), [&](auto at) { return at(scores) + shift * at(signs); },
        [&](auto at, auto /*value*/, auto slope, auto /*curvature*/) {
          at.set(slopes, slope);
          return std::array{at(problem.weights) * at(signs) * slope};
        })[0];
  };
  Vector below(problem.rows());
  Vector above(problem.rows());
  const double low = slopes_at(-1e-6 * size, below);
  const double high = slopes_at(1e-6 * size, above);
  return gradient_for(below + (high > low ? std::clamp(low / (low - high), 0.0, 1.0) : 0) *
                                  (above - below));
}

}  // namespace wasserfit
