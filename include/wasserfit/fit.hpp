#pragma once

#include "wasserfit/data.hpp"
#include "wasserfit/model.hpp"
#include "wasserfit/options.hpp"
#include "wasserfit/summary.hpp"

namespace wasserfit {

struct Fit {
  Model model;
  Summary summary;
};

/// An earlier model's coefficients and intercepts, for the same features and classes. A fit that
/// starts there reaches the same certified optimum, often sooner. A kernel model does not use them.
struct WarmStart {
  std::span<const double> coefficients = {};
  std::span<const double> intercepts = {};
};

/// Finds the model with the smallest worst-case expected loss over all distributions
/// within `options.radius` of the data, or the classical one. Several classes are fitted one
/// against the rest.
///
/// Throws InvalidInput or Interrupted. A fit that misses `options.tol` returns its best model,
/// and says so in the summary.
Fit fit(const Dataset& data, const Options& options = {}, const WarmStart& start = {});

}  // namespace wasserfit
