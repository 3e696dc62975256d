#pragma once

#include "fit/formulation.hpp"

namespace wasserfit {

/// A fraction of the sampling noise in the constant model's gradient, measured in the transport
/// norm. With a kernel it is a radius in feature space.
double automatic_radius(const Formulation& formulation, double label_cost);

}  // namespace wasserfit
