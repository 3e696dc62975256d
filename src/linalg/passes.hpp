// Passes over vectors with one entry a row: vectorised, threaded and reproducible.
// A body takes `simd::Lanes`, and `cost` is its rough number of operations.
#pragma once

#include <algorithm>
#include <array>
#include <tuple>

#include "linalg/parallel.hpp"
#include "linalg/simd.hpp"

namespace wasserfit {

/// Even a cheap pass is shared once the others are, or its rows would travel between the caches.
inline Blocks row_blocks(Index rows, double cost) {
  return {rows, static_cast<double>(rows) * std::max(cost, 8.0)};
}

template <class Body>
void for_rows(Range range, const Body& body) {
  simd::vectorised([&]<class Pack>() { simd::for_lanes<Pack>(range.begin, range.end, body); });
}

template <class Body>
void for_rows(Index rows, double cost, const Body& body) {
  const Blocks blocks = row_blocks(rows, cost);
  parallel_for(blocks, [&](Index block) { for_rows(blocks[block], body); });
}

namespace detail {

template <std::size_t Maxima, class Totals>
[[gnu::always_inline]] inline void merge(Totals& totals, const Totals& more) {
#pragma GCC unroll 8
  for (std::size_t k = 0; k < totals.size(); ++k) {
    totals[k] = k < Maxima ? simd::max(totals[k], more[k]) : totals[k] + more[k];
  }
}

}  // namespace detail

/// `body` returns a std::array. The result has the largest value (or 0) of each of its first
/// `Maxima` entries, and the sum of each other entry.
template <std::size_t Maxima = 0, class Body>
auto reduce_rows(Range range, const Body& body) {
  return simd::vectorised([&]<class Pack>() {
    decltype(body(simd::Lanes<Pack>{})) wide{};
    decltype(body(simd::Lanes<double>{})) totals{};
    Index i = range.begin;
    for (; i + simd::kWidth<Pack> <= range.end; i += simd::kWidth<Pack>) {
      detail::merge<Maxima>(wide, body(simd::Lanes<Pack>{i}));
    }
    for (; i < range.end; ++i) detail::merge<Maxima>(totals, body(simd::Lanes<double>{i}));
    const auto packs = wide;
    for (Index lane = 0; lane < simd::kWidth<Pack>; ++lane) {
      auto one = totals;
      for (std::size_t k = 0; k < one.size(); ++k) one[k] = simd::lane(packs[k], lane);
      detail::merge<Maxima>(totals, one);
    }
    return totals;
  });
}

/// Merges the std::arrays that `body(range)` returns for each block.
template <std::size_t Maxima = 0, class Body>
auto reduce_blocks(Index rows, double cost, const Body& body) {
  const Blocks blocks = row_blocks(rows, cost);
  std::array<decltype(body(Range{})), Blocks::kMost> parts{};
  parallel_for(blocks, [&](Index block) { parts[block] = body(blocks[block]); });
  for (Index block = 1; block < blocks.count(); ++block) {
    detail::merge<Maxima>(parts[0], parts[block]);
  }
  return parts[0];
}

template <std::size_t Maxima = 0, class Body>
auto reduce_rows(Index rows, double cost, const Body& body) {
  return reduce_blocks<Maxima>(rows, cost,
                               [&](Range range) { return reduce_rows<Maxima>(range, body); });
}

template <class Body>
double sum_rows(Index rows, double cost, const Body& body) {
  return reduce_rows(rows, cost, [&](auto at) { return std::array{body(at)}; })[0];
}

/// Scratch space for a pass of several stages, small enough to stay in the fastest cache.
inline constexpr Index kTileRows = 256;
using Tile = std::array<double, kTileRows>;

/// Sums the std::arrays that `body(range)` returns for ranges of at most `kTileRows` rows.
template <class Body>
auto reduce_tiles(Index rows, double cost, const Body& body) {
  return reduce_blocks(rows, cost, [&](Range block) {
    decltype(body(block)) totals{};
    for (Index i = block.begin; i < block.end; i += kTileRows) {
      detail::merge<0>(totals, body(Range{i, std::min(i + kTileRows, block.end)}));
    }
    return totals;
  });
}

}  // namespace wasserfit
