#include "solvers/kernel/kink_system.hpp"

#include <algorithm>
#include <cmath>

namespace wasserfit {
namespace {

constexpr Index kMostKinks = 8000;
constexpr double kRidge = 1e-11;  // shares the amount evenly among equal rows
constexpr double kSlack = 1e-9;
constexpr double kLongestMove = 2;

}  // namespace

KinkSystem::KinkSystem(const Problem& problem, const Vector& slopes, const Vector& values)
    : problem_(problem),
      kernel_(*problem.design.kernel()),
      places_(problem.rows()),
      fixed_(-slopes.cwiseProduct(problem.weights).cwiseProduct(problem.design.signs())),
      fixed_values_(values) {
  for (Index i = 0; i < problem.rows(); ++i) {
    const double slope = slopes[i];
    places_[i] = slope < 0   ? (slope > -1 ? lower_kink : below)
                 : slope > 0 ? (slope < 1 ? upper_kink : above)
                             : inside;
  }
}

double KinkSystem::fixed_amount(Index row) const {
  const double pull = places_[row] == below ? 1 : places_[row] == above ? -1 : 0;
  return pull * problem_.weights[row] * problem_.design.signs()[row];
}

bool KinkSystem::factor() {
  Indices kinks;
  for (Index i = 0; i < problem_.rows(); ++i) {
    if (places_[i] == lower_kink || places_[i] == upper_kink) kinks.push_back(i);
  }
  if (kinks.empty() || std::ssize(kinks) > kMostKinks) return false;
  const Vector fixed =
      Vector::NullaryExpr(problem_.rows(), [&](Index i) { return fixed_amount(i); });
  if (fixed.isZero(0)) {
    fixed_values_.setZero();
  } else if (fixed != fixed_) {
    fixed_values_ += kernel_.multiply(fixed - fixed_);
  }
  fixed_ = fixed;
  if (kinks == kinks_) return true;
  kinks_ = std::move(kinks);
  Symmetric block = kernel_.block(kinks_, kinks_);
  block.diagonal() *= 1 + kRidge;
  return cholesky_.factor(block);
}

// The coefficients at the kinks are parts (1, width, reach). The first two parts reach the kinks'
// margins, and the third cancels what the other rows' amounts do there.
bool KinkSystem::solve(Tube& tube) {
  if (!factor()) return false;
  const auto kinks = picking(kinks_);
  const Index count = std::ssize(kinks_);
  const Vector signs = problem_.design.signs()(kinks);
  const Vector upper = Vector::NullaryExpr(
      count, [&](Index k) { return places_[kinks_[k]] == upper_kink ? signs[k] : 0; });
  const auto solved = [&](Vector vector) {
    cholesky_.solve(vector);
    return vector;
  };
  Eigen::MatrixX3d targets(count, 3);
  targets << signs, upper, -fixed_values_(kinks);
  Eigen::MatrixX3d parts(count, 3);
  for (Index k = 0; k < 3; ++k) parts.col(k) = solved(targets.col(k));
  Eigen::RowVector3d intercepts = Eigen::RowVector3d::Zero();
  if (problem_.design.has_intercept()) {
    const Vector level = solved(Vector::Ones(count));
    intercepts = (parts.colwise().sum() + Eigen::RowVector3d(0, 0, fixed_.sum())) / level.sum();
    parts -= level.lazyProduct(intercepts);
  }

  // Of the three functions with each other. The third is orthogonal to the first two.
  Eigen::Matrix3d products = parts.transpose().lazyProduct(targets);
  products(2, 2) =
      std::max(0.0, fixed_.dot(fixed_values_) - products(2, 2) + intercepts[2] * fixed_.sum());
  const double fixed_flips = (-fixed_.cwiseProduct(problem_.design.signs())).cwiseMax(0.0).sum();
  tube_ = tube;
  move_tube(products, fixed_flips - upper.dot(parts.col(2)));
  tube = tube_;

  const Eigen::Vector3d mix(1, tube.width, tube.reach);
  const double square = mix.head(2).dot(products.topLeftCorner(2, 2) * mix.head(2));
  transport_ = std::sqrt(std::max(0.0, square) / (tube.reach * tube.reach) + products(2, 2));
  intercept_ = intercepts.dot(mix);
  coefficients_.setZero(problem_.rows());
  coefficients_(kinks) = parts.lazyProduct(mix);
  margins_ = ((kernel_.multiply(coefficients_) + tube.reach * fixed_values_).array() + intercept_) *
             problem_.design.signs().array();
  coefficients_ += tube.reach * fixed_;
  slopes_ = -coefficients_.cwiseQuotient(problem_.weights).cwiseProduct(problem_.design.signs()) /
            tube.reach;
  return margins_.allFinite();
}

// Two conditions remain. The function's norm is the price, which reads
//     fixed reach^2 = a width^2 + 2 b width + c,
// and the budget is used up, which reads spare reach = a width + b. At a width of 0 some may be
// left.
void KinkSystem::move_tube(const Eigen::Matrix3d& products, double flipped) {
  const double unit = 1 / std::pow(flip_cost(problem_.risk), 2);
  const double a = unit - products(1, 1);
  const double b = 2 * unit - products(0, 1);
  const double c = 4 * unit - products(0, 0);
  const double fixed = products(2, 2);
  const double spare = problem_.penalty.budget / flip_cost(problem_.risk) - flipped;

  // Where every margin can be 1, the norm is below the price and the reach has no end.
  Tube best{0, fixed > 0 ? std::sqrt(c / fixed) : 1e12 * tube_.reach};
  is_stationary_ = c > 0 && b <= spare * best.reach;
  if (!is_stationary_) {
    best.reach = std::sqrt((b * b - a * c) / (spare * spare - a * fixed));
    best.width = (spare * best.reach - b) / a;
    is_stationary_ = spare * spare > a * fixed && best.width >= 0;
  }
  if (!is_stationary_ && a > 0 && spare * spare <= a * fixed) {
    best = {2 * tube_.width + 0.1, tube_.reach};  // a wider tube is always better
  } else if (!is_stationary_) {
    best = {a < 0 ? std::max(0.0, -b / a) : tube_.width, 0};  // no such function is short enough
  }
  const auto near = [](double value, double last) {
    return std::clamp(value, last / kLongestMove, last * kLongestMove);
  };
  const double price = near(2 + best.width, 2 + tube_.width);
  const double reach = is_stationary_ && fixed == 0 ? best.reach : near(best.reach, tube_.reach);
  is_stationary_ = is_stationary_ && price == 2 + best.width && reach == best.reach;
  tube_ = {price - 2, reach};
}

Index KinkSystem::revise() {
  const bool has_inside = tube_.width > 0;
  const double top = 1 + tube_.width;
  Index moved = 0;
  for (Index i = 0; i < problem_.rows(); ++i) {
    Place place = places_[i];
    const double slope = slopes_[i];
    if (place == lower_kink) {
      place = slope < -1 - kSlack ? below : slope <= 0 ? place : has_inside ? inside : upper_kink;
    } else if (place == upper_kink) {
      place = slope > 1 + kSlack ? above : slope >= 0 ? place : has_inside ? inside : lower_kink;
    } else if (place != above &&
               (place == below ? margins_[i] > 1 + kSlack : margins_[i] < 1 - kSlack)) {
      place = lower_kink;
    } else if (place != below &&
               (place == above ? margins_[i] < top - kSlack : margins_[i] > top + kSlack)) {
      place = upper_kink;
    }
    moved += std::exchange(places_[i], place) != place ? 1 : 0;
  }
  return moved;
}

Vector KinkSystem::coefficients() const {
  Vector result = Vector::Constant(problem_.columns(), intercept_);
  result.head(problem_.rows()) = coefficients_;
  return result;
}

// At a width of 0 the two kinks are one. Rows there take the rest of the budget in flips whose
// slopes cancel those of the share that is kept.
Multipliers KinkSystem::multipliers() const {
  const Vector slopes = slopes_.cwiseMax(-1.0).cwiseMin(1.0);
  Vector shares = slopes.cwiseMax(0.0);
  if (tube_.width == 0) {
    const Vector room = (1 - slopes.array().abs()) / 2;
    const double left = (problem_.penalty.budget - transport_) / flip_cost(problem_.risk) -
                        problem_.weights.dot(shares);
    shares += std::clamp(left / (problem_.weights.dot(room) + 1e-300), 0.0, 1.0) * room;
  }
  return {slopes - shares, -shares, shares};
}

}  // namespace wasserfit
