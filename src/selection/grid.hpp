#pragma once

#include "fit/formulation.hpp"
#include "wasserfit/selection.hpp"

namespace wasserfit {

/// Both lists descend strictly.
struct Grid {
  std::vector<double> radii;
  std::vector<double> label_costs;
};

/// The search's own values, checked, or else ones that are scaled to the data. Throws InvalidInput.
Grid make_grid(const Formulation& formulation, const Search& search);

}  // namespace wasserfit
