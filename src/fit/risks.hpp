// From the losses that users name to the mathematics that solvers see.
#pragma once

#include "problem/risk.hpp"
#include "wasserfit/losses.hpp"

namespace wasserfit {

/// Null for the squared loss, which has no Lipschitz modulus. Throws InvalidInput.
LossPtr make_loss(const Loss& loss);

/// `label_flip_cost` is infinite where no label can flip.
Risk make_risk(const LossPtr& loss, double label_flip_cost);

}  // namespace wasserfit
