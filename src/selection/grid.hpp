#pragma once

#include "fit/formulation.hpp"
#include "wasserfit/selection.hpp"

namespace wasserfit {

struct Grid {
  /// Both descend strictly. A classical model has its alphas in the radii's place.
  std::vector<double> radii;
  std::vector<double> label_costs;
  /// The pairs to try: for each radius, the first so many label costs.
  std::vector<Ball> balls = {};
};

/// The search's own values, checked, or else ones that are scaled to the data. Throws InvalidInput.
Grid make_grid(const Formulation& formulation, const Search& search);

}  // namespace wasserfit
