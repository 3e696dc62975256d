#include <algorithm>
#include <bit>
#include <unordered_map>

#include "wasserfit/errors.hpp"
#include "wasserfit/partitions.hpp"

namespace wasserfit {

// Theorem 42's knapsack gains from spreading a bin's mass to its ends.
Tally condense(std::span<const double> values, std::span<const double> weights) {
  if (!weights.empty() && weights.size() != values.size())
    throw InvalidInput("there must be one weight a value");
  struct Bin {
    double low;
    double high;
    double weight = 0;
    double sum = 0;  // of the weights times the distances from `first`
    double first = low;
  };
  constexpr int kDroppedBits = 42;
  std::unordered_map<std::uint64_t, Bin> bins;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double value = std::clamp(values[i], -1e100, 1e100);
    const double weight = weights.empty() ? 1 : weights[i];
    if (weight == 0) continue;
    Bin& bin =
        bins.try_emplace(std::bit_cast<std::uint64_t>(value) >> kDroppedBits, Bin{value, value})
            .first->second;
    bin = {std::min(bin.low, value), std::max(bin.high, value), bin.weight + weight,
           bin.sum + weight * (value - bin.first), bin.first};
  }
  Tally tally;
  for (const auto& [key, bin] : bins) {
    const double upper =
        bin.high > bin.low
            ? std::clamp((bin.sum + bin.weight * (bin.first - bin.low)) / (bin.high - bin.low), 0.0,
                         bin.weight)
            : 0;
    tally.values.insert(tally.values.end(), {bin.low, bin.high});
    tally.weights.insert(tally.weights.end(), {bin.weight - upper, upper});
  }
  return tally;
}

}  // namespace wasserfit
