// Choosing the radius and the label cost, or alpha, and the kernel by cross-validation.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "wasserfit/fit.hpp"

namespace wasserfit {

/// The first three are better when larger, and the others when smaller.
enum class Scoring { accuracy, auc, average_precision, log_loss, mae, rmse, pinball };

std::string_view name_of(Scoring scoring);
Scoring scoring_from_name(std::string_view name);
bool larger_is_better(Scoring scoring);

/// Row numbers, counted from 0.
struct Fold {
  std::vector<Index> training;  ///< empty for all the rows that are not for validation
  std::vector<Index> validation;
};

/// One setting's model on one fold, laid out as in `Model`.
struct FoldModel {
  Index fold = 0;
  double radius = 0;
  double label_cost = infinity;
  std::vector<double> coefficients = {};
  std::vector<double> intercepts = {};
  double alpha = 0;
  Index kernel = 0;  ///< its position in `Search::kernels`
  std::optional<Basis> basis = std::nullopt;
};

struct Search {
  /// Empty: `radius_count` radii, down from about the one at which the model becomes constant.
  std::vector<double> radii = {};
  /// Empty: 20 for up to 1,000 rows, else 10.
  std::optional<int> radius_count = std::nullopt;
  /// Empty: infinity, and for a classifier a finite cost that is scaled to the data.
  std::vector<double> label_costs = {};
  /// In their place for a classical model. Empty: `radius_count` of them, or 20, scaled to the
  /// data.
  std::vector<double> alphas = {};
  /// Each has a grid of its own, and none stands for a linear model. Empty: that of the options.
  std::vector<std::optional<Kernel>> kernels = {};

  /// The rows are shuffled by `seed` and dealt into this many folds, each class evenly.
  int fold_count = 5;
  /// How often. Empty: 4 times for up to 300 rows, twice for up to 1,000, else once.
  std::optional<int> repeats = std::nullopt;
  std::uint64_t seed = 0;
  /// Instead: these folds.
  std::vector<Fold> folds = {};
  /// Instead: fit on all the data, and score on these rows.
  std::optional<Dataset> holdout = std::nullopt;
  /// For features that are themselves learnt, such as filled-in values: those of all rows, as
  /// learnt from the given ones. May be called on any thread.
  std::function<std::shared_ptr<const Features>(std::span<const Index>)> relearn_features = {};

  /// Empty: the log loss, RMSE or pinball loss where that is the model's, else accuracy or MAE.
  std::optional<Scoring> scoring = std::nullopt;
  /// Instead: a score of the caller's, better when larger. May be called on any thread.
  std::function<double(const FoldModel&)> scorer = {};

  /// Told the number of fold models done and their total, on the calling thread.
  std::function<void(Index, Index)> progress = {};
};

struct Trial {
  double radius = 0;
  double label_cost = infinity;
  /// One a fold; NaN where it is undefined, as is the AUC of one class.
  std::vector<double> scores = {};
  /// Of the scores that are defined.
  double mean = 0;
  double deviation = 0;
  double alpha = 0;  ///< of a classical model
  Index kernel = 0;  ///< its position in `Search::kernels`
};

struct Selection {
  std::optional<Scoring> scoring;  ///< empty for the caller's scorer
  /// Those tried with the best kernel, descending, as are `alphas`.
  std::vector<double> radii;
  std::vector<double> label_costs;
  /// For each kernel, each radius and then each label cost. The default grid leaves out the pairs
  /// at which a share of the labels above 1 / sqrt(rows) could flip, or a quarter of that with the
  /// logistic loss.
  std::vector<Trial> trials;
  /// The trial with the best mean, and the first of equals.
  Index best = 0;
  /// The functions of the folds that missed `tol`. They were scored all the same.
  Index missed = 0;
  std::vector<double> alphas = {};
};

struct TunedFit {
  Fit fit;
  Selection selection;
};

/// The folds that `cross_validate` would use. Throws InvalidInput.
std::vector<Fold> make_folds(const Dataset& data, const Options& options,
                             const Search& search = {});

/// Scores every setting of the grid, and fits the best to all the data. The radius, the label cost
/// and alpha of `options` are not read. Each fold learns its own scaling and class weights. Above
/// 300 rows, the folds' fits stop at a gap of `tol` times rows / 300, up to 100 `tol`.
///
/// Throws InvalidInput or Interrupted.
TunedFit cross_validate(const Dataset& data, const Options& options = {},
                        const Search& search = {});

}  // namespace wasserfit
