// Elementary functions of packs, to within a few units of the last place.
#pragma once

#include <array>
#include <cstdint>
#include <numbers>

#include "linalg/simd.hpp"

namespace wasserfit::simd {

/// Adding it rounds to a whole number, which is left in the lowest bits.
inline constexpr double kRounder = 0x1.8p52;

/// The sum of x^k / (first + stride k)! for k below `Terms`.
template <int Terms, int First, int Stride, class Pack>
[[gnu::always_inline]] inline Pack factorial_series(Pack x) {
  static constexpr auto kCoefficients = [] {
    std::array<double, Terms> values{};
    for (int k = 0; k < Terms; ++k) {
      double factorial = 1;
      for (int j = 2; j <= First + Stride * k; ++j) factorial *= j;
      values[k] = 1 / factorial;
    }
    return values;
  }();
  // Two chains of half the length hide each other's latency.
  const Pack square = x * x;
  Pack even = broadcast<Pack>(kCoefficients[Terms - 2]);
  Pack odd = broadcast<Pack>(kCoefficients[Terms - 1]);
#pragma GCC unroll 8
  for (int k = Terms - 4; k >= 0; k -= 2) {
    even = even * square + kCoefficients[k];
    odd = odd * square + kCoefficients[k + 1];
  }
  return even + odd * x;
}

/// For x up to 700. It is 0 below -345, so that products of two results are never subnormal.
template <class Pack>
[[gnu::always_inline]] inline Pack exp_or_zero(Pack x) {
  using Bits = std::conditional_t<kWidth<Pack> == 1, std::uint64_t,
                                  typename PackOf<std::uint64_t, kWidth<Pack>>::Type>;
  constexpr double kLogTwoHead = 0x1.62e42feep-1;
  constexpr double kLogTwoTail = 0x1.a39ef35793c76p-33;
  const Pack shifted = x * std::numbers::log2e + (kRounder + 1023);
  const Pack twos = shifted - (kRounder + 1023);
  const Pack rest = x - twos * kLogTwoHead - twos * kLogTwoTail;
  const Pack power = __builtin_bit_cast(Pack, __builtin_bit_cast(Bits, shifted) << 52);
  return x < -345 ? Pack{} : power * (1 + rest * factorial_series<12, 1, 1>(rest));
}

/// cos(2 pi turns)
template <class Pack>
[[gnu::always_inline]] inline Pack cos_of_turns(Pack turns) {
  const Pack fraction = min(abs(turns - ((turns + kRounder) - kRounder)), 0.5);
  const Pack angle = 2 * std::numbers::pi * (0.25 - fraction);
  return angle * factorial_series<10, 1, 2>(-angle * angle);
}

}  // namespace wasserfit::simd
