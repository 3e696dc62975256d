#include "networks/optimiser.hpp"

#include <utility>

#include "networks/penalties.hpp"
#include "wasserfit/operators.hpp"

namespace wasserfit {

Optimiser::Optimiser(std::vector<Sheet<float>>& layers, const Network& settings,
                     bool fits_intercept, std::vector<double> alphas)
    : layers_(layers),
      settings_(settings),
      fits_intercept_(fits_intercept),
      alphas_(std::move(alphas)) {
  for (const Sheet<float>& layer : layers)
    states_.push_back(
        {{layer.rows, layer.columns}, Eigen::VectorXf::Ones(layer.rows).normalized()});
}

// A layer's curvature is about its inputs' moment times the gain from its outputs to the network's,
// and the layers' curvatures add up. Estimates rise at once and fall slowly, since one step that is
// too long can switch rectified units off for good.
void Optimiser::measure(Backpropagation& batch, int rounds, bool with_inputs) {
  constexpr double kMemory = 0.9;
  // A flatter activation passes on less of each change.
  const double flatness = 1 / lipschitz_of::activation(settings_.activation);
  const auto depth = static_cast<double>(layers_.size());
  for (std::size_t m = 0; m < layers_.size(); ++m) {
    State& state = states_[m];
    const auto inputs = batch.inputs(m);
    for (int round = 0; round < rounds && (m > 0 || with_inputs); ++round) {
      const Eigen::VectorXf image = inputs * (inputs.transpose() * state.strongest);
      if (!image.allFinite() || image.norm() == 0) continue;
      state.moment = std::max(
          {1.0, kMemory * state.moment, image.norm() / static_cast<double>(inputs.cols())});
      state.strongest = image.normalized();
    }
    const double gain = batch.gain(m);
    state.gain = std::max(kMemory * state.gain, std::isfinite(gain) ? gain : 0);
    const double noise = std::min(1.0, static_cast<double>(inputs.cols()) / 16);
    const double own = m + 1 == layers_.size() ? 0.8 : std::min(1.6 * flatness, 2 / state.gain);
    state.step = noise * own / (std::max(depth, 2.0) * state.moment);
  }
}

void Optimiser::step(const Backpropagation& batch, Index rows, double rate) {
  // Gradient steps between proximal ones, whose eta adds up.
  constexpr int kStepsAtOnce = 4;
  const auto momentum = static_cast<float>(settings_.momentum);
  for (std::size_t m = 0; m < layers_.size(); ++m) {
    Sheet<float>& layer = layers_[m];
    State& state = states_[m];
    // The same rate then goes as far with any momentum as it does with 0.9.
    const double reach = 10 * rate * state.step;
    const auto size =
        static_cast<float>(std::min(reach * (1 - settings_.momentum), 2 * rate * state.step));
    const auto update = [&]<class Wide>(Index row, Index column, const Wide& gradient) {
      Wide& velocity = pack_at<Wide>(state.velocity, row, column);
      const Wide moved = momentum * velocity + gradient;
      velocity = moved * moved > 1e-36F ? moved : Wide{};
      pack_at<Wide>(layer, row, column) -= size * (gradient + momentum * moved);
    };
    share_rows(layer.rows - (fits_intercept_ ? 0 : 1),
               static_cast<double>(rows * layer.values.size()),
               [&](Range part) { batch.use_gradient(m, part, update); });
    state.due += size * alphas_[m] / (1 - settings_.momentum);
  }
  if (++steps_due_ > kStepsAtOnce) shrink_layers(nullptr);
}

void Optimiser::shrink_layers(double* penalty) {
  steps_due_ = 0;
  for (std::size_t m = 0; m < layers_.size(); ++m) {
    Sheet<float>& layer = layers_[m];
    const double eta = std::exchange(states_[m].due, 0);
    if (alphas_[m] == 0 || !std::isfinite(layer.values.squaredNorm())) continue;
    double size = 0;
    if (settings_.penalty == LayerPenalty::spectral) {
      size = states_[m].tracker.cap(layer, layer.rows - 1, eta);
    } else {
      const Weights<float> weights(layer.row(0), layer.columns, layer.rows - 1,
                                   Eigen::OuterStride<>(layer.stride));
      if (eta > 0) shrink(settings_.penalty, weights, eta);
      if (penalty != nullptr) size = penalty_of(settings_.penalty, weights);
    }
    if (penalty != nullptr) *penalty += alphas_[m] * size;
  }
}

double Optimiser::settle() {
  double penalty = 0;
  shrink_layers(&penalty);
  return penalty;
}

void Optimiser::forget_momentum() {
  for (State& state : states_) state.velocity.values.setZero();
}

}  // namespace wasserfit
