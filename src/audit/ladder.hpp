#pragma once

#include <map>

#include "linalg/types.hpp"

namespace wasserfit {

/// Weighted values in ascending order, for fractional knapsacks. They are dealt into buckets, and
/// only a bucket in which a question ends is sorted.
class Ladder {
 public:
  /// How far up a question got: the weight below, its sum of weight times value, and the value
  /// there.
  struct Rung {
    double mass = 0;
    double total = 0;
    double value = 0;
  };

  /// Of the values that are finite. Both vectors outlive it.
  Ladder(const Vector& values, const Vector& weights);

  /// Both stop at the top.
  [[nodiscard]] Rung take_mass(double mass);
  /// For values that are not negative.
  [[nodiscard]] Rung spend(double total);

 private:
  struct Item {
    double value;
    double weight;
  };

  Rung climb(double Rung::*measure, double amount);

  const Vector& values_;
  const Vector& weights_;
  Eigen::VectorX<std::uint32_t> rows_;  ///< bucket after bucket
  Indices starts_;                      ///< of each bucket, and the end
  std::vector<Rung> below_;             ///< likewise
  std::map<Index, std::vector<Item>> sorted_;
};

}  // namespace wasserfit
