#include "solvers/kernel/ridge_space.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/vectors.hpp"

namespace wasserfit {
namespace {

constexpr Index kMostDirections = 200;
constexpr Index kMostKeptValues = Index{1} << 25;
constexpr int kMostIdleSteps = 50;     // steps in which the estimate must halve
constexpr double kWidestRatio = 1e15;  // between the ridge and K, either way

// Where a rising function crosses 0, or else the nearer limit: the Illinois method.
template <class Function>
double find_root(const Function& function, double start, double least, double most) {
  double near = start;
  double near_value = function(near);
  double far = near;
  double far_value = near_value;
  for (double stride = -2 * near_value; far_value * near_value > 0; stride *= 4) {
    near = std::exchange(far, std::clamp(far + stride, least, most));
    if (far == near) return far;
    near_value = std::exchange(far_value, function(far));
  }
  for (int step = 0; step < 60 && std::abs(far_value) > 1e-13 && std::abs(far - near) > 1e-13;
       ++step) {
    const double next = far - far_value * (far - near) / (far_value - near_value);
    const double value = function(next);
    near_value = value * far_value < 0 ? far_value : near_value / 2;
    if (value * far_value < 0) near = far;
    far = next;
    far_value = value;
  }
  return far;
}

}  // namespace

RidgeSpace::RidgeSpace(const Problem& problem)
    : inverse_(*problem.design.kernel(), problem.weights),
      size_(problem.weights.dot(problem.design.kernel()->diagonal())) {}

RidgeSpace::Lengths RidgeSpace::project_at(double ridge) {
  Cholesky cholesky;
  amounts_ = right_side_;
  if (cholesky.factor(projected_ + ridge * Symmetric::Identity(amounts_.size(), amounts_.size())))
    cholesky.solve(amounts_);
  return {amounts_.norm(), std::sqrt(std::max(1e-300, amounts_.dot(projected_ * amounts_)))};
}

// The residuals are ridge / weights times the coefficients, so the reach is 1 / ridge.
RidgeSpace::Lengths RidgeSpace::find_ridge(const Problem& problem) {
  const auto excess = [&](double logarithm) {
    const double ridge = std::exp(logarithm);
    const Lengths lengths = project_at(ridge);
    return std::log(problem.penalty.reach_shortfall(1 / ridge, ridge * lengths.function,
                                                    ridge * lengths.coefficients));
  };
  if (!problem.penalty.squared && !right_side_.isZero(0)) {
    ridge_ = std::exp(find_root(excess, std::log(ridge_), std::log(size_ / kWidestRatio),
                                std::log(size_ * kWidestRatio)));
  }
  return project_at(ridge_);
}

Vector RidgeSpace::combine(const std::vector<Vector>& vectors) const {
  Vector sum(vectors[0].size());
  for_rows(sum.size(), static_cast<double>(vectors.size()), [&](auto at) {
    auto value = at.all(0);
    for (Index k = 0; k < amounts_.size(); ++k) value += amounts_[k] * at(vectors[k]);
    at.set(sum, value);
  });
  return sum;
}

bool RidgeSpace::extend(const Problem& problem, const Vector& residuals) {
  // Early in a robust fit the ridge is only a guess, and a tiny one would make a poor inverse.
  const double caution = problem.penalty.squared ? 0 : 0.01 * std::pow(problem.penalty.budget, 2);
  inverse_.prepare(std::max(ridge_, std::ssize(directions_) < 3 ? caution : 0));
  Vector direction = inverse_.apply(residuals);
  if (problem.design.has_intercept()) {
    const Vector level = inverse_.apply(Vector::Ones(problem.rows()));
    direction -= direction.sum() / level.sum() * level;
  }
  if (std::ssize(directions_) >=
      std::clamp<Index>(kMostKeptValues / problem.rows(), 8, kMostDirections)) {
    Vector best = combine(directions_);
    directions_.clear();
    products_.clear();
    add(problem, std::move(best));
  }
  return add(problem, std::move(direction));
}

bool RidgeSpace::add(const Problem& problem, Vector direction) {
  const Vector& weights = problem.weights;
  const auto length = [&] { return std::sqrt(dot(direction, direction.cwiseQuotient(weights))); };
  const double before = length();
  for (int round = 0; round < 2; ++round) {
    const Vector scaled = direction.cwiseQuotient(weights);
    for (const Vector& other : directions_) add_scaled(-dot(scaled, other), other, direction);
    if (problem.design.has_intercept()) add_scaled(-direction.sum(), weights, direction);
  }
  const double after = length();
  if (!(after > 1e-12 * before)) return false;
  const Vector& unit = directions_.emplace_back(direction / after);
  const Vector& product = products_.emplace_back(problem.design.kernel()->multiply(unit));
  const Index last = std::ssize(directions_) - 1;
  projected_.conservativeResize(last + 1, last + 1);
  right_side_.conservativeResize(last + 1);
  right_side_[last] = dot(unit, problem.targets);
  for (Index k = 0; k <= last; ++k)
    projected_(last, k) = projected_(k, last) = dot(directions_[k], product);
  return true;
}

void RidgeSpace::solve(const Problem& problem, Judge& judge, double aim) {
  const Penalty& penalty = problem.penalty;
  const Vector& weights = problem.weights;
  const Index rows = problem.rows();
  if (penalty.squared) {
    ridge_ = penalty.budget;
  } else if (directions_.empty()) {
    ridge_ = penalty.budget * std::sqrt(size_) / 100;
  }
  if (size_ == 0 || !judge.allows_step(1) ||
      (directions_.empty() && !extend(problem, problem.targets)))
    return;

  double best = std::numeric_limits<double>::infinity();
  for (int idle = 0;; ++idle) {
    const Lengths lengths = find_ridge(problem);
    Vector coefficients = Vector::Zero(problem.columns());
    coefficients.head(rows) = combine(directions_);
    Vector scores = combine(products_) - problem.targets;
    if (problem.design.has_intercept())
      scores.array() += coefficients[rows] = -dot(weights, scores);
    const Vector pulls = coefficients.head(rows).cwiseQuotient(weights);
    const Vector residuals = -scores - ridge_ * pulls;

    const double square = dot(weights, scores.cwiseAbs2());
    const double missed = dot(weights, residuals.cwiseAbs2());
    const double size = penalty.size_from(lengths.function);
    const double estimate = penalty.squared
                                ? missed / (square + penalty.budget * size)
                                : 2 * missed / (std::sqrt(square) + ridge_ * lengths.coefficients) /
                                      (std::sqrt(square) + penalty.budget * size);
    if (estimate < best / 2) {
      best = estimate;
      idle = 0;
    }
    if (estimate > aim * 0.5 && idle < kMostIdleSteps && judge.has_steps_to_spare() &&
        judge.allows_step(estimate) && extend(problem, residuals)) {
      continue;
    }
    const double scale =
        penalty.squared ? 2 * ridge_ : 1 / std::max(lengths.coefficients, size / penalty.budget);
    judge.offer(coefficients, {-scale * pulls}, &scores);
    return;
  }
}

}  // namespace wasserfit
