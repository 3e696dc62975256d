#pragma once

#include "fit/outcomes.hpp"
#include "wasserfit/selection.hpp"

namespace wasserfit {

/// The search's own folds, checked, or else the rows of positive weight dealt into its number of
/// folds, each class evenly. Throws InvalidInput.
std::vector<Fold> make_folds(const Outcomes& outcomes, const Search& search);

Indices training_rows(const Fold& fold, Index rows);

}  // namespace wasserfit
