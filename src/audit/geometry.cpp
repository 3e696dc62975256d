#include "audit/geometry.hpp"

#include "fit/mixing.hpp"
#include "linalg/vectors.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {

Geometry::Geometry(const Options& options, std::span<const double> deviations, Index features)
    : norm_(norm_from_order(options.norm)),
      deviations_(deviations.empty() ? Vector::Ones(features) : Vector(as_vector(deviations))),
      costs_(options.feature_costs.empty() ? Vector::Ones(features)
                                           : Vector(as_vector(options.feature_costs))),
      cost_matrix_(options.feature_cost_matrix) {
  // Within a support a free move may be bounded. Here it only needs to be the cheapest.
  if (!options.support.empty()) costs_ = costs_.cwiseMax(1e-30);
  if (!cost_matrix_.empty()) inverse_ = invert_costs(cost_matrix_, features);
}

Vector Geometry::in_plain_units(const Vector& coefficients) const {
  const Vector scaled = coefficients.cwiseProduct(deviations_);
  if (inverse_.size() > 0) return inverse_.transpose() * scaled;
  for (Index j = 0; j < scaled.size(); ++j) {
    if (costs_[j] > 0 || scaled[j] == 0) continue;
    throw InvalidInput("feature " + std::to_string(j) +
                       " (counted from 0) has a cost of 0 but a coefficient, so the adversary "
                       "could do anything for free");
  }
  return (scaled.array() != 0).select(scaled.cwiseQuotient(costs_), 0);
}

double Geometry::size(const Vector& coefficients) const {
  return length(in_plain_units(coefficients), dual(norm_));
}

Vector Geometry::steepest_move(const Vector& coefficients) const {
  const Vector move = steepest_direction(in_plain_units(coefficients), norm_);
  if (inverse_.size() > 0) return deviations_.cwiseProduct(inverse_ * move);
  return (move.array() != 0).select(deviations_.cwiseProduct(move).cwiseQuotient(costs_), 0);
}

Basis Geometry::scaling() const {
  const Vector scales = (deviations_.array() > 0 && costs_.array() < infinity)
                            .select(costs_.cwiseQuotient(deviations_), 0);
  return {
      .features = costs_.size(), .scales = {scales.begin(), scales.end()}, .mixing = cost_matrix_};
}

Indices Geometry::fixed_features() const {
  return nonzeros((costs_.array() == infinity).cast<double>());
}

}  // namespace wasserfit
