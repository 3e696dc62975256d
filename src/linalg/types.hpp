#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "wasserfit/data.hpp"

namespace wasserfit {

using Vector = Eigen::VectorXd;
using Indices = std::vector<Index>;
/// A symmetric matrix, of which only the lower triangle is read or written.
using Symmetric = Eigen::MatrixXd;

inline Eigen::Map<const Vector> as_vector(std::span<const double> values) {
  return {values.data(), std::ssize(values)};
}

/// 0, 1, ..., count - 1
inline Indices first_indices(Index count) {
  Indices indices(count);
  for (Index i = 0; i < count; ++i) indices[i] = i;
  return indices;
}

using Picking = Eigen::Map<const Eigen::ArrayX<Index>>;

/// For Eigen's `vector(indices)`, which would copy a std::vector at each use.
inline Picking picking(const Indices& indices) { return {indices.data(), std::ssize(indices)}; }

}  // namespace wasserfit
