#pragma once

#include <functional>

#include "solvers/certificate/judge.hpp"

namespace wasserfit {

/// Offers candidates to the judge until that is satisfied or the method can do no better.
/// `start_gap` is 0, or a guess at how far the judge's best model is above the optimum.
using Method = std::function<void(const Problem&, Judge&, double start_gap)>;

}  // namespace wasserfit
