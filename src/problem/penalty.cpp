#include "problem/penalty.hpp"

#include <algorithm>
#include <cmath>

namespace wasserfit {
namespace {

template <class Entries>
double length_of(const Entries& entries, Norm norm) {
  if (entries.size() == 0) return 0;
  if (norm == Norm::one) return entries.template lpNorm<1>();
  return norm == Norm::two ? entries.norm() : entries.template lpNorm<Eigen::Infinity>();
}

}  // namespace

Norm norm_from_order(double order) {
  return order == 2 ? Norm::two : order == 1 ? Norm::one : Norm::max;
}

Vector steepest_direction(const Vector& vector, Norm norm) {
  Vector direction = norm == Norm::two ? vector : Vector(vector.cwiseSign());
  if (norm == Norm::one)
    direction = (vector.array().abs() == length(vector, Norm::max)).select(direction, 0);
  const double size = length(direction, norm);
  return size > 0 ? Vector(direction / size) : direction;
}

Norm dual(Norm norm) {
  if (norm == Norm::two) return norm;
  return norm == Norm::one ? Norm::max : Norm::one;
}

double length(const Eigen::Ref<const Vector>& vector, Norm norm) { return length_of(vector, norm); }

double Penalty::size(const Vector& coefficients) const {
  return size_from(kernel != nullptr ? kernel->length(coefficients.head(kernel->order()))
                                     : length_of(coefficients(picking(penalised)), norm));
}

double Penalty::size_from(double own) const {
  if (squared) return own * own;
  return length_of(Eigen::Vector2d(own, target_size), joint ? norm : Norm::max);
}

double Penalty::transport(const Vector& gradient) const {
  if (kernel == nullptr) return length_of(gradient(picking(penalised)), dual(norm));
  return kernel->length_at_most(gradient.head(kernel->order()));
}

double Penalty::feasible_share(double transport, double spent) const {
  return !squared && transport + spent > budget ? budget / (transport + spent) : 1;
}

double Penalty::reach_shortfall(double reach, double transport, double slope_size) const {
  if (squared) return 1 / (2 * budget * reach);
  const double spent = transport / (budget * slope_size);
  if (target_size == 0) return spent;
  return joint ? std::hypot(spent, target_size / (reach * budget * slope_size))
               : std::max(spent, target_size / (reach * transport));
}

double Penalty::dual_value(double transport) const {
  if (squared) return -transport * transport / (4 * budget);
  const double spare = std::max(0.0, budget - transport);
  if (!joint || norm == Norm::max) return target_size * spare;
  return target_size * (norm == Norm::two ? std::sqrt(spare * (budget + transport)) : budget);
}

void Penalty::release_columns() {
  free.insert(free.end(), penalised.begin(), penalised.end());
  std::ranges::sort(free);
  penalised.clear();
}

Penalty Penalty::select_columns(const Indices& columns) const {
  Penalty part{budget, norm, {}, {}, target_size, joint, squared};
  for (Index j = 0; j < std::ssize(columns); ++j) {
    (std::ranges::binary_search(free, columns[j]) ? part.free : part.penalised).push_back(j);
  }
  return part;
}

}  // namespace wasserfit
