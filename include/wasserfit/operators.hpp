// The proximal operators and the operator norms of layers. Everything here throws InvalidInput.
#pragma once

#include <span>

#include "wasserfit/network.hpp"

namespace wasserfit {

/// Replaces the matrix W, row after row, by the minimiser over V of
/// eta penalty(V) + ||V - W||^2 / 2 (Example 3 of the paper).
///
/// For the spectral norm, `directions` may carry the leading singular vectors from one call to the
/// next. That saves time if the matrix has changed little, and does not change the result.
void prox(LayerPenalty penalty, std::span<double> matrix, Index rows, double eta,
          std::vector<double>* directions = nullptr);

/// Proven upper bounds on Lipschitz moduli, in the norm 1, 2 or infinity.
namespace lipschitz_of {

/// Row after row, with a row for each output. It is exact to nine digits.
double matrix(std::span<const double> values, Index rows, double norm);

double activation(Activation activation, double elu_alpha = 1);

/// How a window slides along one axis.
struct Axis {
  Index length;  ///< of the input, before any padding with zeros
  Index taps;
  Index stride = 1;
  Index dilation = 1;
};

/// The weights are outputs x (inputs / groups) x taps, with the last axis running fastest.
double convolution(std::span<const double> weights, Index outputs, Index groups,
                   std::span<const Axis> axes, double norm);

double max_pooling(std::span<const Axis> axes, double norm);
/// Each window's sum is divided by at least `divisor`.
double average_pooling(std::span<const Axis> axes, double divisor, double norm);

}  // namespace lipschitz_of
}  // namespace wasserfit
