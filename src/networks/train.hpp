#pragma once

#include "networks/output_loss.hpp"
#include "networks/training_rows.hpp"
#include "wasserfit/options.hpp"

namespace wasserfit {

struct TrainingTask {
  const TrainingRows& rows;
  const OutputLoss& loss;
  /// The loss sees the outputs times this.
  double unit;
  /// What each layer's penalty counts in the loss's units.
  std::vector<double> alphas;
  /// Told each epoch's number and objective.
  std::function<void(int, double)> report = {};
};

struct TrainedLayers {
  /// A row for each input, and a last one for the biases.
  std::vector<Sheet<float>> layers;
  std::vector<double> loss_curve = {};
  /// Whether the objective had stopped falling by the end.
  bool has_settled = false;
  bool is_constant = false;
  /// With early stopping: the least loss on the rows set aside, as a share of their first.
  double unexplained = 0;
};

/// The options have a network. Throws InvalidInput if training diverges.
TrainedLayers train(const TrainingTask& task, const Options& options);

}  // namespace wasserfit
