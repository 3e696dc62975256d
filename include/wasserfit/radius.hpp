// Radii that come with a statistical guarantee, for independent rows. All throw InvalidInput.
#pragma once

#include "wasserfit/options.hpp"

namespace wasserfit::radius {

/// The paper proves that its constants exist but gives no values, so they have no defaults.
struct Concentration {
  double rows = 0;
  double features = 0;  ///< at least 2
  double a = 0;         ///< the exponent of Assumption 34, above 1
  double c1 = 0;
  double c2 = 0;
  double confidence = 0.95;
};

/// Theorem 36: with that confidence the ball holds the true distribution.
double concentration(const Concentration& given);

struct DimensionFree {
  double rows = 0;
  double features = 0;
  double light_tail = 0;  ///< A of Assumption 34
  /// Of the models considered: a lower bound on their size, and an upper bound on it and on their
  /// diameter in the maximum norm.
  double smallest_size = 0;
  double largest_size = 0;
  double c3 = 0;
  double c4 = 0;
  /// Remark 50's B, in place of c3 and c4: the widest range of the scaled loss and of a row's norm.
  std::optional<double> range = std::nullopt;
  double coordinate_size = 1;  ///< M: 1 over the smallest feature cost
  double confidence = 0.95;
};

/// Theorem 39: with that confidence the worst case bounds the true loss of each of those models,
/// which have no intercept.
double dimension_free(const DimensionFree& given);

/// From the profile function, for the logistic or squared loss of a linear model with exact
/// targets: on many rows, the ball then holds a distribution for which the true coefficients are
/// optimal.
double profile(const Features& features, const Options& options, double confidence = 0.95,
               std::span<const double> sample_weight = {});

}  // namespace wasserfit::radius
