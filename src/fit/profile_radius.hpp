#pragma once

#include "fit/formulation.hpp"

namespace wasserfit {

/// The radius of Blanchet, Kang and Murthy's profile function, from a quantile of the norm of a
/// normal vector with the features' covariance. For the logistic or squared loss, with normal
/// noise.
double profile_radius(const Formulation& formulation, double confidence = 0.95);

}  // namespace wasserfit
