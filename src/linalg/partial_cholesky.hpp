#pragma once

#include <random>

#include "linalg/kernel_matrix.hpp"

namespace wasserfit {

/// An orthonormal basis of functions in a kernel's space that grows on demand. Column j of F holds
/// function j's values at the rows, so F F' tends to K from below.
class PartialCholesky {
 public:
  /// The matrix outlives it.
  explicit PartialCholesky(const KernelMatrix& kernel, std::uint64_t seed = 0);

  [[nodiscard]] Index rank() const { return std::ssize(sources_); }
  /// F, until the next change.
  [[nodiscard]] DenseView<double> factor() const;
  /// The diagonal of K - F F', with 0 for rounding errors.
  [[nodiscard]] const Vector& residuals() const { return residuals_; }
  [[nodiscard]] bool is_complete() const { return residuals_.isZero(0); }

  /// Adds the kernel at up to `count` rows, drawn in proportion to priority times residual. With
  /// `greedily`, those for which that is largest.
  void add_rows(Index count, const Vector& priorities, bool greedily = false);
  /// Adds the function with these coefficients, and returns its distance from the span so far.
  double add_function(const Vector& given);

  /// The products of the basis with the function that has these coefficients.
  [[nodiscard]] Vector project(const Vector& coefficients) const;
  /// The coefficients of the function that has these weights in the basis.
  [[nodiscard]] Vector coefficients(const Vector& weights) const;
  /// The row behind each function, or -1.
  [[nodiscard]] Indices pivots() const;
  /// Row j is the projection of the j-th function that was added.
  [[nodiscard]] Eigen::MatrixXd triangle() const;

 private:
  struct Source {
    Index row;
    Vector coefficients = {};  ///< if there is no row
    Vector projection = {};
  };

  Indices draw(Index count, const Vector& priorities, bool greedily);
  void add_batch(const Indices& candidates);
  void reserve(Index columns);
  void lower_residuals(Index first_column);

  const KernelMatrix& kernel_;
  std::mt19937_64 random_;
  Eigen::MatrixXd columns_;  ///< with room to spare
  Vector residuals_;
  std::vector<Source> sources_;
};

}  // namespace wasserfit
