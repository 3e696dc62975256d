#include "networks/train.hpp"

#include <cmath>
#include <numbers>

#include "linalg/shuffle.hpp"
#include "networks/optimiser.hpp"
#include "networks/spectrum.hpp"
#include "problem/require.hpp"
#include "wasserfit/errors.hpp"
#include "wasserfit/operators.hpp"

namespace wasserfit {
namespace {

// Inner layers keep the size of their inputs. The first biases spread the units' kinks over the
// data.
std::vector<Sheet<float>> first_layers(Index inputs, Index outputs, const Options& options) {
  const Network& settings = options.network.value();
  std::vector<Index> sizes = settings.hidden_layer_sizes;
  sizes.push_back(outputs);
  std::vector<Sheet<float>> layers;
  for (const Index size : sizes) {
    const bool is_last = layers.size() + 1 == sizes.size();
    const bool is_inner = !layers.empty() && !is_last;
    const double flatness = 1 / lipschitz_of::activation(settings.activation);
    const double kept = settings.activation == Activation::relu ? 2 : flatness;
    const auto fan =
        static_cast<double>(std::max<Index>(1, is_inner  ? inputs
                                               : is_last ? inputs + size
                                                         : std::min(inputs + size, 4 * inputs)));
    const double variance = (is_inner ? kept : is_last ? 0.5 : flatness) / fan;
    auto layer = layers.emplace_back(inputs + 1, size).transposed();
    layer = (std::sqrt(3 * variance) *
             arbitrary_columns(size, inputs + 1, settings.seed * 1000003 + layers.size()))
                .cast<float>();
    // A narrow layer's units would often start switched off for all rows.
    if (is_inner)
      layer.leftCols(inputs).colwise() -=
          (inputs > 1 ? 1.0F : 0.0F) * layer.leftCols(inputs).rowwise().mean().eval();
    if (is_inner) layer.col(inputs).setConstant(0.05F);
    if (is_last || !options.fit_intercept) layer.col(inputs).setZero();
    inputs = size;
  }
  return layers;
}

class Trainer {
 public:
  Trainer(const TrainingTask& task, const Options& options)
      : task_(task),
        options_(options),
        settings_(options.network.value()),
        curvature_(task.loss.curvature(task.unit)),
        shuffle_(settings_.seed),
        training_(first_indices(task.rows.rows())),
        validation_(set_rows_aside()),
        batch_size_(choose_batch_size()),
        layers_(first_layers(std::ssize(task.rows.features()), task.loss.outputs(), options)),
        pass_(layers_, settings_.activation, task.loss, task.unit, batch_size_),
        optimiser_(layers_, settings_, options.fit_intercept, in_curvatures(task.alphas)),
        rate_(settings_.learning_rate.value_or(1)) {}

  TrainedLayers run() {
    shuffle_(training_);
    const double first = mean_loss(
        std::span(training_).first(std::min<Index>(std::ssize(training_), 4 * batch_size_)));
    // A loss may be negative, or 0 from the start.
    const double scale = std::max(std::abs(first), 1e-3 * curvature_);
    optimiser_.measure(pass_, 8, true);
    const double first_aside = validation_.empty() ? 0 : mean_loss(validation_);
    TrainedLayers best{layers_};
    double least = infinity;
    int stalls = 0;
    for (int epoch = 0, idle = 0; epoch < options_.max_iter; ++epoch) {
      const auto [loss, penalty] = run_epoch(epoch);
      if (!(loss < first + (settings_.learning_rate ? 1e3 : 3) * scale) || !has_finite_weights()) {
        recover(best.layers, epoch--);
        continue;
      }
      best.loss_curve.push_back(loss + penalty);
      if (task_.report) task_.report(epoch + 1, loss + penalty);
      const double watched = validation_.empty() ? loss + penalty : mean_loss(validation_);
      best.has_settled = watched > least - options_.tol * scale;
      idle = best.has_settled ? idle + 1 : 0;
      if (watched < least) best.layers = layers_;
      least = std::min(least, watched);
      if (idle < settings_.n_iter_no_change) continue;
      if (settings_.schedule != Schedule::cosine || !validation_.empty() || ++stalls > 2) break;
      rate_ /= 5;
      idle = 0;
    }
    if (validation_.empty()) best.layers = layers_;
    if (first_aside > 0) best.unexplained = std::clamp(least / first_aside, 0.0, 1.0);
    mean_loss(std::span(training_).first(batch_size_));
    best.is_constant = pass_.is_constant();
    return best;
  }

