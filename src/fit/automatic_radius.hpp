#pragma once

#include "fit/formulation.hpp"

namespace wasserfit {

/// A fraction of the sampling noise in the constant model's gradient, measured in the transport
/// norm. With a kernel it is a radius in feature space.
double automatic_radius(const Formulation& formulation, double label_cost);

// Its parts, for data that is known by sums alone.
double sampling_noise(const Vector& spreads, Norm norm, double rows);
/// `shares` has the rarer class's for each output.
double classifier_radius(double noise, const Eigen::ArrayXd& shares, double label_cost);
/// At the constant model. The targets are centred, and their mean size is `usual`.
double mean_square_slope(const LossFunction& loss, const Vector& targets, const Vector& weights,
                         double usual);
/// A regressor's radius is the noise times this.
double usual_slope(const LossFunction& loss, double mean_square);

}  // namespace wasserfit
