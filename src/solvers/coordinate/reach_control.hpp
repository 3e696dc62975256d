#pragma once

#include <algorithm>
#include <cmath>

namespace wasserfit {

/// Steers dual ascent's reach by the logarithm of the factor by which it seems too small.
class ReachControl {
 public:
  ReachControl(double least_gain, double negligible)
      : least_gain_(least_gain), negligible_(negligible), gain_(least_gain) {}

  // The slopes answer a change only in part. While the error keeps its sign and falls slowly,
  // overshoot more and more. But each change disturbs every score, so leave a small error alone.
  double factor(double error) {
    const bool same_sign = error * error_ > 0;
    creeping_ = same_sign && std::abs(error) > std::max(negligible_, std::abs(error_) / 2)
                    ? creeping_ + 1
                    : 0;
    gain_ = std::clamp(gain_ * (creeping_ > 2 ? 1.4 : same_sign ? 1 : 0.5), least_gain_, 30.0);
    error_ = error;
    return std::abs(error) > negligible_ ? std::exp(std::clamp(gain_ * error, -1.0, 1.0)) : 1;
  }

  [[nodiscard]] double error() const { return error_; }
  [[nodiscard]] double gain() const { return gain_; }

 private:
  double least_gain_;
  double negligible_;
  double gain_;
  double error_ = 0;
  int creeping_ = 0;
};

}  // namespace wasserfit
