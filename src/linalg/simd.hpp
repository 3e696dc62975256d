// Hot loops are written once, over a "pack" of doubles that has the arithmetic of a double.
// `vectorised` inlines such a loop into one function for each instruction set and runs the best.
// Whatever is not inlined stays baseline code, so no wide instruction can leak out.
#pragma once

#include <cstring>
#include <type_traits>

#include "linalg/instruction_set.hpp"
#include "wasserfit/data.hpp"

namespace wasserfit::simd {

template <class Value, int Width>
struct PackOf {
  using Type [[gnu::vector_size(sizeof(Value) * Width)]] = Value;
  // Unlike memcpy, a store through this type does not make the compiler reload every pointer.
  using Unaligned [[gnu::vector_size(sizeof(Value) * Width), gnu::aligned(sizeof(Value))]] = Value;
};

template <class Pack>
inline constexpr Index kWidth = sizeof(Pack) / sizeof(double);

template <class Pack, class Value>
[[gnu::always_inline]] inline Pack load(const Value* from) {
  if constexpr (kWidth<Pack> == 1) {
    return *from;
  } else {
    return __builtin_convertvector(
        *reinterpret_cast<const typename PackOf<Value, kWidth<Pack>>::Unaligned*>(from), Pack);
  }
}

template <class Pack>
[[gnu::always_inline]] inline void store(double* to, Pack value) {
  if constexpr (kWidth<Pack> == 1) {
    *to = value;
  } else {
    *reinterpret_cast<typename PackOf<double, kWidth<Pack>>::Unaligned*>(to) = value;
  }
}

template <class Pack>
[[gnu::always_inline]] inline Pack broadcast(double value) {
  return value - Pack{};
}

template <class Pack>
[[gnu::always_inline]] inline double lane(Pack pack, Index which) {
  if constexpr (kWidth<Pack> == 1) {
    return pack;
  } else {
    return pack[which];
  }
}

template <class Pack>
[[gnu::always_inline]] inline double sum(Pack pack) {
  if constexpr (kWidth<Pack> == 2) {
    return pack[0] + pack[1];
  } else {
    typename PackOf<double, kWidth<Pack> / 2>::Type low;
    typename PackOf<double, kWidth<Pack> / 2>::Type high;
    std::memcpy(&low, &pack, sizeof low);
    std::memcpy(&high, reinterpret_cast<const char*>(&pack) + sizeof low, sizeof high);
    return sum(low + high);
  }
}

/// `other` is a pack or a double.
template <class Pack, class Other>
[[gnu::always_inline]] inline Pack max(Pack pack, Other other) {
  const Pack wide = other - Pack{};
  return pack > wide ? pack : wide;
}

template <class Pack, class Other>
[[gnu::always_inline]] inline Pack min(Pack pack, Other other) {
  const Pack wide = other - Pack{};
  return pack < wide ? pack : wide;
}

template <class Pack, class Bound>
[[gnu::always_inline]] inline Pack clamp(Pack pack, Bound low, Bound high) {
  return min(max(pack, low), high);
}

template <class Pack>
[[gnu::always_inline]] inline Pack abs(Pack pack) {
  return max(pack, -pack);
}

template <class Pack>
[[gnu::always_inline]] inline Pack sqrt(Pack pack) {
#pragma GCC unroll 8
  for (Index k = 0; k < kWidth<Pack>; ++k) pack[k] = __builtin_sqrt(pack[k]);
  return pack;
}

/// A pack's worth of neighbouring positions, in any array.
template <class PackType>
struct Lanes {
  using Pack = PackType;
  Index first;

  template <class Array>
  [[gnu::always_inline]] Pack operator()(const Array& array) const {
    return load<Pack>(address(array));
  }
  template <class Array>
  [[gnu::always_inline]] void set(Array&& array, Pack value) const {
    store(address(array), value);
  }
  template <class Array>
  [[gnu::always_inline]] void add(Array&& array, Pack value) const {
    set(array, (*this)(array) + value);
  }
  [[nodiscard, gnu::always_inline]] Pack all(double value) const { return broadcast<Pack>(value); }

 private:
  template <class Array>
  [[gnu::always_inline]] auto* address(Array& array) const {
    if constexpr (std::is_pointer_v<Array>) {
      return array + first;
    } else {
      return array.data() + first;
    }
  }
};

/// Calls `body(lanes)` for whole packs, then for the single positions that remain.
template <class Pack, class Body>
[[gnu::always_inline]] inline void for_lanes(Index begin, Index end, const Body& body) {
  Index i = begin;
  for (; i + kWidth<Pack> <= end; i += kWidth<Pack>) body(Lanes<Pack>{i});
  for (; i < end; ++i) body(Lanes<double>{i});
}

template <class Loop>
[[gnu::flatten]] auto run_baseline(const Loop& loop) {
  return loop.template operator()<PackOf<double, 2>::Type>();
}

#ifdef __x86_64__
template <class Loop>
[[gnu::flatten, gnu::target("avx2,fma")]] auto run_avx2(const Loop& loop) {
  return loop.template operator()<PackOf<double, 4>::Type>();
}

template <class Loop>
[[gnu::flatten, gnu::target("avx2,fma,avx512f,avx512dq,avx512vl")]] auto run_avx512(
    const Loop& loop) {
  return loop.template operator()<PackOf<double, 8>::Type>();
}
#endif

/// Runs `loop`, a lambda of the form `[&]<class Pack>() {...}`.
template <class Loop>
auto vectorised(const Loop& loop) {
#ifdef __x86_64__
  const InstructionSet active = active_instruction_set();
  if (active == InstructionSet::avx512) return run_avx512(loop);
  if (active == InstructionSet::avx2) return run_avx2(loop);
#endif
  return run_baseline(loop);
}

/// Of the packs that `vectorised` uses.
inline Index width() {
  return vectorised([]<class Pack>() { return kWidth<Pack>; });
}

}  // namespace wasserfit::simd
