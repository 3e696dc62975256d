#include "problem/problem.hpp"

#include <algorithm>
#include <cmath>

namespace wasserfit {

Vector Problem::scores(const Vector& coefficients) const {
  Vector result;
  design.multiply(coefficients, result);
  if (targets.size() > 0) result -= targets;
  return result;
}

double Problem::size_of(const Vector& coefficients, const Vector& scores) const {
  if (penalty.kernel == nullptr) return penalty.size(coefficients);
  Vector values =
      targets.size() > 0 ? Vector(scores + targets) : Vector(scores.cwiseProduct(signs()));
  if (design.has_intercept()) values.array() -= coefficients[rows()];
  return penalty.size_from(std::sqrt(std::max(0.0, coefficients.head(rows()).dot(values)) +
                                     penalty.kernel->doubt(coefficients)));
}

double Problem::best_price(const Vector& coefficients, const Vector& scores) const {
  const double size = size_of(coefficients, scores);
  const auto* flips = std::get_if<LossWithFlips>(&risk);
  return flips != nullptr ? flips->best_price(scores, weights, penalty.budget, size) : size;
}

double Problem::objective(const Vector& coefficients, const Vector& scores) const {
  const double size = size_of(coefficients, scores);
  const double value = std::visit(
      [&](const auto& form) { return form.worst_case(scores, weights, penalty.budget, size); },
      risk);
  if (tilt) return value + tilt->value + tilt->slopes.dot(coefficients);
  if (penalty.kernel == nullptr) return value;
  // Large coefficients that cancel leave errors in the scores, which must not pass for a gain.
  const KernelMatrix& kernel = *penalty.kernel;
  return value + lipschitz(risk) * std::sqrt(KernelMatrix::kRounding * kernel.doubt(coefficients) *
                                             weights.dot(kernel.diagonal()));
}

Problem Problem::select_rows(const Indices& rows) const {
  const Vector kept = weights(picking(rows));
  return {design.select_rows(rows),
          targets.size() > 0 ? Vector(targets(picking(rows))) : Vector(),
          kept / kept.sum(),
          risk,
          penalty,
          column_sizes};
}

Problem Problem::on_orthonormal_features(MatrixPtr features) const {
  const Index count = features->columns();
  Problem other{
      Design(std::move(features), Vector::Ones(count), design.has_intercept(), design.signs()),
      targets,
      weights,
      risk,
      penalty,
      {}};
  other.column_sizes = other.design.column_squares(weights).cwiseSqrt();
  other.penalty.kernel = nullptr;
  other.penalty.penalised = first_indices(count);
  other.penalty.free.assign(design.has_intercept() ? 1 : 0, count);
  if (penalty.budget == 0) other.penalty.release_columns();
  return other;
}

Problem Problem::select_columns(const Indices& columns) const {
  return {design.select_columns(columns), targets, weights, risk, penalty.select_columns(columns),
          column_sizes(picking(columns))};
}

}  // namespace wasserfit
