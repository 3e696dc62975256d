#include "fit/profile_radius.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "linalg/dense_matrix.hpp"
#include "linalg/symmetric.hpp"
#include "solvers/linear_systems/linear_system.hpp"

namespace wasserfit {
namespace {

constexpr Index kDraws = 4000;

// L with L L' the covariance, about the mean if there is an intercept. Null if the rows are
// quicker.
MatrixPtr covariance_factor(const Design& design, const Vector& weights) {
  const double cost =
      factorisation_cost(design, SystemKind::column_space) + kDraws * std::pow(design.columns(), 2);
  if (design.columns() > 64 &&
      cost > kDraws * (design.matrix().pass_cost() + 100 * static_cast<double>(design.rows())))
    return nullptr;
  Symmetric gram;
  design.column_gram(weights, gram);
  const Index features = design.scales().size();
  Symmetric covariance = gram.topLeftCorner(features, features);
  if (design.has_intercept())
    covariance -= gram.row(features).head(features).transpose() * gram.row(features).head(features);
  Cholesky cholesky;
  if (!cholesky.factor(covariance)) return nullptr;
  Eigen::MatrixXd factor = cholesky.lower().triangularView<Eigen::Lower>();
  factor.diagonal().array() *= (covariance.diagonal().array() > 0).cast<double>();
  return make_matrix(std::move(factor));
}

}  // namespace

double profile_radius(const Formulation& formulation, double confidence) {
  const Design design = formulation.coordinates().design({});
  const Vector& weights = formulation.sample().weights();
  const Vector roots = weights.cwiseSqrt();
  Penalty penalty = formulation.coordinates().penalty(true);
  penalty.norm = dual(formulation.transport_norm());
  const MatrixPtr factor = covariance_factor(design, weights);

  std::vector<double> lengths(kDraws);
  parallel_for(Blocks::kMost, [&](Index task) {
    std::mt19937_64 random(task);
    std::normal_distribution<double> normal;
    for (Index draw = task; draw < kDraws; draw += Blocks::kMost) {
      checkpoint();
      Vector noise = Vector::NullaryExpr(factor ? factor->columns() : design.rows(),
                                         [&] { return normal(random); });
      Vector gradient(noise.size());
      if (factor) {
        factor->multiply(noise.data(), gradient.data());
      } else {
        noise.array() *= roots.array();
        gradient = design.multiply_transposed(
            design.has_intercept() ? Vector(noise - noise.sum() * weights) : noise);
      }
      lengths[draw] = penalty.transport(gradient);
    }
  });
  const auto quantile = lengths.begin() + static_cast<Index>(confidence * kDraws);
  std::ranges::nth_element(lengths, quantile);
  const bool squared = std::holds_alternative<Squared>(formulation.options().loss);
  return *quantile / std::sqrt(formulation.sample().size()) *
         (squared ? std::sqrt(std::numbers::pi / (std::numbers::pi - 2)) : 1);
}

}  // namespace wasserfit
