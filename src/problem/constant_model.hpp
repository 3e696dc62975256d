#pragma once

#include "problem/problem.hpp"

namespace wasserfit {

/// The coefficients of the best model that uses no feature: zeros, and the intercept if any.
Vector best_constant_model(const Problem& problem);

/// The scores of such a model, without a pass over the features.
Vector constant_scores(const Problem& problem, const Vector& coefficients);

}  // namespace wasserfit