 private:
  Indices set_rows_aside() {
    if (!settings_.early_stopping) return {};
    const Index rows = std::ssize(training_);
    if (rows < 2) throw InvalidInput("early stopping needs at least two rows that differ");
    const Index count = std::clamp<Index>(
        std::llround(settings_.validation_fraction * static_cast<double>(rows)), 1, rows - 1);
    shuffle_(training_);
    Indices aside(training_.end() - count, training_.end());
    training_.resize(rows - count);
    return aside;
  }

  [[nodiscard]] Index choose_batch_size() const {
    const Index rows = std::ssize(training_);
    const Index usual = rows <= kFewTrainingRows ? rows : std::clamp<Index>(rows / 16, 24, 200);
    return std::min(settings_.batch_size.value_or(usual), rows);
  }

  [[nodiscard]] std::vector<double> in_curvatures(std::vector<double> alphas) const {
    for (double& alpha : alphas) alpha /= curvature_;
    return alphas;
  }

  // Calls `use(batch)` for batches of nearly equal size, in which the weights are 1 / size on
  // average.
  template <class Use>
  double mean_over_batches(std::span<const Index> rows, const Use& use) const {
    const Vector& weights = task_.rows.weights();
    double total = 0;
    for (const Index row : rows) total += weights[row];
    const Index count = (std::ssize(rows) + batch_size_ - 1) / batch_size_;
    const double factor = static_cast<double>(count) / total;
    double sum = 0;
    for (Index k = 0; k < count; ++k) {
      checkpoint();
      const Index first = std::ssize(rows) * k / count;
      sum += use(Batch{std::ssize(rows) * (k + 1) / count - first,
                       [&](Index i, float* inputs, double* targets) {
                         task_.rows.read(rows[first + i], inputs, targets);
                         return factor * weights[rows[first + i]];
                       }},
                 static_cast<double>(k) / static_cast<double>(count));
    }
    return sum / static_cast<double>(count);
  }

  double mean_loss(std::span<const Index> rows) {
    return mean_over_batches(
        rows, [&](const Batch& batch, double /*part*/) { return pass_.run(batch, false); });
  }

  [[nodiscard]] double rate_at(double epochs) const {
    if (settings_.schedule == Schedule::constant) return rate_;
    if (settings_.schedule == Schedule::inverse) return rate_ / std::sqrt(1 + epochs);
    return rate_ * (1 + std::cos(std::numbers::pi * epochs / options_.max_iter)) / 2;
  }

  // The mean loss and the penalty.
  std::pair<double, double> run_epoch(int epoch) {
    constexpr double kWarmingSteps = 10;
    constexpr int kRepeatsOfFewRows = 8;
    const int repeats =
        !settings_.batch_size && std::ssize(training_) <= kFewTrainingRows ? kRepeatsOfFewRows : 1;
    if (batch_size_ < std::ssize(training_)) shuffle_(training_);
    double loss = 0;
    for (int repeat = 0; repeat < repeats; ++repeat) {
      loss = mean_over_batches(training_, [&](const Batch& batch, double part) {
        const double own = pass_.run(batch, true);
        optimiser_.measure(pass_, 1, part == 0 || batch.rows < kFewTrainingRows);
        optimiser_.step(
            pass_, batch.rows,
            rate_at(epoch + part) * std::min(1.0, static_cast<double>(++steps_) / kWarmingSteps));
        return own;
      });
    }
    return {loss, curvature_ * optimiser_.settle()};
  }

  [[nodiscard]] bool has_finite_weights() const {
    return std::ranges::all_of(layers_, [](const Sheet<float>& layer) {
      return std::isfinite(layer.values.squaredNorm());
    });
  }

  void recover(const std::vector<Sheet<float>>& sound, int epoch) {
    constexpr double kLeastRate = 1e-5;
    if (settings_.learning_rate || rate_ < kLeastRate)
      throw InvalidInput("training diverged in epoch " + std::to_string(epoch + 1) +
                         ", at a learning rate of " + brief(rate_) + "; take a smaller one" +
                         (options_.standardize ? "" : ", or standardize the features"));
    layers_ = sound;
    optimiser_.forget_momentum();
    rate_ /= 3;
    steps_ = 0;
  }

  const TrainingTask& task_;
  const Options& options_;
  const Network& settings_;
  double curvature_;
  Shuffler shuffle_;
  Indices training_;
  Indices validation_;
  Index batch_size_;
  std::vector<Sheet<float>> layers_;
  Backpropagation pass_;
  Optimiser optimiser_;
  double rate_;
  Index steps_ = 0;
};

}  // namespace

TrainedLayers train(const TrainingTask& task, const Options& options) {
  return Trainer(task, options).run();
}

}  // namespace wasserfit
