// An intersection of support sets, in the one form that solvers know.
#pragma once

#include <string>

#include "linalg/types.hpp"
#include "wasserfit/support.hpp"

namespace wasserfit {

/// A matrix. Unless it is `dense`, row k has the one entry `scales[k]`, in column `columns[k]`.
struct LinearMap {
  Indices columns = {};
  Vector scales = {};
  Eigen::MatrixXd dense = {};

  [[nodiscard]] bool is_dense() const { return dense.size() > 0; }
  [[nodiscard]] Index rows() const { return is_dense() ? dense.rows() : scales.size(); }
  /// A short vector counts as padded with zeros.
  [[nodiscard]] Vector times(const Eigen::Ref<const Vector>& vector) const;
  /// The first `count` entries of the transpose times `vector`.
  [[nodiscard]] Vector transposed_times(const Eigen::Ref<const Vector>& vector, Index count) const;
  [[nodiscard]] Eigen::MatrixXd as_matrix(Index count) const;
};

enum class Gauge {
  largest,  ///< the largest entry, or 0
  one_norm,
  two_norm,
};

/// gauge(map point + offsets) <= bound()
struct Limit {
  Gauge gauge;
  LinearMap map;
  Vector offsets;
  /// Whether it says which side of a classifier's boundary a row ends on. The point then counts
  /// times the row's sign, and may start outside.
  bool is_signed = false;
  /// The support set that it comes from, counted from 0.
  Index origin = 0;

  [[nodiscard]] double bound() const { return gauge == Gauge::largest ? 0 : 1; }
  [[nodiscard]] double size(const Vector& image) const;
  /// The largest product of the tolls with an image within the bound.
  [[nodiscard]] double support_function(const Eigen::Ref<const Vector>& tolls) const;
};

/// A box, which may be the whole space, cut by limits.
struct Region {
  Vector lower;
  Vector upper;
  std::vector<Limit> limits = {};

  [[nodiscard]] bool is_box() const { return limits.empty(); }
  [[nodiscard]] bool is_whole_space() const;
  /// The limits, and the box's finite sides in its first `count` coordinates as one more.
  [[nodiscard]] std::vector<Limit> as_limits(Index count, const Vector& spreads) const;
};

/// Throws InvalidInput for a set that is malformed, plainly empty or of another dimension.
Region intersect(std::span<const support::Set> sets, Index features, bool has_target);

}  // namespace wasserfit
