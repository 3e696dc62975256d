#pragma once

#include "problem/losses/loss_function.hpp"

namespace wasserfit {

/// A row's multipliers: the slope of its term by the margin, and the share of it that is flipped.
struct RowDual {
  double slope = 0;
  double share = 0;
};

/// The row's margin and the price of a flip, and how they answer its multipliers: the margin falls
/// by `margin_width` a unit of slope, and the price rises by `price_width` a unit of share.
struct RowPrimal {
  double margin;
  double margin_width;
  double flip_price;
  double price_width;
};

/// One step of coordinate ascent on both multipliers of max(L(m), L(-m) - flip_price) at once.
RowDual flip_step(const LossFunction& loss, RowDual dual, const RowPrimal& primal);

}  // namespace wasserfit
