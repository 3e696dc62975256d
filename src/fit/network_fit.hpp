#pragma once

#include "fit/sample.hpp"
#include "networks/output_loss.hpp"
#include "wasserfit/fit.hpp"

namespace wasserfit {

/// Throws InvalidInput.
void validate_network(const Options& options, Index features);

/// `has_rivals` is for more than two classes, of which a row has one.
OutputLoss output_loss_for(const Options& options, Index outputs, bool has_rivals);

/// Trains on inputs and targets of a usual size of 1, and states the result in the data's units.
/// The options are valid, and have a task.
Fit fit_network(const Sample& sample, const Options& options);

}  // namespace wasserfit
