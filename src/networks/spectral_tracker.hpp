#pragma once

#include "networks/product.hpp"

namespace wasserfit {

/// The spectral norm's proximal operator for weights that change a little at a time. It follows
/// their leading singular vectors by one step of subspace iteration a call, and caps the singular
/// values within that subspace.
class SpectralTracker {
 public:
  /// Of the first `inputs` rows. Returns the spectral norm afterwards, as an estimate.
  double cap(Sheet<float>& weights, Index inputs, double eta);

 private:
  /// Sets the images and the rotation to the singular vectors, and returns the singular values.
  Vector look(const Sheet<float>& weights, Index inputs);
  void move_on();

  Eigen::MatrixXd directions_;  ///< orthonormal, among the outputs
  Sheet<float> images_;
  Eigen::MatrixXd returns_;  ///< the directions times the Gram matrix
  Eigen::MatrixXd rotation_;
};

}  // namespace wasserfit
