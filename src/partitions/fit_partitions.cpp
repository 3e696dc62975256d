#include <cmath>
#include <deque>
#include <utility>

#include "fit/automatic_radius.hpp"
#include "fit/final_fit.hpp"
#include "fit/linear_coordinates.hpp"
#include "fit/messages.hpp"
#include "fit/risks.hpp"
#include "fit/validate.hpp"
#include "kernels/growth.hpp"
#include "linalg/dense_matrix.hpp"
#include "linalg/symmetric.hpp"
#include "partitions/refinement.hpp"

namespace wasserfit {
namespace {

constexpr Index kMostSquaredFeatures = 5000;

void require_distributable(const Options& options, const Layout& layout) {
  const bool is_exact = options.kernel && options.kernel->approximation != Approximation::fourier;
  const char* const what =
      is_exact                                     ? "an exact kernel or Nystroem features"
      : !options.support.empty()                   ? "a support set"
      : options.network                            ? "a network"
      : options.regularization                     ? "a classical penalty"
      : options.radius_rule == RadiusRule::profile ? "the profile radius"
      : layout.labels > 0 && (options.class_weight.balanced || !options.class_weight.values.empty())
          ? "class_weight beside several labels"
          : nullptr;
  if (what != nullptr)
    throw InvalidInput(std::string("a fit with ") + what +
                       " does not distribute; what does is a robust linear model, also on random "
                       "Fourier features");
}

class PartitionedFit {
 public:
  PartitionedFit(const AskAll& ask, const Layout& layout, const Options& options)
      : ask_(ask), layout_(layout), given_(options), linear_(options), features_(layout.features) {
    given_.task = linear_.task = validate(options, layout.features);
    linear_.class_weight = {};
    count();
    if (options.kernel) lift();
    if (!given_.radius) choose_radius();
  }

  Fit run() {
    Fit fit = make_loss(given_.loss) == nullptr ? least_squares() : refine();
    Model& model = fit.model;
    model.options = given_;
    model.options.progress = nullptr;
    model.options.interrupt = nullptr;
    model.feature_radius = linear_.radius.value();
    model.radius = given_.radius.value_or(
        growth_ ? growth_->lower(model.feature_radius, given_.label_cost) : model.feature_radius);
    model.features = layout_.features;
    model.basis = basis_;
    model.classes = outcomes_.classes;
    model.multi_label = outcomes_.multi_label;
    const Census& inputs = basis_ ? question_.of_inputs : question_.census;
    const Vector deviations =
        given_.standardize ? deviations_of(inputs.of_features(layout_.features), given_) : Vector();
    model.deviations.assign(deviations.begin(), deviations.end());
    fit.summary.warnings = warnings_about(model, fit.summary.certificates);
    return fit;
  }

 private:
  // An empty partition has an empty answer.
  template <class Answer, class Use>
  void ask(Question::Kind kind, const Use& use) {
    question_.kind = kind;
    for (Message& message : ask_(pack(question_))) {
      if (!message.empty()) use(unpack<Answer>(std::exchange(message, {})));
    }
  }

  Vector sum_of(Question::Kind kind) {
    Vector sum;
    ask<Vector>(kind,
                [&](const Vector& part) { sum = sum.size() > 0 ? Vector(sum + part) : part; });
    return sum;
  }

  void take_census() {
    Census census;
    ask<Census>(Question::Kind::census, [&](const Census& part) { census += part; });
    if (census.rows == 0) throw InvalidInput("the data has no rows");
    checked_weights(std::array{census.weight}, 1);
    question_.census = census;
  }

  // A row for each class, or two for each label, have the data's outcomes as far as checks go.
  void count() {
    take_census();
    if (given_.task == Task::regression) return;
    const Census& census = question_.census;
    const Index labels = layout_.labels;
    Eigen::MatrixXd targets = as_vector(layout_.classes).transpose();
    Vector weights = census.class_weights;
    if (labels > 0) {
      targets.resize(labels, 2);
      targets << (weights.array() > 0).cast<double>(),
          (weights.array() >= census.weight).cast<double>();
      weights.setOnes(2);
    }
    outcomes_ =
        outcomes_to_fit({DenseView<double>{}, std::span(targets.data(), targets.size()),
                         std::span(weights.data(), weights.size()), labels, layout_.class_names},
                        targets.cols(), Task::classification, given_.class_weight);
    const ClassWeight& rule = given_.class_weight;
    if (!rule.balanced && rule.values.empty()) return;
    question_.class_factors = as_vector(rule.values);
    if (rule.balanced) question_.class_factors = weights.mean() * weights.cwiseInverse();
    take_census();
  }

  void lift() {
    basis_ = basis_for(question_.of_inputs = question_.census, features_, given_);
    if (given_.radius_space == RadiusSpace::input)
      growth_.emplace(*basis_, Extent{features_, infinity});
    features_ = basis_->size();
    linear_.kernel.reset();
    linear_.standardize = false;
    linear_.indicators.clear();
    linear_.feature_costs.clear();
    linear_.feature_cost_matrix.clear();
    if (given_.radius && growth_) linear_.radius = growth_->lift(*given_.radius, given_.label_cost);
    take_census();
  }

