#include <algorithm>
#include <cmath>

#include "fit/final_fit.hpp"
#include "fit/validate.hpp"
#include "linalg/memory.hpp"
#include "selection/folds.hpp"
#include "selection/grid_search.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

void summarise(Trial& trial) {
  const Eigen::ArrayXd scores = as_vector(trial.scores);
  const auto defined = static_cast<double>(scores.isFinite().count());
  trial.mean = scores.isFinite().select(scores, 0).sum() / defined;
  trial.deviation =
      std::sqrt(scores.isFinite().select((scores - trial.mean).square(), 0).sum() / defined);
}

// Means that differ by rounding alone are equal. Negative if none is defined.
Index best_trial(const Selection& selection) {
  const double sign = !selection.scoring || larger_is_better(*selection.scoring) ? 1 : -1;
  Index best = -1;
  for (Index k = 0; k < std::ssize(selection.trials); ++k) {
    const double mean = selection.trials[k].mean;
    if (std::isnan(mean)) continue;
    if (best < 0 || sign * (mean - selection.trials[best].mean) > 1e-12 * std::abs(mean)) best = k;
  }
  return best;
}

Options with_kernel(Options options, const Search& search, Index position) {
  options.radius.reset();
  options.radius_rule = RadiusRule::automatic;
  options.label_cost = infinity;
  if (!search.kernels.empty()) options.kernel = search.kernels[position];
  return options;
}

SearchData prepare(const Dataset& data, const Options& options, const Search& search) {
  if (options.network)
    throw InvalidInput("a network is not cross-validated here; fit one for each alpha");
  const MatrixPtr matrix = view_of(data.features);
  const Task task = validate(with_kernel(options, search, 0), *matrix);
  for (Index k = 1; k < std::ssize(search.kernels); ++k) {
    validate(with_kernel(options, search, k), *matrix);
    for (const auto& kernel : {search.kernels[0], search.kernels[k]}) {
      if (kernel && kernel->is_precomputed())
        throw InvalidInput("a precomputed kernel cannot be one of several kernels");
    }
  }
  const Scoring scoring = choose_scoring(search.scoring, options, task);
  Outcomes outcomes = outcomes_to_fit(data, matrix->rows(), task, options.class_weight);
  std::vector<Fold> folds = search.holdout ? std::vector<Fold>(1) : make_folds(outcomes, search);
  return {matrix, stored_values(data.features), scoring, std::move(outcomes), std::move(folds)};
}

TunedFit search_and_fit(const Dataset& dataset, const Options& options, const Search& search,
                        Clock::time_point began) {
  const SearchData data = prepare(dataset, options, search);
  Selection selection{search.scorer ? std::nullopt : std::optional(data.scoring), {}, {}, {}};
  std::optional<GridSearch> last;  // one at a time, for the memory of their kernel matrices
  const Index kernels = std::max<Index>(1, std::ssize(search.kernels));
  for (Index k = 0; k < kernels; ++k) {
    last.emplace(data, with_kernel(options, search, k), search, k);
    for (Trial& trial : last->run()) summarise(selection.trials.emplace_back(std::move(trial)));
    selection.missed += last->missed();
  }
  selection.best = best_trial(selection);
  if (selection.best < 0) {
    throw InvalidInput(
        "the score is undefined on every fold, as when its validation rows are of one class; take "
        "other rows or another scoring");
  }

  const Trial& best = selection.trials[selection.best];
  Options chosen = with_kernel(options, search, best.kernel);
  if (best.kernel != kernels - 1) last.emplace(data, chosen, search, best.kernel);
  const Grid& grid = last.value().grid();
  if (chosen.regularization) {
    chosen.regularization->alpha = best.alpha;
    selection.alphas = grid.radii;
  } else {
    chosen.radius = best.radius;
    chosen.label_cost = best.label_cost;
    selection.radii = grid.radii;
    selection.label_costs = grid.label_costs;
  }
  return {final_fit(last.value().whole(), chosen, {}, began), std::move(selection)};
}

}  // namespace

TunedFit cross_validate(const Dataset& data, const Options& options, const Search& search) {
  const Clock::time_point began = Clock::now();
  constexpr double kFitsOfWork = 250;
  keep_freed_memory();
  TunedFit result;
  with_threads(options.threads,
               kFitsOfWork * work_of(data, options.kernel || !search.kernels.empty()),
               options.interrupt, [&] { result = search_and_fit(data, options, search, began); });
  if (const Index missed = result.selection.missed; missed > 0) {
    result.fit.summary.warnings.push_back(
        {Status::stalled,
         std::to_string(missed) +
             " of the fits on the folds missed tol; their best models were scored"});
  }
  return result;
}

}  // namespace wasserfit
