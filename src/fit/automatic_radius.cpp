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

double sampling_noise(const Vector& spreads, Norm norm, double rows) {
  return kShareOfNoise * noise_length(capped(spreads), norm) / std::sqrt(rows);
}

double classifier_radius(double noise, const Eigen::ArrayXd& shares, double label_cost) {
  return std::min(noise * (shares * (1 - shares)).sqrt().mean(),
                  kShareOfRarerClass * label_cost * shares.mean());
}

// Kinks are rounded a little, so that no last bit decides a row's slope.
double mean_square_slope(const LossFunction& loss, const Vector& targets, const Vector& weights,
                         double usual) {
  const double width = 1e-3 * usual / loss.lipschitz();
  double mean_square = 0;
  for (Index i = 0; i < targets.size() && width > 0; ++i)
    mean_square += weights[i] * std::pow(loss.proximal_slope(-targets[i], 0, width), 2);
  return mean_square;
}

// Beside the largest that it can be. At the best constant the slopes' mean is 0, which limits their
// variance.
double usual_slope(const LossFunction& loss, double mean_square) {
  return std::sqrt(std::min(mean_square, std::abs(loss.least_slope() * loss.greatest_slope()))) /
         loss.lipschitz();
}

double automatic_radius(const Formulation& formulation, double label_cost) {
  const Sample& sample = formulation.sample();
  const double noise =
      sampling_noise(formulation.spreads(), formulation.transport_norm(), sample.size());
  if (!formulation.classifies()) {
    const Problem problem = formulation.problem(0, {0, infinity});
    const LossFunction* loss = loss_of(problem.risk);
    if (loss == nullptr) return noise;
    const double usual = problem.weights.dot(problem.targets.cwiseAbs());
    return noise *
           usual_slope(*loss, mean_square_slope(*loss, problem.targets, problem.weights, usual));
  }
  Eigen::ArrayXd shares(sample.outputs());
  for (Index k = 0; k < shares.size(); ++k) {
    shares[k] = std::max(0.0, 1 - std::abs(sample.weights(k).dot(sample.signs(k)))) / 2;
  }
  return classifier_radius(noise, shares, label_cost);
}

}  // namespace wasserfit
