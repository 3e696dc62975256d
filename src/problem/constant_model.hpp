#pragma once

#include "problem/problem.hpp"

namespace wasserfit {

/// The coefficients of the best model that uses no feature: zeros, and the intercept if any.
Vector best_constant_model(const Problem& problem);

/// The scores of such a model, without a pass over the features.
Vector constant_scores(const Problem& problem, const Vector& coefficients);

/// The risk's gradient at that model, with exact targets. The model is optimal for any budget above
/// its transport, unless features are free; with kinks it may be so for smaller ones too.
Vector constant_model_gradient(const Problem& problem);

}  // namespace wasserfit
