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

Norm dual(Norm norm) {
  if (norm == Norm::two) return norm;
  return norm == Norm::one ? Norm::max : Norm::one;
}

double length(const Vector& vector, Norm norm) { return length_of(vector, norm); }

double Penalty::size(const Vector& coefficients) const {
  const Eigen::Vector2d parts(length_of(coefficients(picking(penalised)), norm), target_size);
  return length_of(parts, joint ? norm : Norm::max);
}

double Penalty::transport(const Vector& gradient) const {
  return length_of(gradient(picking(penalised)), dual(norm));
}

double Penalty::target_gain(double transport) const {
  const double spare = std::max(0.0, budget - transport);
  if (!joint || norm == Norm::max) return target_size * spare;
  return target_size * (norm == Norm::two ? std::sqrt(spare * (budget + transport)) : budget);
}

Penalty Penalty::select_columns(const Indices& columns) const {
  Penalty part{budget, norm, {}, {}, target_size, joint};
  for (Index j = 0; j < std::ssize(columns); ++j) {
    (std::ranges::binary_search(free, columns[j]) ? part.free : part.penalised).push_back(j);
  }
  return part;
}

}  // namespace wasserfit
