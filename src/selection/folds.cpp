#include "selection/folds.hpp"

#include <algorithm>

#include "fit/validate.hpp"
#include "linalg/matrix.hpp"
#include "linalg/shuffle.hpp"
#include "linalg/vectors.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

void check_fold(const Fold& fold, const Outcomes& outcomes) {
  for (const Indices* rows : {&fold.training, &fold.validation}) {
    if (rows->empty()) throw InvalidInput("a fold has no training rows or no validation rows");
    for (const Index row : *rows) {
      require(row >= 0 && row < outcomes.rows(), "a fold's row", "one of the data's", static_cast<double>(row));
    }
  }
}

}  // namespace

std::vector<Fold> make_folds(const Outcomes& outcomes, const Search& search) {
  for (const Fold& fold : search.folds) check_fold(fold, outcomes);
  if (!search.folds.empty()) return search.folds;

  Indices order = nonzeros(outcomes.weights);
  const Index count = search.fold_count;
  require(count >= 2, "the number of folds", "at least 2", search.fold_count);
  if (std::ssize(order) < count) {
    throw InvalidInput("cross-validation in " + std::to_string(count) + " folds needs as many rows, but n_samples=" + std::to_string(order.size()) + "; take fewer folds, or give a radius");
  }
  Shuffler{search.seed}(order);
  if (!outcomes.classes.empty()) {
    // Classes go by their first rows, so that their names do not decide the folds.
    Indices first_rows(std::max<std::size_t>(2, outcomes.classes.size()), -1);
    Indices ranks(outcomes.rows());
    for (const Index row : order) {
      Index& first = first_rows[static_cast<Index>(outcomes.targets(0, row))];
      ranks[row] = first = first < 0 ? row : first;
    }
    std::ranges::stable_sort(order, {}, [&](Index row) { return ranks[row]; });
  }
  Indices fold_of(outcomes.rows(), -1);
  for (Index k = 0; k < std::ssize(order); ++k) fold_of[order[k]] = k % count;
  std::vector<Fold> folds(count);
  for (Index k = 0; k < count; ++k) {
    for (Index row = 0; row < outcomes.rows(); ++row) {
      if (fold_of[row] >= 0) (fold_of[row] == k ? folds[k].validation : folds[k].training).push_back(row);
    }
  }
  return folds;
}

std::vector<Fold> make_folds(const Dataset& data, const Options& options, const Search& search) {
  const MatrixPtr matrix = view_of(data.features);
  const Task task = validate(options, matrix->columns());
  return make_folds(outcomes_to_fit(data, matrix->rows(), task, options.class_weight), search);
}

}  // namespace wasserfit
