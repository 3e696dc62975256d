#include "fit/validate.hpp"

#include <cmath>
#include <string>

#include "fit/network_fit.hpp"
#include "fit/precomputed.hpp"
#include "fit/risks.hpp"
#include "fit/support_checks.hpp"
#include "kernels/basis.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

void validate_costs(const Options& options, Index features) {
  const Index costs = std::ssize(options.feature_costs);
  const Index entries = std::ssize(options.feature_cost_matrix);
  if (costs > 0 && entries > 0) {
    throw InvalidInput("give feature_costs or feature_cost_matrix, not both");
  }
  if ((costs > 0 && costs != features) || (entries > 0 && entries != features * features)) {
    throw InvalidInput(
        "feature_costs must have one entry, or one row and column, for each of the " +
        std::to_string(features) + " features, but has " + std::to_string(costs + entries) +
        " entries");
  }
  for (const double cost : options.feature_costs) {
    require(cost >= 0, "each of feature_costs", "at least 0", cost);
  }
  for (const double entry : options.feature_cost_matrix) {
    require(std::isfinite(entry), "each entry of a feature_costs matrix", "finite", entry);
  }
}

bool has_costs(const Options& options) {
  return !options.feature_costs.empty() || !options.feature_cost_matrix.empty();
}

void validate_kernel(const Options& options, const Kernel& kernel) {
  validate(kernel);
  require(options.norm == 2, "norm", "2 with a kernel", options.norm);
  for (const double cost : options.feature_costs)
    require(cost < infinity, "each of feature_costs",
            "finite with a kernel, which sees the features times their costs", cost);
  if (kernel.is_precomputed() && (options.standardize || has_costs(options)))
    throw InvalidInput(
        "a precomputed kernel takes neither standardize nor feature_costs; scale the features "
        "before computing it");
}

void validate_regularization(const Options& options, const Regularization& regularization,
                             Index features) {
  const auto& [alpha, penalty, tikhonov] = regularization;
  require(alpha >= 0 && alpha < infinity, "alpha", "finite and not negative", alpha);
  if (options.radius || options.norm != 2 || options.label_cost != infinity || has_costs(options) ||
      options.metric != Metric::separable || options.radius_space != RadiusSpace::feature) {
    throw InvalidInput(
        "a classical model has no adversary: beside alpha and a penalty, give no radius, norm, "
        "label cost, metric or feature costs");
  }
  if (options.kernel && penalty == PenaltyKind::l1)
    throw InvalidInput("with a kernel the penalty is l2, not l1");
  if (options.kernel && !tikhonov.empty())
    throw InvalidInput("a tikhonov matrix is for a model without a kernel");
  if (penalty == PenaltyKind::l1 && !tikhonov.empty())
    throw InvalidInput("a tikhonov matrix is for the l2 penalty");
  if (std::ssize(tikhonov) % features != 0)
    throw InvalidInput("tikhonov must have a column for each of the " + std::to_string(features) +
                       " features");
  for (const double entry : tikhonov)
    require(std::abs(entry) < 1e100, "each entry of tikhonov", "finite", entry);
}

void validate_support(const Options& options, Index features, Task task) {
  constexpr Index kMostFeatures = 5000;
  if (options.kernel || options.regularization || options.network)
    throw InvalidInput(
        std::string("a support set is for a robust linear model, not ") +
        (options.kernel ? "one with a kernel" : "a classical one or a network") +
        "; it works with the hinge, absolute, epsilon_insensitive and pinball losses");
  require(features <= kMostFeatures, "with a support set, the number of features", "at most 5000",
          static_cast<double>(features));
  intersect(options.support, features, task == Task::regression);
}

Task resolve_task(const Options& options) {
  const std::optional<Task> implied = task_of(options.loss);
  if (implied && options.task && implied != options.task) {
    throw InvalidInput("the " + std::string(name_of(options.loss)) + " loss is for " +
                       std::string(name_of(*implied)) + ", not " +
                       std::string(name_of(*options.task)));
  }
  if (implied) return *implied;
  if (options.task) return *options.task;
  throw InvalidInput("a piecewise-affine loss needs the task: classification or regression");
}

}  // namespace

Task validate(const Options& options, const Matrix& matrix) {
  const Task task = validate(options, matrix.columns());
  if (!options.support.empty()) make_confined_loss(options.loss);
  if (options.kernel && options.kernel->is_precomputed()) require_kernel_matrix(matrix);
  return task;
}

Task validate(const Options& options, Index features) {
  const Task task = resolve_task(options);
  if (features == 0) throw InvalidInput("the data has no features");
  make_loss(options.loss);
  const double radius = options.radius.value_or(0);
  require(radius >= 0 && radius < infinity, "radius", "finite and not negative", radius);
  require(options.norm == 1 || options.norm == 2 || options.norm == infinity, "norm", "1, 2 or inf",
          options.norm);
  require(options.label_cost > 0, "label_cost", "positive", options.label_cost);
  require((options.tol > 0 || (options.network && options.tol == 0)) && options.tol < 1, "tol",
          "between 0 and 1", options.tol);
  require(options.max_iter >= 1, "max_iter", "at least 1", options.max_iter);
  require(options.threads >= 0, "threads", "at least 0", options.threads);
  validate_costs(options, features);
  if (options.radius_rule == RadiusRule::profile &&
      (options.kernel || options.regularization || options.label_cost != infinity ||
       !(std::holds_alternative<Logistic>(options.loss) ||
         std::holds_alternative<Squared>(options.loss)))) {
    throw InvalidInput(
        "the profile radius is for the logistic or squared loss of a linear model, with an "
        "infinite label cost");
  }
  if (!options.support.empty()) validate_support(options, features, task);
  if (options.network) {
    validate_network(options, features);
    const bool has_own_norm =
        options.norm != 2 && options.norm != norm_of(options.network->penalty);
    if (options.radius || has_own_norm || options.label_cost != infinity || has_costs(options))
      throw InvalidInput(
          "a network is trained with alpha and a penalty; give the radius, norm, label cost and "
          "feature costs to its audit");
  }
  if (options.kernel) validate_kernel(options, *options.kernel);
  if (options.regularization) validate_regularization(options, *options.regularization, features);
  for (const Index feature : options.indicators) {
    require(feature >= 0 && feature < features, "each of indicators", "a feature's position",
            static_cast<double>(feature));
  }

  const ClassWeight& class_weight = options.class_weight;
  if (task == Task::regression && (class_weight.balanced || !class_weight.values.empty())) {
    throw InvalidInput("class_weight is for classification only");
  }
  if (class_weight.balanced && !class_weight.values.empty()) {
    throw InvalidInput("class_weight is either balanced or a list of values, not both");
  }
  for (const double value : class_weight.values) {
    require(value >= 0 && value < infinity, "class_weight", "finite and not negative", value);
  }
  return task;
}

}  // namespace wasserfit
