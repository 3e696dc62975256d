#include "audit/ladder.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "linalg/vectors.hpp"

namespace wasserfit {
namespace {

constexpr Index kMostBuckets = 16384;

// Of a number that is not negative: it rises with the number, about as its logarithm does.
std::int64_t rank_of(double size) { return std::bit_cast<std::int64_t>(size); }

}  // namespace

Ladder::Ladder(const Vector& values, const Vector& weights)
    : values_(values), weights_(weights), rows_(values.size()) {
  constexpr double kMost = std::numeric_limits<double>::max();
  const auto [largest, lowest] = reduce_rows<2>(values.size(), 4, [&](auto at) {
    const auto value = simd::abs(at(values)) <= kMost ? at(values) : at.all(0);
    return std::array{value, -value};
  });
  // The buckets are evenly spaced in the logarithm of the height above the lowest, over 16 octaves.
  const double floor = std::ldexp(std::min(largest + lowest, kMost / 2), -16);
  const Index buckets = std::min(
      kMostBuckets, static_cast<Index>(std::bit_ceil<std::size_t>(values.size() / 16 + 1)));
  const int shift = 56 - std::countr_zero<std::size_t>(buckets);
  const double lift = lowest;
  // One bucket more takes the rows that do not count.
  Eigen::VectorX<std::uint16_t> homes(values.size());
  starts_.assign(buckets + 2, 0);
  below_.resize(buckets + 2);
  for (Index i = 0; i < values.size(); ++i) {
    const Index own = std::min<Index>(
        (rank_of(std::abs(values[i] + lift) + floor) - rank_of(floor)) >> shift, buckets - 1);
    const bool counts = std::abs(weights[i] > 0 ? values[i] : kMost) < kMost;
    const Index home = buckets + (own - buckets) * static_cast<Index>(counts);
    homes[i] = static_cast<std::uint16_t>(home);
    ++starts_[home + 1];
    below_[home + 1].mass += weights[i];
    below_[home + 1].total += weights[i] * values[i];
  }
  below_.pop_back();
  for (Index k = 0; k < buckets; ++k) {
    starts_[k + 1] += starts_[k];
    below_[k + 1] = {below_[k].mass + below_[k + 1].mass, below_[k].total + below_[k + 1].total,
                     std::numeric_limits<double>::infinity()};
  }
  Indices next = starts_;
  for (Index i = 0; i < values.size(); ++i) rows_[next[homes[i]]++] = static_cast<std::uint32_t>(i);
}

Ladder::Rung Ladder::take_mass(double mass) { return climb(&Rung::mass, mass); }
Ladder::Rung Ladder::spend(double total) { return climb(&Rung::total, total); }

Ladder::Rung Ladder::climb(double Rung::*measure, double amount) {
  const auto above = std::ranges::upper_bound(below_, amount, {}, measure);
  if (above == below_.end()) return below_.back();
  const Index bucket = above - below_.begin() - 1;
  std::vector<Item>& items = sorted_[bucket];
  if (items.empty()) {
    for (Index k = starts_[bucket]; k < starts_[bucket + 1]; ++k)
      items.push_back({values_[rows_[k]], weights_[rows_[k]]});
    if (!std::ranges::is_sorted(items, {}, &Item::value))
      std::ranges::sort(items, {}, &Item::value);
  }
  Rung rung = below_[bucket];
  for (const auto [value, weight] : items) {
    const Rung step{weight, weight * value};
    const bool is_last = rung.*measure + step.*measure > amount;
    const double share = is_last ? (amount - rung.*measure) / step.*measure : 1;
    rung = {rung.mass + share * step.mass, rung.total + share * step.total, value};
    if (is_last) break;
  }
  return rung;
}

}  // namespace wasserfit
