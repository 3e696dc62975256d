#pragma once

#include "linalg/design.hpp"
#include "problem/penalty.hpp"
#include "problem/risk.hpp"

namespace wasserfit {

/// A linear function of the coefficients that stands for rows which are not in the design: their
/// tangent. With any multiplier below 1 it is mixed with their `floor`, which keeps it below them.
struct Tilt {
  Vector slopes;
  double value = 0;
  double floor = 0;
};

/// Every model has this shape:
///
///     minimise    budget price + risk(A coefficients - targets, price)
///     subject to  size(coefficients) <= price.
///
/// The price is the paper's lambda over the loss's Lipschitz modulus. A classifier's labels are
/// the signs of A, and an intercept is its last, free column.
struct Problem {
  Design design;
  Vector targets;  ///< empty for a classifier
  Vector weights;  ///< positive, adding up to 1
  Risk risk;
  Penalty penalty;
  /// Each column's weighted root mean square: the yardstick for rounding errors.
  Vector column_sizes;
  /// Added to the objective. Of the methods, only `interior_point` knows of it.
  std::optional<Tilt> tilt = std::nullopt;

  [[nodiscard]] Index rows() const { return design.rows(); }
  [[nodiscard]] Index columns() const { return design.columns(); }
  [[nodiscard]] bool has_free_features() const {
    return std::ssize(penalty.free) > (design.has_intercept() ? 1 : 0);
  }

  /// The labels, or ones.
  [[nodiscard]] Vector signs() const {
    return targets.size() == 0 ? design.signs() : Vector::Ones(rows());
  }

  /// The margins or residuals.
  [[nodiscard]] Vector scores(const Vector& coefficients) const;
  /// The penalty's `size`, which with a kernel follows from the scores at no cost.
  [[nodiscard]] double size_of(const Vector& coefficients, const Vector& scores) const;
  [[nodiscard]] double best_price(const Vector& coefficients, const Vector& scores) const;
  /// The objective at the best price.
  [[nodiscard]] double objective(const Vector& coefficients, const Vector& scores) const;

  /// The problem on a sample of the rows. The indices ascend.
  [[nodiscard]] Problem select_rows(const Indices& rows) const;
  /// The same problem with all other coefficients held at 0. The indices ascend.
  [[nodiscard]] Problem select_columns(const Indices& columns) const;
  /// For the 2-norm: the same problem on the rows' coordinates in some orthonormal basis.
  [[nodiscard]] Problem on_orthonormal_features(MatrixPtr features) const;
};

/// A smaller problem that has the same optimum.
struct StandIn {
  Problem problem;
  /// From its coefficients to the original's; empty if they are the same.
  std::function<Vector(const Vector&)> lift = {};
};

}  // namespace wasserfit
