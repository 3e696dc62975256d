#include <algorithm>
#include <atomic>
#include <cmath>

#include "fit/final_fit.hpp"
#include "fit/validate.hpp"
#include "linalg/memory.hpp"
#include "selection/folds.hpp"
#include "selection/grid.hpp"
#include "selection/path.hpp"
#include "selection/validation.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

// Each fold at work holds a copy of its rows.
constexpr double kMostCopiedValues = 1 << 28;

void summarise(Trial& trial) {
  const Eigen::ArrayXd scores = as_vector(trial.scores);
  const auto defined = static_cast<double>(scores.isFinite().count());
  trial.mean = scores.isFinite().select(scores, 0).sum() / defined;
  trial.deviation =
      std::sqrt(scores.isFinite().select((scores - trial.mean).square(), 0).sum() / defined);
}

// Means that differ by rounding alone are equal.
Index best_trial(const Selection& selection) {
  const double sign = !selection.scoring || larger_is_better(*selection.scoring) ? 1 : -1;
  Index best = -1;
  for (Index k = 0; k < std::ssize(selection.trials); ++k) {
    const double mean = selection.trials[k].mean;
    if (std::isnan(mean)) continue;
    if (best < 0 || sign * (mean - selection.trials[best].mean) > 1e-12 * std::abs(mean)) best = k;
  }
  if (best >= 0) return best;
  throw InvalidInput(
      "the score is undefined on every fold, as when its validation rows are of one class; take "
      "other rows or another scoring");
}

class GridSearch {
 public:
  GridSearch(const Dataset& data, const Options& options, const Search& search)
      : options_(options),
        search_(search),
        matrix_(view_of(data.features)),
        task_(validate(options, matrix_->columns())),
        scoring_(choose_scoring(search.scoring, options, task_)),
        outcomes_(outcomes_to_fit(data, matrix_->rows(), task_, options.class_weight)),
        folds_(search.holdout ? std::vector<Fold>(1) : make_folds(outcomes_, search)),
        whole_(Sample(matrix_, outcomes_, options.class_weight), options),
        grid_(make_grid(whole_, search)),
        side_by_side_(static_cast<Index>(std::clamp<double>(
            kMostCopiedValues / (stored_values(data.features) + 1), 1, team_size()))) {
    for (const auto [radius, label_cost] : grid_.balls) {
      trials_.push_back({radius, label_cost, std::vector(folds_.size(), std::nan(""))});
    }
  }

  Selection run() {
    // A fold that is left over has all the threads to itself.
    const Index count = std::ssize(folds_);
    const Index shared = side_by_side_ == 1 ? 0 : count - (count % side_by_side_ == 1 ? 1 : 0);
    std::atomic<Index> next = 0;
    parallel_for(std::min(shared, side_by_side_), [&](Index /*worker*/) {
      try {
        for (Index fold = next++; fold < shared && !failed_; fold = next++) run_fold(fold);
      } catch (...) {
        failed_ = true;
        throw;
      }
    });
    for (Index fold = shared; fold < count; ++fold) run_fold(fold);
    report();

    Selection selection{search_.scorer ? std::nullopt : std::optional(scoring_), grid_.radii,
                        grid_.label_costs, std::move(trials_)};
    for (Trial& trial : selection.trials) summarise(trial);
    selection.best = best_trial(selection);
    selection.missed = missed_;
    return selection;
  }

  [[nodiscard]] const Formulation& whole() const { return whole_; }

 private:
  void run_fold(Index fold) {
    if (search_.holdout) {
      const MatrixPtr rows = view_of(search_.holdout->features);
      return walk(
          fold, whole_,
          {rows, outcomes_to_score(*search_.holdout, rows->rows(), outcomes_), scoring_, options_});
    }
    const Indices training = training_rows(folds_[fold], outcomes_.rows());
    const Indices& validation = folds_[fold].validation;
    if (outcomes_.weights(picking(training)).isZero(0) ||
        outcomes_.weights(picking(validation)).isZero(0))
      return;
    const auto features = search_.relearn_features ? search_.relearn_features(training) : nullptr;
    const MatrixPtr matrix = features ? view_of(*features) : matrix_;
    if (matrix->rows() != matrix_->rows() || matrix->columns() != matrix_->columns()) {
      throw InvalidInput("relearn_features must keep the number of rows and features");
    }
    walk(fold,
         {Sample(matrix->select_rows(training, {}), outcomes_.select_rows(training),
                 options_.class_weight),
          options_},
         {matrix->select_rows(validation, {}), outcomes_.select_rows(validation), scoring_,
          options_});
  }

  void walk(Index fold, const Formulation& training, const Validation& validation) {
    const Index outputs = outcomes_.outputs();
    const Index features = matrix_->columns();
    std::vector<Path> paths;
    paths.reserve(outputs);
    for (Index k = 0; k < outputs; ++k) paths.emplace_back(training, options_, k);
    FoldModel model{.fold = fold,
                    .coefficients = std::vector<double>(outputs * features),
                    .intercepts = std::vector<double>(outputs)};
    for (Trial& trial : trials_) {
      if (failed_) return;
      model.radius = trial.radius;
      model.label_cost = trial.label_cost;
      parallel_for(outputs, [&](Index k) {
        const Solution& solution = paths[k].advance({trial.radius, trial.label_cost});
        missed_ += solution.certificate.converged() ? 0 : 1;
        model.intercepts[k] = training.to_data_units(
            solution.coefficients, std::span(model.coefficients).subspan(k * features, features));
      });
      trial.scores[fold] = search_.scorer ? search_.scorer(model) : validation.score(model);
      ++done_;
      report();
    }
  }

  void report() const {
    checkpoint();
    if (search_.progress && on_calling_thread())
      search_.progress(done_, std::ssize(folds_) * std::ssize(trials_));
  }

  const Options& options_;
  const Search& search_;
  MatrixPtr matrix_;
  Task task_;
  Scoring scoring_;
  Outcomes outcomes_;
  std::vector<Fold> folds_;
  Formulation whole_;
  Grid grid_;
  Index side_by_side_;
  std::vector<Trial> trials_;
  std::atomic<Index> done_ = 0;
  std::atomic<Index> missed_ = 0;
  std::atomic<bool> failed_ = false;
};

}  // namespace

TunedFit cross_validate(const Dataset& data, const Options& options, const Search& search) {
  const Clock::time_point began = Clock::now();
  constexpr double kWorkPerValue = 2000;
  keep_freed_memory();
  Options chosen = options;
  chosen.radius.reset();
  chosen.label_cost = infinity;
  TunedFit result;
  with_threads(options.threads, kWorkPerValue * stored_values(data.features), options.interrupt,
               [&] {
                 GridSearch grid_search(data, chosen, search);
                 result.selection = grid_search.run();
                 const Trial& best = result.selection.trials[result.selection.best];
                 chosen.radius = best.radius;
                 chosen.label_cost = best.label_cost;
                 result.fit = final_fit(grid_search.whole(), chosen, {}, began);
               });
  if (const Index missed = result.selection.missed; missed > 0) {
    result.fit.summary.warnings.push_back(
        {Status::stalled,
         std::to_string(missed) +
             " of the fits on the folds missed tol; their best models were scored"});
  }
  return result;
}

}  // namespace wasserfit
