#pragma once

#include <cmath>
#include <span>

#include "wasserfit/data.hpp"

namespace wasserfit {

/// The weighted mean of the values that are not NaN, or 0. No `rows` means all, and no `weights`
/// ones. Equal values give exactly that value, so that a constant column stays constant.
inline double mean_of_present(std::span<const double> values, std::span<const Index> rows,
                              std::span<const double> weights) {
  double origin = 0;
  double sum = 0;
  double total = 0;
  for (Index k = 0; k < (rows.empty() ? std::ssize(values) : std::ssize(rows)); ++k) {
    const Index row = rows.empty() ? k : rows[k];
    const double weight = weights.empty() ? 1 : weights[row];
    if (std::isnan(values[row]) || weight == 0) continue;
    if (total == 0) origin = values[row];
    sum += weight * (values[row] - origin);
    total += weight;
  }
  return total > 0 ? origin + sum / total : 0;
}

}  // namespace wasserfit
