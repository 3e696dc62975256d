#include "audit/subject.hpp"

#include <cmath>

#include "fit/validate.hpp"
#include "kernels/basis.hpp"
#include "linalg/memory.hpp"
#include "linalg/vectors.hpp"
#include "model/scores.hpp"
#include "networks/forward.hpp"
#include "wasserfit/errors.hpp"
#include "wasserfit/operators.hpp"

namespace wasserfit {
namespace {

Options adversary_for(const Model& model, Options options) {
  if (model.outputs() == 0 || !model.options.task)
    throw InvalidInput("the model has not been fitted");
  if (!options.support.empty() && (model.basis || !model.hidden.empty()))
    throw InvalidInput(
        "a support set is for audits of a linear model, without a kernel or hidden layers");
  options = checked_adversary(std::move(options), *model.options.task, model.features);
  if (!model.basis) return options;
  require(options.norm == 2, "norm", "2 for a kernel model", options.norm);
  if (options.feature_costs != model.options.feature_costs ||
      options.feature_cost_matrix != model.options.feature_cost_matrix)
    throw InvalidInput(
        "a kernel model's feature costs are part of its kernel, so an audit cannot change them");
  return options;
}

}  // namespace

Options checked_adversary(Options options, Task task, Index features) {
  options.task = task;
  options.radius_rule = RadiusRule::automatic;
  options.kernel.reset();
  options.regularization.reset();
  if (options.network && options.tol == 0) options.tol = Options{}.tol;
  options.network.reset();
  options.class_weight = {};
  const double label_cost = options.label_cost;
  if (task == Task::classification && label_cost == 0) options.label_cost = 1;
  validate(options, features);
  options.label_cost = label_cost;
  return options;
}

Subject::Subject(const Model& model, const Dataset& data, Options options,
                 std::optional<Index> output)
    : model_(model),
      data_(data),
      options_(adversary_for(model, std::move(options))),
      geometry_(options_, model.deviations, model.features),
      matrix_(view_of(data.features)),
      output_(model.outputs() == 1 ? output.value_or(0) : output) {
  require(!output_ || (*output_ >= 0 && *output_ < model.outputs()), "the output",
          "one of the model's", static_cast<double>(output_.value_or(0)));
  if (!model.options.network) require_one_label();
  const Index rows = matrix_->rows();
  if (rows == 0) throw InvalidInput("the data has no rows");
  targets_ = targets_of(data, rows);
  weights_ = checked_weights(data.sample_weight, rows);
  weights_ *= 1 / weights_.sum();
  if (output_ && has_rivals()) positive_ = static_cast<double>(*output_);
  if (has_rivals() || model.options.network) scores_ = scores_of(model, matrix_);
  if (output_) {
    std::vector<double> scores;
    if (scores_.empty())
      scores = scores_of(model.basis, model.coefficients_of(*output_),
                         std::span(model.intercepts).subspan(*output_, 1), matrix_);
    for (Index i = 0; i < rows && !scores_.empty(); ++i)
      scores.push_back(scores_[i * model.outputs() + *output_]);
    points_ = large_vector(rows);
    for_rows(rows, 2, [&, signs = classifies()](auto at) {
      at.set(points_, signs ? (at(targets_) == positive_ ? at(scores) : -at(scores))
                            : at(scores) - at(targets_));
    });
  }
  find_sizes();
  if (model.basis && options_.radius_space == RadiusSpace::input) {
    const Basis& basis = *model.basis;
    const Index width = basis.kernel.is_precomputed()
                            ? 0
                            : seen_rows(basis, *matrix_->select_rows({0}, {})).columns;
    growth_.emplace(basis, Extent{width, infinity});
  }
}

Vector Subject::targets_of(const Dataset& data, Index rows) const {
  const Index labels = model_.multi_label ? model_.outputs() : 1;
  if (std::ssize(data.targets) != rows * labels)
    throw InvalidInput("expected " + std::to_string(rows * labels) + " targets for " +
                       std::to_string(rows) + " rows, but got " +
                       std::to_string(data.targets.size()));
  const auto classes = static_cast<double>(model_.multi_label ? 2 : model_.classes.size());
  const Index first = model_.multi_label ? output_.value_or(0) : 0;
  Vector targets = large_vector(rows);
  for (Index i = 0; i < rows; ++i) {
    const double target = data.targets[i * labels + first];
    const bool is_valid = classes > 0
                              ? target >= 0 && target < classes &&
                                    target == static_cast<double>(static_cast<Index>(target))
                              : std::isfinite(target);
    if (!is_valid)
      require(false, "each target",
              classes > 0 ? "the position of one of the model's classes" : "finite", target);
    targets[i] = target;
  }
  return targets;
}

void Subject::require_one_label() const {
  if (model_.multi_label && !output_)
    throw InvalidInput(
        "each of the model's labels has its own adversary; pick a label (on the command line, "
        "--label)");
}

// A network's last layer sees moves of at most the hidden layers' modulus.
void Subject::find_sizes() {
  double modulus = 1;
  if (!model_.hidden.empty()) {
    const Layer& first = model_.hidden[0];
    Eigen::MatrixXd weights =
        as_vector(first.weights).reshaped(first.outputs(), model_.features).transpose();
    for (Index k = 0; k < weights.cols(); ++k)
      weights.col(k) = geometry_.in_plain_units(weights.col(k));
    modulus = hidden_modulus(model_, weights, options_.norm);
  }
  const Index count = has_rivals() ? model_.outputs() : 0;
  const Eigen::MatrixXd products = model_.basis ? function_products(model_) : Eigen::MatrixXd();
  const auto size_of = [&](Index one, std::optional<Index> other) {
    if (model_.basis) {
      const double less = other ? products(*other, *other) - 2 * products(one, *other) : 0;
      return std::sqrt(std::max(0.0, products(one, one) + less));
    }
    Vector coefficients = as_vector(model_.coefficients_of(one));
    if (other) coefficients -= as_vector(model_.coefficients_of(*other));
    return model_.hidden.empty() ? geometry_.size(coefficients)
                                 : modulus * length(coefficients, dual(geometry_.norm()));
  };
  sizes_.setZero(count, count);
  if (output_) feature_size_ = size_of(*output_, std::nullopt);
  if (model_.options.network) {
    for (Index k = 0; k < model_.outputs(); ++k) summed_size_ += size_of(k, std::nullopt);
    if (!model_.hidden.empty())
      summed_size_ =
          std::min(summed_size_,
                   modulus * std::pow(model_.outputs(), 1 - 1 / options_.norm) *
                       lipschitz_of::matrix(model_.coefficients, model_.outputs(), options_.norm));
  }
  for (Index j = 0; j < count; ++j) {
    for (Index k = 0; k < j; ++k) sizes_(j, k) = sizes_(k, j) = size_of(j, k);
  }
}

Index Subject::output() const {
  if (!output_)
    throw InvalidInput(
        "each of the model's classes has a loss of its own, against the rest; pick one as the "
        "label (on the command line, --label)");
  return *output_;
}

double Subject::flipped_target(Index row) const {
  if (targets_[row] != positive_) return positive_;
  if (!has_rivals()) return 0;
  Vector scores = as_vector(scores_).segment(row * model_.outputs(), model_.outputs());
  scores[output()] = -infinity;
  Index likeliest = 0;
  scores.maxCoeff(&likeliest);
  return static_cast<double>(likeliest);
}

const Vector& Subject::points() const {
  static_cast<void>(output());
  return points_;
}

double Subject::size() const {
  const Penalty penalty{.norm = dual(geometry_.norm()),
                        .penalised = {},
                        .free = {},
                        .target_size = classifies() ? 0 : 1 / options_.label_cost,
                        .joint = options_.metric == Metric::joint};
  return penalty.size_from(feature_size());
}

Vector Subject::standings() const {
  require_one_label();
  Vector distances = large_vector(weights_.size());
  if (!has_rivals()) {
    for_rows(distances.size(), 4, [&, size = feature_size()](auto at) {
      at.set(distances, at(points_) != 0 ? at(points_) / size : at.all(0));
    });
    return distances;
  }
  const Index classes = model_.outputs();
  distances.setConstant(infinity);
  for (Index i = 0; i < distances.size(); ++i) {
    const auto own = static_cast<Index>(targets_[i]);
    for (Index k = 0; k < classes; ++k) {
      const double lead = scores_[i * classes + own] - scores_[i * classes + k];
      if (k != own) distances[i] = std::min(distances[i], lead != 0 ? lead / sizes_(k, own) : 0);
    }
  }
  return distances;
}

double Subject::lifted(double radius) const {
  require(radius >= 0 && radius < infinity, "radius", "finite and not negative", radius);
  return growth_ ? growth_->lift(radius, options_.label_cost) : radius;
}

double Subject::lowered(double radius) const {
  if (!growth_ || radius == infinity) return radius;
  return radius > growth_->lift(1e100, options_.label_cost)
             ? infinity
             : growth_->lower(radius, options_.label_cost);
}

}  // namespace wasserfit
