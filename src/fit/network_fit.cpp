#include "fit/network_fit.hpp"

#include <chrono>
#include <cmath>

#include "fit/linear_coordinates.hpp"
#include "fit/risks.hpp"
#include "networks/train.hpp"
#include "problem/require.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

// A power of two, which changes no digit and does not depend on the rounding of the moments.
double round_unit(double size) { return size > 0 ? std::exp2(std::round(std::log2(size))) : 1; }

// One unit for all features keeps the penalty's form.
struct Units {
  Units(const Sample& sample, const Options& options) {
    const Moments moments = checked_moments(*sample.matrix(), sample.weights());
    shifts = options.fit_intercept ? moments.means : Vector::Zero(moments.means.size());
    const Eigen::ArrayXd sizes =
        (moments.variances + (moments.means - shifts).cwiseAbs2()).cwiseSqrt();
    if (options.standardize) deviations = deviations_of(moments, options);
    const Eigen::ArrayXd divisors = options.standardize ? deviations : Vector::Ones(sizes.size());
    scales = (sizes > 0 && divisors > 0).select(1 / divisors, 0);
    const auto used = static_cast<double>(std::max<Index>(1, (scales.array() > 0).count()));
    of_inputs = round_unit((sizes * scales.array()).matrix().norm() / std::sqrt(used));
    scales /= of_inputs;
    if (!sample.classes().empty()) return;
    offset = options.fit_intercept ? sample.weights().dot(sample.targets()) : 0;
    of_outputs = round_unit(
        std::sqrt(sample.weights().dot((sample.targets().array() - offset).square().matrix())));
  }

  Vector deviations;
  Vector shifts;
  Vector scales;
  double of_inputs = 1;
  double offset = 0;
  double of_outputs = 1;
};

Eigen::MatrixXd targets_of(const Sample& sample, double offset) {
  if (sample.classes().empty()) return (sample.targets().array() - offset).matrix().transpose();
  Eigen::MatrixXd signs(sample.outputs(), sample.weights().size());
  for (Index k = 0; k < signs.rows(); ++k) signs.row(k) = sample.signs(k);
  return signs;
}

// By how much each layer's penalty in the data's units exceeds that in training's.
std::vector<double> penalty_factors(const Network& settings, const Units& units) {
  std::vector<double> factors(settings.hidden_layer_sizes.size() + 1, 1);
  factors.front() /= units.of_inputs;
  factors.back() *= units.of_outputs;
  for (double& factor : factors)
    factor = std::pow(factor, settings.penalty == LayerPenalty::tikhonov ? 2 : 1);
  return factors;
}

// The entrywise penalties add up over many weights.
double light_alpha(LayerPenalty penalty) {
  return penalty == LayerPenalty::spectral                                ? 1e-3
         : penalty == LayerPenalty::macs || penalty == LayerPenalty::mars ? 2e-4
                                                                          : 2e-5;
}

// Under a light penalty a regressor learns the noise of a few hundred rows, and under a heavy one
// it misses a clean curve. A trial with rows set aside tells how much is noise.
double factor_for_noise(const TrainingTask& task, Options options) {
  const auto rows = static_cast<double>(task.rows.rows());
  if (options.task != Task::regression || rows < 20 || rows > 10000) return 1;
  Network& trial = options.network.value();
  trial.early_stopping = true;
  trial.validation_fraction = 0.25;
  trial.n_iter_no_change = options.max_iter;
  const double share = train(task, options).unexplained;
  const double noise = std::pow(share, std::holds_alternative<Squared>(options.loss) ? 2 : 4);
  return 1 + std::min(80.0, 300 * noise / (1 + std::pow(rows / 600, 1.5)));
}

void put_in_data_units(std::vector<Sheet<float>>& layers, const Indices& used, const Units& units,
                       Model& model) {
  for (std::size_t m = 0; m < layers.size(); ++m) {
    const Eigen::MatrixXd own = layers[m].transposed().cast<double>();
    Eigen::MatrixXd weights = own.leftCols(own.cols() - 1);
    Vector biases = own.rightCols(1);
    if (m == 0) {
      weights.setZero(own.rows(), model.features)(Eigen::all, picking(used)) =
          own.leftCols(own.cols() - 1) * units.scales(picking(used)).asDiagonal();
      biases -= weights * units.shifts;
    }
    if (m + 1 < layers.size()) {
      model.hidden.push_back(
          {{weights.data(), weights.data() + weights.size()}, {biases.begin(), biases.end()}});
      continue;
    }
    weights = (units.of_outputs * weights.transpose()).eval();
    biases = units.of_outputs * biases.array() + units.offset;
    model.coefficients.assign(weights.data(), weights.data() + weights.size());
    model.intercepts.assign(biases.begin(), biases.end());
  }
}

}  // namespace

