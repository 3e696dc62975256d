// A smooth loss needs no barrier: it enters each step by its second-order expansion.
#include <limits>
#include <utility>

#include "linalg/memory.hpp"
#include "solvers/interior_point/terms.hpp"

namespace wasserfit {
namespace {

constexpr double kMostDrift = 0.1;

class SmoothLoss final : public BarrierTerm {
 public:
  SmoothLoss(const Vector& weights, const LossFunction& loss, Start start)
      : weights_(weights),
        loss_(loss),
        may_settle_(start.costly_gram),
        slopes_(large_vector(weights.size())),
        curvatures_(large_vector(weights.size())),
        predicted_slopes_(large_vector(weights.size())) {
    expand(start.point.scores, start.point.scores, 0);
    predicted_slopes_ = slopes_;
  }

  [[nodiscard]] double degree() const override { return 0; }
  [[nodiscard]] bool is_curved() const override { return true; }

  // While the curvature changes little, the old one makes nearly as good a step at far less cost.
  void add_curvature(const Point& /*point*/, Curvature& curvature) override {
    const bool renew =
        !may_settle_ || used_.size() == 0 || shortened_ || slowed_ || drift() > kMostDrift;
    if (used_.size() == 0) used_ = large_vector(weights_.size());
    for_rows(weights_.size(), 4, [&](auto at) {
      if (renew) at.set(used_, at(weights_) * at(curvatures_));
      at.add(curvature.rows, at(used_));
    });
    curvature.settled_rows = may_settle_ ? &used_ : nullptr;
    curvature.settled_rows_changed = renew;
  }

  void add_gradient(const Point& /*point*/, Aim /*aim*/, Gradient& gradient) override {
    for_rows(weights_.size(), 3,
             [&](auto at) { at.add(gradient.rows, at(weights_) * at(slopes_)); });
  }

  Forecast follow(const Point& /*point*/, const Point& direction, Aim /*aim*/) override {
    along_ = reduce_rows(weights_.size(), 8, [&](auto at) {
      const auto change = at(direction.scores);
      const auto pull = at(used_) * change;
      at.set(predicted_slopes_, at(slopes_) + pull / at(weights_));
      return std::array{at(weights_) * at(slopes_) * change, pull * change};
    });
    return {.decrement = along_[1]};
  }

  // Armijo's rule, on the loss alone. Leaves the loss expanded at the step that it returns.
  double shorten(const Point& point, const Point& direction, double step,
                 double allowance) override {
    constexpr int kMostHalvings = 40;
    const auto [slope, curvature] = along_;
    const double start = value_;
    for (int halving = 0;; ++halving, step /= 2) {
      expand(point.scores, direction.scores, step);
      shortened_ = halving > 0;
      const double above_tangent = value_ - start - step * slope;
      if (above_tangent <= step * (0.9 * curvature + allowance) + 1e-14 * start ||
          halving == kMostHalvings) {
        return step;
      }
    }
  }

  // The drift is a mean, which misses the few rows of a rare feature. They show in the pace.
  void advance(Step /*step*/) override {
    slowed_ = along_[1] > std::exchange(last_decrement_, along_[1]) / 30;
  }

  // The slopes that the last direction predicted meet the dual's equations exactly, which those of
  // a point do only in the limit. The flipped share of a row has the slope
  // L'(-m) = -lipschitz - L'(m), of which the term for the flips adds the constant.
  void add_multipliers(Multipliers& multipliers) const override {
    multipliers.kept += predicted_slopes_;
    if (multipliers.shares.size() == 0) return;
    multipliers.kept -= multipliers.shares.cwiseProduct(predicted_slopes_);
    multipliers.flipped -= multipliers.shares.cwiseProduct(predicted_slopes_);
  }

 private:
  [[nodiscard]] double drift() const {
    const auto [change, total] = reduce_rows(weights_.size(), 4, [&](auto at) {
      return std::array{simd::abs(at(weights_) * at(curvatures_) - at(used_)), at(used_)};
    });
    return change / total;
  }

  void expand(const Vector& scores, const Vector& changes, double step) {
    value_ = reduce_expansions(
        loss_, weights_.size(), [&](auto at) { return at(scores) + step * at(changes); },
        [&](auto at, auto value, auto slope, auto curvature) {
          at.set(slopes_, slope);
          at.set(curvatures_, curvature);
          return std::array{at(weights_) * value};
        })[0];
  }

  const Vector& weights_;
  const LossFunction& loss_;
  bool may_settle_;
  double value_ = 0;
  Vector slopes_;
  Vector curvatures_;
  Vector used_;  // the weighted curvatures in the Newton system
  Vector predicted_slopes_;
  std::array<double, 2> along_{};  // the loss's two derivatives along the last direction
  double last_decrement_ = std::numeric_limits<double>::infinity();
  bool shortened_ = false;
  bool slowed_ = false;
};

}  // namespace

std::unique_ptr<BarrierTerm> make_smooth_loss(const Vector& weights, const LossFunction& loss,
                                              Start start) {
  return std::make_unique<SmoothLoss>(weights, loss, start);
}

}  // namespace wasserfit
