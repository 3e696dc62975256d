#pragma once

#include "audit/geometry.hpp"
#include "wasserfit/audit.hpp"

namespace wasserfit {

/// `wasserstein_distance` for checked options, in any geometry.
double distance_in(const Geometry& geometry, const Dataset& first, const Dataset& second,
                   const Options& options, const DistanceOptions& how);

}  // namespace wasserfit
