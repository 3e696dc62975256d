// Dense networks, trained by stochastic proximal gradient steps (section 3.4 of the paper).
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "wasserfit/data.hpp"

namespace wasserfit {

enum class Activation { relu, tanh, sigmoid, softmax, elu };

std::string_view name_of(Activation activation);
Activation activation_from_name(std::string_view name);

/// Of a layer's matrix W, which has a row for each output.
enum class LayerPenalty {
  spectral,  ///< the largest singular value: the operator norm for the 2-norm
  macs,      ///< the largest absolute column sum: that for the 1-norm
  mars,      ///< the largest absolute row sum: that for the norm infinity
  lasso,     ///< the sum of the absolute entries
  tikhonov,  ///< the sum of the squared entries
};

std::string_view name_of(LayerPenalty penalty);
LayerPenalty layer_penalty_from_name(std::string_view name);
/// The norm of moves that it guards against: 1, 2 or infinity.
double norm_of(LayerPenalty penalty);

enum class Schedule {
  cosine,  ///< falls to 0 over `max_iter` epochs, and by a factor of 5 at the first two stalls
  constant,
  inverse,  ///< falls as one over the root of the epoch
};

std::string_view name_of(Schedule schedule);
Schedule schedule_from_name(std::string_view name);

/// Training minimises the mean loss plus alpha times the sum of the layers' penalties.
struct Network {
  std::vector<Index> hidden_layer_sizes = {100};  ///< may be empty
  Activation activation = Activation::relu;
  LayerPenalty penalty = LayerPenalty::spectral;
  /// Empty: a light one, scaled to the data.
  std::optional<double> alpha = std::nullopt;
  /// Each layer's step, times the curvature of the loss along its strongest input. Empty: 1, and
  /// less if training would diverge.
  std::optional<double> learning_rate = std::nullopt;
  Schedule schedule = Schedule::cosine;
  double momentum = 0.9;
  /// Empty: 200, or less where that makes few steps in an epoch.
  std::optional<Index> batch_size = std::nullopt;
  /// A stall is so many epochs in which the objective does not fall by `tol` of its first value.
  int n_iter_no_change = 10;
  /// Watch the loss on a share of the rows instead, and keep the weights that did best there.
  bool early_stopping = false;
  double validation_fraction = 0.1;
  std::uint64_t seed = 0;
};

struct Layer {
  std::vector<double> weights;  ///< inputs x outputs, input after input
  std::vector<double> biases;

  [[nodiscard]] Index outputs() const { return std::ssize(biases); }
};

}  // namespace wasserfit
