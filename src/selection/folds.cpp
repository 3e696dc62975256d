#include "selection/folds.hpp"

#include <algorithm>

#include "fit/validate.hpp"
#include "linalg/matrix.hpp"
#include "linalg/shuffle.hpp"
#include "linalg/vectors.hpp"
#include "selection/effort.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

constexpr int kMostRepeats = 1000;
constexpr Index kMostFolds = 10000;

void check_fold(const Fold& fold, const Outcomes& outcomes) {
  for (const Indices* rows : {&fold.training, &fold.validation}) {
    if (rows->empty()) throw InvalidInput("a fold has no training rows or no validation rows");
    for (const Index row : *rows) {
      require(row >= 0 && row < outcomes.rows(), "a fold's row", "one of the data's",
              static_cast<double>(row));
    }
  }
}

// Classes go by their first rows, so that their names do not decide the folds.
void gather_classes(const Outcomes& outcomes, Indices& order) {
  std::vector<Indices> groups;
  Indices group_of(std::max<std::size_t>(2, outcomes.classes.size()), -1);
  for (const Index row : order) {
    Index& group = group_of[static_cast<Index>(outcomes.targets(0, row))];
    if (group < 0) {
      group = std::ssize(groups);
      groups.emplace_back();
    }
    groups[group].push_back(row);
  }
  order.clear();
  for (const Indices& group : groups) order.insert(order.end(), group.begin(), group.end());
}

void deal(const Indices& order, Index rows, Index count, std::vector<Fold>& folds) {
  Indices fold_of(rows, -1);
  for (Index k = 0; k < std::ssize(order); ++k) fold_of[order[k]] = k % count;
  for (Index k = 0; k < count; ++k) {
    Fold& fold = folds.emplace_back();
    for (Index row = 0; row < rows; ++row) {
      if (fold_of[row] >= 0) (fold_of[row] == k ? fold.validation : fold.training).push_back(row);
    }
  }
}

}  // namespace

std::vector<Fold> make_folds(const Outcomes& outcomes, const Search& search) {
  for (const Fold& fold : search.folds) check_fold(fold, outcomes);
  if (!search.folds.empty()) return search.folds;

  Indices order = nonzeros(outcomes.weights);
  const Index count = search.fold_count;
  require(count >= 2 && count <= kMostFolds, "the number of folds", "from 2 to 10000",
          search.fold_count);
  if (std::ssize(order) < count) {
    throw InvalidInput("cross-validation in " + std::to_string(count) +
                       " folds needs as many rows, but n_samples=" + std::to_string(order.size()) +
                       "; take fewer folds, or give a radius");
  }
  const int repeats = search.repeats.value_or(default_repeats(static_cast<double>(order.size())));
  require(repeats >= 1 && repeats <= kMostRepeats, "the number of repeats", "from 1 to 1000",
          repeats);
  Shuffler shuffle(search.seed);
  std::vector<Fold> folds;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    shuffle(order);
    if (!outcomes.classes.empty()) gather_classes(outcomes, order);
    deal(order, outcomes.rows(), count, folds);
  }
  return folds;
}

std::vector<Fold> make_folds(const Dataset& data, const Options& options, const Search& search) {
  const MatrixPtr matrix = view_of(data.features);
  const Task task = validate(options, matrix->columns());
  return make_folds(outcomes_to_fit(data, matrix->rows(), task, options.class_weight), search);
}

}  // namespace wasserfit
