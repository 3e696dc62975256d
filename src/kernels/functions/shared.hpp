// What several kernel functions use.
#pragma once

#include <cmath>

#include "kernels/functions/function.hpp"
#include "linalg/eigen_kernels.hpp"
#include "linalg/elementary.hpp"
#include "linalg/passes.hpp"
#include "problem/require.hpp"

namespace wasserfit {

using Pairings = std::array<double, KernelFunction::kMostValues>;

/// values = exp(-rate values), with 0 where a product of two results would be subnormal.
inline void decay(double rate, double* values, Index count) {
  for_rows(Range{0, count},
           [=](auto at) { at.set(values, simd::exp_or_zero(-rate * at(values))); });
}

/// The distance in feature space at which a kernel with a diagonal of ones is exp(-exponent).
inline double distance_at(double exponent) { return std::sqrt(-2 * std::expm1(-exponent)); }

inline Vector draw_normal(Index width, std::mt19937_64& random) {
  std::normal_distribution<double> normal;
  return Vector::NullaryExpr(width, [&] { return normal(random); });
}

/// Frequencies of heavier tails than this are all alike: their features are noise.
inline double tamed(double scale) { return std::min(scale, 1e12); }

inline double checked_scale(std::string_view name, double value) {
  require(value >= 1e-100 && value <= 1e100, name, "positive, from 1e-100 to 1e100", value);
  return value;
}

}  // namespace wasserfit
