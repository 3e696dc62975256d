#pragma once

#include "problem/confined.hpp"
#include "problem/risk.hpp"

namespace wasserfit {

/// The adversary's plan without a support set moves mass on the steepest pieces along one
/// direction, and it does not matter whose. True if the rows have the room for that within the
/// region, so that these feasible multipliers prove the same bound there.
bool has_room_for(const Confined& problem, const Multipliers& multipliers);

}  // namespace wasserfit