void validate_network(const Options& options, Index features) {
  constexpr double kMostWeights = 1e9;
  const Network& settings = options.network.value();
  if (options.kernel || options.regularization)
    throw InvalidInput("a network takes no kernel, and has a penalty of its own");
  require(settings.hidden_layer_sizes.size() <= 100, "the number of hidden layers", "at most 100",
          static_cast<double>(settings.hidden_layer_sizes.size()));
  double weights = 0;
  for (const Index size : settings.hidden_layer_sizes) {
    require(size >= 1, "each of hidden_layer_sizes", "at least 1", static_cast<double>(size));
    weights += static_cast<double>(std::exchange(features, size)) * static_cast<double>(size);
  }
  require(weights <= kMostWeights, "the number of weights", "at most 1e9", weights);
  require_memory(4 * weights, "the network", "take smaller layers");
  const double alpha = settings.alpha.value_or(0);
  const double rate = settings.learning_rate.value_or(1);
  const auto batch = static_cast<double>(settings.batch_size.value_or(1));
  require(alpha >= 0 && alpha < infinity, "alpha", "finite and not negative", alpha);
  require(rate > 0 && rate < infinity, "learning_rate", "positive and finite", rate);
  require(settings.momentum >= 0 && settings.momentum < 1, "momentum", "at least 0 and below 1",
          settings.momentum);
  require(batch >= 1, "batch_size", "at least 1", batch);
  require(settings.n_iter_no_change >= 1, "n_iter_no_change", "at least 1",
          settings.n_iter_no_change);
  require(settings.validation_fraction > 0 && settings.validation_fraction < 1,
          "validation_fraction", "between 0 and 1", settings.validation_fraction);
}

OutputLoss output_loss_for(const Options& options, Index outputs, bool has_rivals) {
  using Kind = OutputLoss::Kind;
  return {options.task == Task::regression                               ? Kind::residual
          : has_rivals && std::holds_alternative<Logistic>(options.loss) ? Kind::softmax
                                                                         : Kind::margins,
          make_loss(options.loss), outputs};
}

Fit fit_network(const Sample& sample, const Options& options) {
  const auto began = std::chrono::steady_clock::now();
  const auto seconds = [&] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  };
  const Network& settings = options.network.value();
  if (sample.is_multi_label() &&
      (options.class_weight.balanced || !options.class_weight.values.empty()))
    throw InvalidInput("a network of several labels takes no class_weight; weigh its rows instead");
  const Units units(sample, options);
  const TrainingRows rows(sample.matrix(), targets_of(sample, units.offset), sample.weights(),
                          units.shifts, units.scales);
  const OutputLoss loss =
      output_loss_for(options, sample.outputs(), sample.outputs() > 1 && !sample.is_multi_label());

  Fit fit;
  Model& model = fit.model;
  TrainingTask task{rows, loss, units.of_outputs, penalty_factors(settings, units)};
  model.alpha =
      settings.alpha.value_or(light_alpha(settings.penalty) * loss.curvature(units.of_outputs) /
                              std::ranges::max(task.alphas));
  for (double& alpha : task.alphas) alpha *= rows.features().empty() ? 0 : model.alpha;
  const double factor = settings.alpha ? 1 : factor_for_noise(task, options);
  model.alpha *= factor;
  for (double& alpha : task.alphas) alpha *= factor;
  if (options.progress)
    task.report = [&](int epoch, double objective) {
      options.progress({0, epoch, objective, seconds()});
    };
  TrainedLayers trained = train(task, options);

  model.options = options;
  model.options.progress = nullptr;
  model.options.interrupt = nullptr;
  model.options.norm = norm_of(settings.penalty);
  model.features = sample.matrix()->columns();
  model.deviations.assign(units.deviations.begin(), units.deviations.end());
  model.classes = sample.classes();
  model.multi_label = sample.is_multi_label();
  put_in_data_units(trained.layers, rows.features(), units, model);
  fit.summary.loss_curve = std::move(trained.loss_curve);
  if (trained.is_constant && !rows.features().empty())
    fit.summary.warnings.push_back(
        {Status::constant,
         "the network gives the same outputs for all rows that were tried; unless the target is "
         "constant, take a smaller alpha or learning rate, or wider layers"});
  if (!trained.has_settled)
    fit.summary.warnings.push_back(
        {Status::iteration_limit, "the network was still improving after max_iter (" +
                                      std::to_string(options.max_iter) +
                                      ") epochs; more may help"});
  fit.summary.seconds = seconds();
  return fit;
}

}  // namespace wasserfit