  // Rows that have the means and the covariance of the features and the target.
  Eigen::MatrixXd stand_in_rows() {
    require(features_ <= kMostSquaredFeatures,
            "on partitions, the number of features for the squared loss", "at most 5000",
            static_cast<double>(features_));
    const Census& census = question_.census;
    const Index order = features_ + 1;
    const Eigen::ArrayXd varies = (census.variances.array() > 0).cast<double>();
    Cholesky factor;
    if (!factor.factor(varies.matrix().asDiagonal() *
                       sum_of(Question::Kind::gram).reshaped(order, order) *
                       varies.matrix().asDiagonal()))
      throw InvalidInput("the features have values too large to square; rescale them");
    const Eigen::MatrixXd half = std::sqrt(order) * varies.matrix().asDiagonal() *
                                 Eigen::MatrixXd(factor.lower().triangularView<Eigen::Lower>());
    Eigen::MatrixXd rows(2 * order, order);
    rows << half.transpose(), -half.transpose();
    return rows.rowwise() + census.means.transpose();
  }

  void choose_radius() {
    const Census& census = question_.census;
    if (!linear_.feature_cost_matrix.empty())
      throw InvalidInput("on partitions, a matrix of feature costs needs a number for the radius");
    const Moments moments = census.of_features(features_);
    const LinearCoordinates coordinates(make_matrix(Eigen::MatrixXd(moments.means.transpose())),
                                        Vector::Ones(1), linear_, &moments);
    const Vector spreads =
        basis_ ? Vector::Constant(1, coordinates.spreads().norm()) : coordinates.spreads();
    const double noise = sampling_noise(spreads, norm_from_order(given_.norm), census.size());
    const LossPtr loss = make_loss(given_.loss);
    if (given_.task == Task::classification) {
      const Eigen::ArrayXd shares = census.class_weights.tail(outcomes_.outputs()) / census.weight;
      linear_.radius = classifier_radius(noise, shares.min(1 - shares), given_.label_cost);
    } else if (loss == nullptr) {
      linear_.radius = noise;
    } else {
      Question asked = question_;
      if (!coordinates.has_intercept()) question_.census.means.tail(1).setZero();
      question_.usual_target = sum_of(Question::Kind::targets)[0];
      linear_.radius = noise * usual_slope(*loss, sum_of(Question::Kind::targets)[1]);
      question_ = std::move(asked);
    }
  }

  Fit least_squares() {
    const Eigen::MatrixXd rows = stand_in_rows();
    const Outcomes outcomes{rows.rightCols(1).transpose(), Vector::Ones(rows.rows())};
    return final_fit(
        {Sample(make_matrix(Eigen::MatrixXd(rows.leftCols(features_))), outcomes, {}), linear_},
        linear_, {}, Clock::now());
  }

  // All outputs share the passes.
  Fit refine() {
    question_.flips =
        given_.task == Task::classification && given_.label_cost < infinity && linear_.radius > 0;
    std::deque<Refinement> outputs;
    std::vector<Refinement*> open;
    for (Index k = 0; k < outcomes_.outputs(); ++k)
      open.push_back(&outputs.emplace_back(question_.census, linear_, k, features_));
    while (!open.empty()) {
      question_.probes.clear();
      for (const Refinement* output : open) question_.probes.push_back(output->probe());
      std::vector<Finding> findings(open.size());
      ask<std::vector<Finding>>(Question::Kind::survey, [&](std::vector<Finding> part) {
        for (std::size_t k = 0; k < findings.size(); ++k) findings[k] += std::move(part.at(k));
      });
      with_threads(
          given_.threads, 100 * static_cast<double>(findings[0].rows.values.size()),
          given_.interrupt,
          [&] { parallel_for(std::ssize(open), [&](Index k) { open[k]->advance(findings[k]); }); });
      std::erase_if(open, [](const Refinement* output) { return output->is_done(); });
    }
    Fit fit;
    for (const Refinement& output : outputs) {
      const Probe& best = output.best();
      fit.model.coefficients.insert(fit.model.coefficients.end(), best.coefficients.begin(),
                                    best.coefficients.end());
      fit.model.intercepts.push_back(best.intercept);
      fit.summary.certificates.push_back(output.certificate());
    }
    return fit;
  }

  const AskAll& ask_;
  const Layout& layout_;
  Options given_;
  Options linear_;  ///< of the linear model on the features that the passes see
  Index features_;
  Question question_;
  Outcomes outcomes_;
  std::optional<Basis> basis_;
  std::optional<Growth> growth_;
};

}  // namespace

Fit fit_partitions(const AskAll& ask, const Layout& layout, const Options& options) {
  const Clock::time_point began = Clock::now();
  require_distributable(options, layout);
  Fit fit = PartitionedFit(ask, layout, options).run();
  fit.summary.seconds = std::chrono::duration<double>(Clock::now() - began).count();
  return fit;
}

}  // namespace wasserfit
