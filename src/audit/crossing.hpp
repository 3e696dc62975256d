#pragma once

#include <algorithm>
#include <optional>

#include "audit/ladder.hpp"
#include "linalg/memory.hpp"
#include "linalg/passes.hpp"
#include "wasserfit/options.hpp"

namespace wasserfit {

/// Theorem 42's knapsack: the mass that a budget takes to the boundary from one of its sides.
class Crossing {
 public:
  Crossing(const Vector& standings, const Vector& weights, double label_cost, double side)
      : prices_(large_vector(standings.size())) {
    there_ = sum_rows(prices_.size(), 4, [&](auto at) {
      const auto distance = side * at(standings);
      at.set(prices_, distance > 0 ? simd::min(distance, label_cost) : at.all(infinity));
      return distance > 0 ? at.all(0) : at(weights);
    });
    ladder_.emplace(prices_, weights);
  }

  double mass_at(double budget) {
    const double mass = there_ + ladder_.value().spend(budget).mass;
    return mass > 1 - kRounding ? 1 : mass;
  }

  double budget_for(double mass) {
    const Ladder::Rung rung = ladder_.value().take_mass(std::max(0.0, mass - there_));
    return there_ + rung.mass < mass - kRounding ? infinity : rung.total;
  }

 private:
  static constexpr double kRounding = 1e-12;  // of a sum of weights

  Vector prices_;
  double there_ = 0;
  std::optional<Ladder> ladder_;
};

}  // namespace wasserfit
