#pragma once

#include "solvers/method.hpp"

namespace wasserfit {

/// Whether the judge's model is one of the many that part the classes at no loss and no penalty.
bool separates_freely(const Problem& problem, const Judge& judge);

/// Of all those, the one with the widest margin, scaled so that its least margin is 1; or nothing.
/// A barrier's own choice gives every row the same margin, which predicts badly.
Vector widest_margin(const Problem& problem, const Judge& judge, const Method& inner);

}  // namespace wasserfit
