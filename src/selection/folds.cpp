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
  if (fold.validation.empty()) throw InvalidInput("a fold has no validation rows");
  for (const Indices* rows : {&fold.training, &fold.validation}) {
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

void deal(const Indices& order, Index count, std::vector<Fold>& folds) {
  for (Index k = 0; k < count; ++k) {
    Indices& rows = folds.emplace_back().validation;
    for (Index place = k; place < std::ssize(order); place += count) rows.push_back(order[place]);
    std::ranges::sort(rows);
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
    deal(order, count, folds);
  }
  return folds;
}

Indices training_rows(const Fold& fold, Index rows) {
  if (!fold.training.empty()) return fold.training;
  Vector others = Vector::Ones(rows);
  others(picking(fold.validation)).setZero();
  return nonzeros(others);
}

std::vector<Fold> make_folds(const Dataset& data, const Options& options, const Search& search) {
  const MatrixPtr matrix = view_of(data.features);
  const Task task = validate(options, matrix->columns());
  return make_folds(outcomes_to_fit(data, matrix->rows(), task, options.class_weight), search);
}

}  // namespace wasserfit
