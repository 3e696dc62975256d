#pragma once

#include "fit/coordinates.hpp"
#include "fit/sample.hpp"

namespace wasserfit {

/// A fraction of the sampling noise in the constant model's gradient, measured in the transport
/// norm. `first` is the first output's problem; its penalty is not read.
double automatic_radius(const Sample& sample, const Coordinates& coordinates, const Problem& first,
                        Norm transport, double label_cost);

}  // namespace wasserfit
