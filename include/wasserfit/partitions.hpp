// Fits to data that is cut into partitions, which may lie on other machines. The library only
// computes: the caller carries its messages. Everything here throws InvalidInput.
#pragma once

#include "wasserfit/fit.hpp"

namespace wasserfit {

/// Its meaning is private to one version of the library.
using Message = std::vector<double>;

/// What is known of the whole data set before a fit.
struct Layout {
  Index features = 0;
  /// For a classifier: the numbers that the targets take, ascending, and any names for them.
  std::vector<double> classes = {};
  std::vector<Label> class_names = {};
  /// Instead: the number of labels of a multi-label data set.
  Index labels = 0;
};

/// One pass over a partition, whose first row has that number in the whole. The same arguments give
/// the same answer, so a lost one may be computed again.
Message answer(std::span<const double> question, const Dataset& partition, Index first_row,
               const Layout& layout, const Options& options);

/// Has each partition answer the question. The order must be the same each time.
using AskAll = std::function<std::vector<Message>(const Message& question)>;

/// `fit` for a robust model that is linear, or has random Fourier features. The answers hold sums
/// over the rows, and a sample of some ten thousand rows.
Fit fit_partitions(const AskAll& ask, const Layout& layout, const Options& options);

/// Weighted numbers.
struct Tally {
  std::vector<double> values;
  std::vector<double> weights;
};

/// Replaces numbers that agree in their first three digits by the outermost two, with the same
/// weight and mean. From standings so condensed, an audit's bounds can only widen, and barely do.
Tally condense(std::span<const double> values, std::span<const double> weights);

}  // namespace wasserfit
