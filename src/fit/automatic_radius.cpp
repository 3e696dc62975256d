#include "fit/automatic_radius.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace wasserfit {
namespace {

constexpr double kShareOfNoise = 0.2;
constexpr double kMostQuartiles = 3;  // the cap on a spread, in lower quartiles of them all
// Flips can hide a class whose share is radius / label_cost.
constexpr double kShareOfRarerClass = 0.2;

// The usual size of the loss's slope at the constant model, beside the largest that it can be.
// The targets are centred. Kinks are rounded a little, so that no last bit decides a row's slope.
double regression_slope(const Problem& problem) {
  const LossFunction* loss = loss_of(problem.risk);
  if (loss == nullptr) return 1;
  const double width = 1e-3 * problem.weights.dot(problem.targets.cwiseAbs()) / loss->lipschitz();
  if (width == 0) return 0;
  double mean_square = 0;
  for (Index i = 0; i < problem.rows(); ++i) {
    mean_square +=
        problem.weights[i] * std::pow(loss->proximal_slope(-problem.targets[i], 0, width), 2);
  }
  // At the best constant the slopes' mean is 0, which limits their variance.
  return std::sqrt(std::min(mean_square, std::abs(loss->least_slope() * loss->greatest_slope()))) /
         loss->lipschitz();
}

// A few features in large units must not set a radius that erases all the others.
Vector capped(const Vector& spreads) {
  std::vector<double> positive;
  std::ranges::copy_if(spreads, std::back_inserter(positive),
                       [](double spread) { return spread > 0; });
  if (positive.empty()) return spreads;
  const auto quartile = positive.begin() + std::ssize(positive) / 4;
  std::ranges::nth_element(positive, quartile);
  return spreads.cwiseMin(kMostQuartiles * *quartile);
}

// The expected norm of independent normal errors with these deviations, roughly.
double noise_length(const Vector& deviations, Norm norm) {
  const double plain = length(deviations, norm);
  if (norm != Norm::max || plain == 0) return plain;
  return plain * std::sqrt(1 + 2 * std::log((deviations / plain).squaredNorm()));
}

}  // namespace

double automatic_radius(const Formulation& formulation, double label_cost) {
  const Sample& sample = formulation.sample();
  const double noise = kShareOfNoise *
                       noise_length(capped(formulation.spreads()), formulation.transport_norm()) /
                       std::sqrt(sample.size());
  if (!formulation.classifies())
    return noise * regression_slope(formulation.problem(0, {0, infinity}));

  Eigen::ArrayXd shares(sample.outputs());
  for (Index k = 0; k < shares.size(); ++k) {
    shares[k] = std::max(0.0, 1 - std::abs(sample.weights(k).dot(sample.signs(k)))) / 2;
  }
  return std::min(noise * (shares * (1 - shares)).sqrt().mean(),
                  kShareOfRarerClass * label_cost * shares.mean());
}

}  // namespace wasserfit
