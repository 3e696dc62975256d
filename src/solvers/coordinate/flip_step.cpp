#include "solvers/coordinate/flip_step.hpp"

#include <cmath>

namespace wasserfit {

RowDual flip_step(const LossFunction& loss, RowDual dual, const RowPrimal& primal) {
  constexpr int kMostSteps = 60;
  const double width = primal.margin_width;
  // Where the margin and the price would be without this row.
  const double free_margin = primal.margin + width * dual.slope;
  const double free_price = primal.flip_price - primal.price_width * dual.share;

  const double unflipped = loss.proximal_slope(primal.margin, dual.slope, width);
  double margin = free_margin - width * unflipped;
  if (2 * loss.lipschitz() * std::abs(margin) <= free_price) return {unflipped, 0};

  // Newton's method on the new margin, within a bracket, with the best share at each step.
  double low = free_margin - width * loss.lipschitz();
  double high = free_margin + width * loss.lipschitz();
  double share = 0;
  for (int step = 0; step < kMostSteps; ++step) {
    const std::array both = {margin, -margin};
    Expansion at;
    loss.expand(both.data(), 2, at);
    const double excess = at.values[1] - at.values[0] - free_price;
    if (step == 0 && excess <= 0) return {unflipped, 0};
    const double gain_slope = -at.slopes[1] - at.slopes[0];
    // A kink's infinite curvature is left to the bracket.
    const double bend =
        loss.is_kinked() ? 0 : (1 - share) * at.curvatures[0] + share * at.curvatures[1];
    const double reach = 1 / (1 / width + bend);
    const double pull = (margin - free_margin) / width + at.slopes[0];
    share = std::clamp((excess - gain_slope * reach * pull) /
                           (primal.price_width + gain_slope * gain_slope * reach),
                       0.0, 1.0);
    const double move = -reach * (pull + share * gain_slope);
    (move > 0 ? low : high) = margin;
    if (std::abs(move) < 1e-9) {
      margin += move;
      break;
    }
    if (high - low < 1e-10) {
      share = std::clamp(excess / primal.price_width, 0.0, 1.0);
      break;
    }
    margin = margin + move > low && margin + move < high ? margin + move : (low + high) / 2;
  }
  return {(free_margin - margin) / width, share};
}

}  // namespace wasserfit
