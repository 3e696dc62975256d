#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include "wasserfit/data.hpp"
#include "wasserfit/kernels.hpp"
#include "wasserfit/losses.hpp"
#include "wasserfit/network.hpp"
#include "wasserfit/support.hpp"

namespace wasserfit {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// What a regressor's adversary pays to move a row's features by dx and its target by dy.
enum class Metric {
  separable,  ///< ||dx|| + label_cost |dy|
  joint,      ///< ||(dx, label_cost dy)||
};

std::string_view name_of(Metric metric);
Metric metric_from_name(std::string_view name);

enum class RadiusRule {
  automatic,  ///< a fraction of the sampling noise
  profile,    ///< `radius::profile`, at a confidence of 0.95
};

std::string_view name_of(RadiusRule rule);
RadiusRule radius_rule_from_name(std::string_view name);

/// Where a kernel model's radius is measured.
enum class RadiusSpace {
  feature,  ///< in the kernel's feature space
  input,    ///< among the features that the kernel sees; the worst-case loss is then a bound
};

std::string_view name_of(RadiusSpace space);
RadiusSpace radius_space_from_name(std::string_view name);

enum class PenaltyKind {
  l2,  ///< ||w||^2, or a kernel function's squared norm
  l1,  ///< ||w||_1
};

std::string_view name_of(PenaltyKind penalty);
PenaltyKind penalty_from_name(std::string_view name);

/// A classical model minimises the weighted sum of the losses plus alpha times a penalty.
struct Regularization {
  double alpha = 1;
  PenaltyKind penalty = PenaltyKind::l2;
  /// Empty, or a matrix G of any rank, row after row. The l2 penalty is then ||G w||^2.
  std::vector<double> tikhonov = {};
};

/// Multiplies each row's weight by its class's. With several labels the classes are each label's
/// absence and presence.
struct ClassWeight {
  bool balanced = false;            ///< give every class the same total weight
  std::vector<double> values = {};  ///< or one factor a class, in ascending order of the classes
};

struct Progress {
  Index output = 0;  ///< which class or label is being fitted
  int iteration = 0;
  double gap =
      infinity;  ///< the solver's estimate of the relative duality gap, or a network's objective
  double seconds = 0;
};

struct Options {
  Loss loss = Logistic{};
  /// Needed only where the loss does not tell, as with PiecewiseAffine.
  std::optional<Task> task = std::nullopt;
  /// The mean transport cost that the adversary may spend. Empty: the rule's.
  std::optional<double> radius = std::nullopt;
  RadiusRule radius_rule = RadiusRule::automatic;
  /// 1, 2 or infinity: prices moves of the features. Infinity gives sparse models.
  double norm = 2;
  /// The cost of flipping a label, or of moving a target by one unit.
  double label_cost = infinity;
  Metric metric = Metric::separable;
  /// Empty, or a cost for each feature: infinity fixes it in place, and 0 keeps it out of the
  /// model.
  std::vector<double> feature_costs = {};
  /// Instead of `feature_costs`: an invertible matrix C, row after row. A move costs ||C dx||.
  std::vector<double> feature_cost_matrix = {};
  /// Price moves in standard deviations. The coefficients stay in the data's units.
  bool standardize = false;
  /// The positions of features that stand for categories, which `standardize` leaves as they are.
  std::vector<Index> indicators = {};
  /// Sets that the data cannot leave, to intersect. They need a linear model and a piecewise-affine
  /// loss.
  std::vector<support::Set> support = {};
  /// Empty for a linear model. It sees the features after `standardize` and their costs.
  std::optional<Kernel> kernel = std::nullopt;
  RadiusSpace radius_space = RadiusSpace::feature;
  /// A classical model instead of a robust one; the fields for the adversary keep their defaults.
  std::optional<Regularization> regularization = std::nullopt;
  /// A network instead; likewise. `max_iter` then counts epochs, and `tol` is for its stopping
  /// rule.
  std::optional<Network> network = std::nullopt;

  bool fit_intercept = true;
  ClassWeight class_weight = {};

  /// The relative duality gap at which the fit stops.
  double tol = 1e-6;
  /// The most solver steps for each class or label.
  int max_iter = 1000;
  /// 0 leaves the number to OpenMP. The model does not depend on it.
  int threads = 0;
  /// Called after solver steps, on the thread that called `fit`.
  std::function<void(const Progress&)> progress = {};
  /// Asked about twenty times a second, on the same thread; true makes `fit` throw Interrupted.
  std::function<bool()> interrupt = {};
};

}  // namespace wasserfit
