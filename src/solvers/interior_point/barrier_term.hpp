// The interior-point method sees a problem as a list of terms. Each term owns its slacks and
// multipliers and eliminates them itself, so the Newton system has only (coefficients, price).
#pragma once

#include <cmath>
#include <memory>
#include <vector>

#include "problem/problem.hpp"
#include "solvers/interior_point/flip_guess.hpp"
#include "solvers/linear_systems/linear_system.hpp"

namespace wasserfit {

inline constexpr double kShareToEdge = 0.99;

/// A point or a direction.
struct Point {
  Vector variables;  ///< the coefficients, then the price
  Vector scores;

  [[nodiscard]] double price() const { return variables[variables.size() - 1]; }
};

/// A' rows + variables
struct Gradient {
  Vector rows;
  Vector variables;
};

/// What a step should make of each product of a slack and its multiplier, per unit of weight:
/// `target`, less `correction` times the product of their changes in the last direction.
struct Aim {
  double target = 0;
  double correction = 0;
};

/// How far the variables and slacks go along a direction, and how far the multipliers.
struct Step {
  double primal = 0;
  double dual = 0;
};

/// What lies along a direction.
struct Forecast {
  /// One over the longest steps that keep the slacks and the multipliers feasible.
  double primal_pace = 0;
  double dual_pace = 0;
  /// The sum of the weighted products, and its coefficients of each step and of both.
  double now = 0;
  double by_primal = 0;
  double by_dual = 0;
  double by_both = 0;
  /// Twice what a full step gains on a smooth loss, which has no products to measure it.
  double decrement = 0;

  [[nodiscard]] double products(Step step) const {
    return now + step.primal * by_primal + step.dual * (by_dual + step.primal * by_both);
  }
  /// At most 1, and `share` of the way to the edge. With `same`, both are the shorter one.
  [[nodiscard]] Step longest_step(double share, bool same) const {
    const double slower = std::max(primal_pace, dual_pace);
    return {share / std::max(share, same ? slower : primal_pace),
            share / std::max(share, same ? slower : dual_pace)};
  }
  /// That step, but no further than `share` of the way to the edge.
  [[nodiscard]] Step within(Step step, double share) const {
    return {step.primal * primal_pace > share ? share / primal_pace : step.primal,
            step.dual * dual_pace > share ? share / dual_pace : step.dual};
  }
  /// Mehrotra's aim after this predictor: the better the step toward the optimum itself went, the
  /// further to aim. The products are not lowered below `least`.
  [[nodiscard]] Aim corrector(bool same_steps, double degree, double least) const {
    const Step step = longest_step(1, same_steps);
    const double ratio = std::max(0.0, products(step)) / now;
    return {std::max({std::pow(ratio, 4) * now, 1e-4 * now, std::min(now, least)}) / degree,
            std::min(1.0, std::sqrt(step.primal * step.dual) / 0.6)};
  }
  Forecast& operator+=(const Forecast& other) {
    primal_pace = std::max(primal_pace, other.primal_pace);
    dual_pace = std::max(dual_pace, other.dual_pace);
    now += other.now;
    by_primal += other.by_primal;
    by_dual += other.by_dual;
    by_both += other.by_both;
    decrement += other.decrement;
    return *this;
  }
};

class BarrierTerm {
 public:
  virtual ~BarrierTerm() = default;

  /// The total weight of its products.
  [[nodiscard]] virtual double degree() const = 0;

  /// Whether it ties its multipliers to the scores, so that both must take the same step.
  [[nodiscard]] virtual bool is_curved() const { return false; }

  // One step calls these in order, the middle two once for each direction that it tries.
  virtual void add_curvature(const Point& point, Curvature& curvature) = 0;
  virtual void add_gradient(const Point& point, Aim aim, Gradient& gradient) = 0;
  virtual Forecast follow(const Point& point, const Point& direction, Aim aim) = 0;
  /// A shorter step, if the term's quadratic model errs by more than `allowance` at this one.
  virtual double shorten(const Point& /*point*/, const Point& /*direction*/, double step,
                         double /*allowance*/) {
    return step;
  }
  virtual void advance(Step step) = 0;

  /// For a term of the rows.
  virtual void add_multipliers(Multipliers& /*multipliers*/) const {}
};

using BarrierTerms = std::vector<std::unique_ptr<BarrierTerm>>;

/// Each term starts with all its products equal to `product`. The problem must outlive it.
struct Start {
  const Point& point;
  double product;
  /// Whether it pays to keep an old Gram matrix.
  bool costly_gram = false;
  const FlipGuess* flips = nullptr;
};

}  // namespace wasserfit
