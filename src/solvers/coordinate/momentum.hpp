#pragma once

#include <algorithm>
#include <limits>

namespace wasserfit {

/// The share of the last sweep's change that is made again before the next one. It grows as in
/// Nesterov's method, but late and slowly, since it also amplifies the noise of a random order.
class Momentum {
 public:
  [[nodiscard]] double share() const {
    const double age = std::max(0.0, sweeps_ - kPlainSweeps);
    return std::min(kMost, age / (age + 10));
  }

  /// Grows only while the sweeps' gains fall slowly, and backs off once they have doubled.
  void record(double gains) {
    const double earlier = smoothed_;
    smoothed_ = sweeps_ == 0 ? gains : 0.6 * smoothed_ + 0.4 * gains;
    const bool diverging = smoothed_ > 2 * least_;
    const bool grows = sweeps_ < kPlainSweeps || smoothed_ > 0.85 * earlier;
    sweeps_ = diverging ? sweeps_ / 2 : sweeps_ + (grows ? 1 : 0);
    least_ = diverging ? smoothed_ : std::min(least_, smoothed_);
  }

 private:
  static constexpr double kPlainSweeps = 20;
  static constexpr double kMost = 0.98;

  double sweeps_ = 0;
  double smoothed_ = 0;
  double least_ = std::numeric_limits<double>::infinity();
};

}  // namespace wasserfit
