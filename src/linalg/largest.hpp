#pragma once

#include <array>
#include <limits>

#include "linalg/passes.hpp"
#include "linalg/types.hpp"

namespace wasserfit {

struct Largest {
  double value;
  Index position;
};

/// The first of the largest of `merit(at)`, which may also update arrays. `positions` is 0, 1, 2,
/// ...
template <class Merit>
Largest find_largest(const Vector& positions, const Merit& merit) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  return simd::vectorised([&]<class Pack>() {
    constexpr Index kWidth = simd::kWidth<Pack>;
    std::array values{simd::broadcast<Pack>(-kInfinity), simd::broadcast<Pack>(-kInfinity)};
    std::array<Pack, 2> places{};
    const Index count = positions.size();
    Index i = 0;
    for (; i + 2 * kWidth <= count; i += 2 * kWidth) {
#pragma GCC unroll 2
      for (Index half = 0; half < 2; ++half) {
        const simd::Lanes<Pack> at{i + half * kWidth};
        const Pack value = merit(at);
        places[half] = value > values[half] ? at(positions) : places[half];
        values[half] = simd::max(value, values[half]);
      }
    }
    Largest best{-kInfinity, 0};
    const auto consider = [&](double value, Index place) {
      if (value > best.value || (value == best.value && place < best.position))
        best = {value, place};
    };
    const auto found = std::array{values, places};
    for (Index lane = 0; lane < 2 * kWidth; ++lane) {
      consider(simd::lane(found[0][lane / kWidth], lane % kWidth),
               static_cast<Index>(simd::lane(found[1][lane / kWidth], lane % kWidth)));
    }
    for (; i < count; ++i) consider(merit(simd::Lanes<double>{i}), i);
    return best;
  });
}

}  // namespace wasserfit
