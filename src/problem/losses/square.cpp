#include "problem/losses/loss_function.hpp"

namespace wasserfit {
namespace {

class SquareLoss final : public LossFunction {
 public:
  explicit SquareLoss(double usual_residual) : usual_slope_(2 * usual_residual) {}

  [[nodiscard]] double least_slope() const override { return -kSteepest; }
  [[nodiscard]] double greatest_slope() const override { return kSteepest; }
  [[nodiscard]] double lipschitz() const override { return usual_slope_; }
  [[nodiscard]] bool is_square() const override { return true; }
  [[nodiscard]] const Pieces* pieces() const override { return nullptr; }
  [[nodiscard]] bool attains_minimum() const override { return true; }

  void expand(const double* points, Index count, Expansion& result) const override {
    for_rows(Range{0, count}, [&](auto at) {
      at.set(result.values, at(points) * at(points));
      at.set(result.slopes, 2 * at(points));
      at.set(result.curvatures, at.all(2));
    });
  }

  [[nodiscard]] double proximal_slope(double point, double anchor, double width) const override {
    return (point + width * anchor) / (0.5 + width);
  }

  void conjugate(const double* slopes, Index count, Tile& result) const override {
    for_rows(Range{0, count}, [&](auto at) { at.set(result, at(slopes) * at(slopes) / 4); });
  }

 private:
  static constexpr double kSteepest = 1e145;  // beyond any target
  double usual_slope_;
};

}  // namespace

LossPtr make_square_loss(double usual_residual) {
  return std::make_shared<SquareLoss>(usual_residual > 0 ? usual_residual : 1);
}

}  // namespace wasserfit
