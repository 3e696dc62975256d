#pragma once

#include "networks/backpropagation.hpp"
#include "networks/spectral_tracker.hpp"

namespace wasserfit {

/// Stochastic proximal gradient steps with Nesterov's momentum.
class Optimiser {
 public:
  /// `alphas` weigh the layers' penalties, in units of the loss's curvature. The layers outlive it.
  Optimiser(std::vector<Sheet<float>>& layers, const Network& settings, bool fits_intercept,
            std::vector<double> alphas);

  /// Sizes each layer's step by the curvature that the last batch suggests. The first layer's
  /// inputs do not change, so it need not always look at them.
  void measure(Backpropagation& batch, int rounds, bool with_inputs);
  void step(const Backpropagation& batch, Index rows, double rate);
  /// Takes the proximal steps that are due, and returns the weighted sum of the penalties.
  double settle();
  void forget_momentum();

 private:
  struct State {
    Sheet<float> velocity;
    Eigen::VectorXf strongest;
    double moment = 1;  ///< the largest second moment of its inputs
    double gain = 0;
    double step = 0;
    double due = 0;  ///< the proximal step's eta
    SpectralTracker tracker = {};
  };

  void shrink_layers(double* penalty);

  std::vector<Sheet<float>>& layers_;
  const Network& settings_;
  bool fits_intercept_;
  std::vector<double> alphas_;
  std::vector<State> states_;
  int steps_due_ = 0;
};

}  // namespace wasserfit
