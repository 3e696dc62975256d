// Eigen's own vector operations run on one thread with the baseline instructions. These are for
// the loops where that shows.
#pragma once

#include "linalg/passes.hpp"
#include "linalg/types.hpp"

namespace wasserfit {

inline double dot(const Vector& left, const Vector& right) {
  return sum_rows(left.size(), 2, [&](auto at) { return at(left) * at(right); });
}

inline void set_zero(Vector& vector) {
  for_rows(vector.size(), 1, [&](auto at) { at.set(vector, at.all(0)); });
}

/// result += factor vector
inline void add_scaled(double factor, const Vector& vector, Vector& result) {
  for_rows(result.size(), 2, [&](auto at) { at.add(result, factor * at(vector)); });
}

/// The positions of the entries that are not 0.
inline Indices nonzeros(const Vector& vector) {
  Indices positions(vector.size());
  Index count = 0;
  for (Index i = 0; i < vector.size(); ++i) {
    positions[count] = i;
    count += vector[i] != 0 ? 1 : 0;
  }
  positions.resize(count);
  return positions;
}

}  // namespace wasserfit
