#include <cmath>
#include <limits>

#include "linalg/eigen_kernels.hpp"
#include "problem/losses/loss_function.hpp"

namespace wasserfit {
namespace {

class LogisticLoss final : public LossFunction {
 public:
  [[nodiscard]] double least_slope() const override { return -1; }
  [[nodiscard]] double greatest_slope() const override { return 0; }
  [[nodiscard]] const Pieces* pieces() const override { return nullptr; }
  [[nodiscard]] bool attains_minimum() const override { return false; }

  void expand(const double* margins, Index count, Expansion& result) const override {
    constexpr double kFarthest = 300;  // keeps products of the odds clear of subnormal numbers
    const Range all{0, count};
    Tile odds;
    for_rows(all, [&](auto at) { at.set(odds, -simd::min(simd::abs(at(margins)), kFarthest)); });
    eigen_kernels().exp(odds.data(), count);
    for_rows(all, [&](auto at) { at.set(result.values, 1 + at(odds)); });
    eigen_kernels().log(result.values.data(), count);
    for_rows(all, [&](auto at) {
      const auto margin = at(margins);
      const auto sum = 1 + at(odds);
      const auto likely = 1 / sum;
      const auto unlikely = at(odds) * likely;
      const auto rounded_off = (at(odds) - (sum - 1)) * likely;  // turns the log into log1p
      at.set(result.values, at(result.values) + rounded_off + simd::max(-margin, 0.0));
      at.set(result.slopes, margin > 0 ? -unlikely : -likely);
      at.set(result.curvatures, likely * unlikely);
    });
  }

  // Newton's method on the margin t = point - width (L'(t) - anchor). The sigmoid is convex on one
  // side of 0 and concave on the other, so only a step across 0 can overshoot for good.
  [[nodiscard]] double proximal_slope(double point, double anchor, double width) const override {
    constexpr int kMostSteps = 50;
    double margin = point;
    for (int step = 1;; ++step) {
      const double wrong = 1 / (1 + std::exp(std::min(margin, 300.0)));
      const double curvature = wrong * (1 - wrong);
      const double move = (point - margin + width * (wrong + anchor)) / (1 + width * curvature);
      if (std::abs(move) < 0.1 || step == kMostSteps)
        return std::clamp(curvature * move - wrong, -1.0, 0.0);
      margin = margin * (margin + move) < 0 ? 0 : margin + move;
    }
  }

  // a log a + (1 - a) log(1 - a), with a = -slope
  void conjugate(const double* slopes, Index count, Tile& result) const override {
    constexpr double kTiny = std::numeric_limits<double>::min();
    Tile other;
    for_rows(Range{0, count}, [&](auto at) {
      at.set(result, simd::max(-at(slopes), kTiny));
      at.set(other, simd::max(1 + at(slopes), kTiny));
    });
    eigen_kernels().log(result.data(), count);
    eigen_kernels().log(other.data(), count);
    for_rows(Range{0, count}, [&](auto at) {
      at.set(result, (1 + at(slopes)) * at(other) - at(slopes) * at(result));
    });
  }
};

}  // namespace

LossPtr make_logistic_loss() { return std::make_shared<LogisticLoss>(); }

}  // namespace wasserfit
