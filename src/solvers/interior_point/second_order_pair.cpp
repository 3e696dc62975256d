#include "solvers/interior_point/second_order_pair.hpp"

#include <cmath>
#include <utility>

namespace wasserfit {
namespace {

template <class Entries>
auto rest(Entries& vector) {
  return vector.tail(vector.size() - 1);
}

double determinant(const Vector& vector) {
  const double length = rest(vector).norm();
  return (vector[0] - length) * (vector[0] + length);
}

// The hyperbolic rotation that takes (1, 0) to (axis[0], sign rest(axis)), times `factor`.
Vector rotate(const Vector& axis, double sign, double factor, const Vector& vector) {
  const double along = sign * rest(axis).dot(rest(vector));
  Vector result(vector.size());
  result[0] = factor * (axis[0] * vector[0] + along);
  rest(result) = factor * (rest(vector) + sign * (vector[0] + along / (1 + axis[0])) * rest(axis));
  return result;
}

// One over the longest step from `point` that stays in the cone.
double pace(const Vector& point, const Vector& change) {
  const double root = std::sqrt(determinant(point));
  const Vector seen = rotate(point / root, -1, 1 / root, change);
  return rest(seen).norm() - seen[0];
}

}  // namespace

SecondOrderPair::SecondOrderPair(Vector slack, double weight, double product)
    : weight_(weight),
      slack_(std::move(slack)),
      multiplier_(-weight * product / determinant(slack_) * slack_) {
  multiplier_[0] = -multiplier_[0];
}

Vector SecondOrderPair::scale(const Vector& vector) const {
  return rotate(normal_, -1, stretch_, vector);
}

Vector SecondOrderPair::unscale(const Vector& vector) const {
  return rotate(normal_, 1, 1 / stretch_, vector);
}

void SecondOrderPair::linearise() {
  const double slack_root = std::sqrt(determinant(slack_));
  const double multiplier_root = std::sqrt(determinant(multiplier_));
  stretch_ = std::sqrt(slack_root / multiplier_root);
  normal_ = multiplier_ / multiplier_root - slack_ / slack_root;
  normal_[0] = multiplier_[0] / multiplier_root + slack_[0] / slack_root;
  normal_ /= std::sqrt(2 + 2 * slack_.dot(multiplier_) / (slack_root * multiplier_root));
  scaled_ = scale(multiplier_);
}

void SecondOrderPair::aim(Aim aim) {
  aimed_.setZero(slack_.size());
  if (aim.target == 0 && aim.correction == 0) return;
  Vector& goal = aimed_;
  goal[0] = weight_ * aim.target;
  if (aim.correction != 0) {  // the Jordan product of the scaled changes
    const Vector slack = unscale(slack_change_);
    const Vector multiplier = scale(multiplier_change_);
    goal[0] -= aim.correction * slack.dot(multiplier);
    rest(goal) = -aim.correction * (slack[0] * rest(multiplier) + multiplier[0] * rest(slack));
  }
  // Its Jordan quotient by the scaled point.
  goal[0] = (scaled_[0] * goal[0] - rest(scaled_).dot(rest(goal))) / determinant(scaled_);
  rest(goal) = (rest(goal) - goal[0] * rest(scaled_)) / scaled_[0];
  aimed_ = unscale(goal);
}

Forecast SecondOrderPair::follow(Vector slack_change) {
  slack_change_ = std::move(slack_change);
  multiplier_change_ = aimed_ - multiplier_ -
                       conductance() * (2 * normal_.dot(slack_change_) * normal_ + slack_change_);
  multiplier_change_[0] += 2 * conductance() * slack_change_[0];
  return {pace(slack_, slack_change_),    pace(multiplier_, multiplier_change_),
          slack_.dot(multiplier_),        multiplier_.dot(slack_change_),
          slack_.dot(multiplier_change_), slack_change_.dot(multiplier_change_)};
}

void SecondOrderPair::advance(Step step) {
  slack_ += step.primal * slack_change_;
  multiplier_ += step.dual * multiplier_change_;
}

}  // namespace wasserfit
