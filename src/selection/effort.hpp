// A search takes more care on scarce data, where the choice matters most and fits cost least.
#pragma once

#include <algorithm>

namespace wasserfit {

inline constexpr double kFewRows = 300;
inline constexpr double kScarceRows = 1000;

inline int default_radius_count(double rows) { return rows <= kScarceRows ? 20 : 10; }

inline int default_repeats(double rows) {
  return rows <= kFewRows ? 4 : rows <= kScarceRows ? 2 : 1;
}

/// A gap moves a fold's score by about the root of gap / rows, which this keeps level.
inline double fold_tolerance(double tolerance, double rows) {
  return std::max(tolerance, std::min(tolerance * std::clamp(rows / kFewRows, 1.0, 100.0), 1e-3));
}

}  // namespace wasserfit
