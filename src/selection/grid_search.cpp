#include "selection/grid_search.hpp"

#include <algorithm>
#include <cmath>

#include "fit/final_fit.hpp"
#include "selection/folds.hpp"
#include "selection/path.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

// Each fold at work holds a copy of its rows, and its part of any kernel matrix.
constexpr double kMostHeldValues = 1 << 28;
constexpr Index kMostBatchedCoefficients = Index{1} << 23;

}  // namespace

GridSearch::GridSearch(const SearchData& data, Options options, const Search& search, Index kernel)
    : data_(data),
      options_(std::move(options)),
      search_(search),
      kernel_(kernel),
      whole_(Sample(data.matrix, data.outcomes, options_.class_weight), options_),
      grid_(make_grid(whole_, search)) {
  const bool classical = options_.regularization.has_value();
  for (const auto [radius, label_cost] : grid_.balls) {
    trials_.push_back({.radius = classical ? 0 : radius,
                       .label_cost = label_cost,
                       .scores = std::vector(data.folds.size(), std::nan("")),
                       .alpha = classical ? radius : 0,
                       .kernel = kernel});
  }
}

std::vector<Trial> GridSearch::run() {
  const double held = data_.stored_values + kernel_values_held(options_, data_.matrix->rows());
  const auto side_by_side =
      static_cast<Index>(std::clamp<double>(kMostHeldValues / (held + 1), 1, team_size()));
  // A fold that is left over has all the threads to itself.
  const Index count = std::ssize(data_.folds);
  const Index shared = side_by_side == 1 ? 0 : count - (count % side_by_side == 1 ? 1 : 0);
  std::atomic<Index> next = 0;
  parallel_for(std::min(shared, side_by_side), [&](Index /*worker*/) {
    try {
      for (Index fold = next++; fold < shared && !failed_; fold = next++) run_fold(fold);
    } catch (...) {
      failed_ = true;
      throw;
    }
  });
  for (Index fold = shared; fold < count; ++fold) run_fold(fold);
  report();
  return std::move(trials_);
}

void GridSearch::run_fold(Index fold) {
  const Outcomes& outcomes = data_.outcomes;
  if (search_.holdout) {
    const MatrixPtr rows = view_of(search_.holdout->features);
    return walk(fold, whole_,
                {rows, outcomes_to_score(*search_.holdout, rows->rows(), outcomes), data_.scoring,
                 options_});
  }
  const Indices training = training_rows(data_.folds[fold], outcomes.rows());
  const Indices& validation = data_.folds[fold].validation;
  if (outcomes.weights(picking(training)).isZero(0) ||
      outcomes.weights(picking(validation)).isZero(0))
    return;
  const auto features = search_.relearn_features ? search_.relearn_features(training) : nullptr;
  const MatrixPtr matrix = features ? view_of(*features) : data_.matrix;
  if (matrix->rows() != data_.matrix->rows() || matrix->columns() != data_.matrix->columns())
    throw InvalidInput("relearn_features must keep the number of rows and features");
  walk(fold,
       {Sample(matrix->select_rows(training, {}), outcomes.select_rows(training),
               options_.class_weight, training),
        options_},
       {matrix->select_rows(validation, {}), outcomes.select_rows(validation), data_.scoring,
        options_});
}

// Kernel models are scored in batches, which share the kernel's values at the validation rows.
void GridSearch::walk(Index fold, const Formulation& training, const Validation& validation) {
  const Index outputs = data_.outcomes.outputs();
  const Index width = training.coordinates().width();
  const Index count = std::ssize(trials_);
  const Index batch =
      options_.kernel && !search_.scorer ? 1 + kMostBatchedCoefficients / (outputs * width) : 1;
  std::vector<Path> paths;
  paths.reserve(outputs);
  for (Index k = 0; k < outputs; ++k) paths.emplace_back(training, k);
  FoldModel models;
  for (Index first = 0; first < count; first += batch) {
    const Range trials{first, std::min(first + batch, count)};
    models.coefficients.resize(trials.size() * outputs * width);
    models.intercepts.resize(trials.size() * outputs);
    for (Index trial = trials.begin; trial < trials.end; ++trial) {
      if (failed_) return;
      for_each_output(training, infinity, [&](Index k) {
        const Solution& solution = paths[k].advance(grid_.balls[trial]);
        missed_ += solution.certificate.converged() ? 0 : 1;
        const Index place = (trial - first) * outputs + k;
        models.intercepts[place] =
            training.to_data_units(paths[k].lift(solution.coefficients),
                                   std::span(models.coefficients).subspan(place * width, width));
      });
      ++done_;
      report();
    }
    score(fold, trials, training, validation, models);
  }
}

void GridSearch::score(Index fold, Range trials, const Formulation& training,
                       const Validation& validation, FoldModel& models) {
  models.basis = training.settle(std::ssize(models.intercepts), models.coefficients);
  if (search_.scorer) {
    Trial& trial = trials_[trials.begin];
    models.fold = fold;
    models.radius = trial.radius;
    models.label_cost = trial.label_cost;
    models.alpha = trial.alpha;
    models.kernel = kernel_;
    trial.scores[fold] = search_.scorer(models);
    return;
  }
  const std::vector<double> scores = validation.score(models);
  for (Index k = 0; k < trials.size(); ++k) trials_[trials.begin + k].scores[fold] = scores[k];
}

// Each kernel's grid counts as being as large as this one.
void GridSearch::report() const {
  checkpoint();
  if (!search_.progress || !on_calling_thread()) return;
  const Index each = std::ssize(data_.folds) * std::ssize(grid_.balls);
  search_.progress(kernel_ * each + done_, std::max<Index>(1, std::ssize(search_.kernels)) * each);
}

}  // namespace wasserfit
