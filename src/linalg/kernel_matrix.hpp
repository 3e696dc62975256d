#pragma once

#include <cmath>
#include <limits>
#include <memory>
#include <utility>

#include "linalg/types.hpp"

namespace wasserfit {

/// A positive semidefinite matrix K, known by what it does.
class KernelMatrix {
 public:
  virtual ~KernelMatrix() = default;

  [[nodiscard]] Index order() const { return diagonal_.size(); }
  [[nodiscard]] const Vector& diagonal() const { return diagonal_; }

  /// Of the feature space, which bounds the rank.
  [[nodiscard]] double dimension() const { return dimension_; }

  /// How much of vector' K vector may be rounding errors, of K's own entries too. They decide where
  /// those are huge beside their differences, as for a linear kernel of unscaled features.
  [[nodiscard]] double doubt(const Vector& vector) const {
    return kRounding * vector.head(order()).cwiseAbs2().dot(diagonal_);
  }
  static constexpr double kRounding = 1e-15;

  /// For each row, the first that is the same; or nothing.
  void set_twins(Indices twins) { twins_ = std::move(twins); }

  /// At least `length`, whatever the rounding. The entries of twins cancel exactly.
  [[nodiscard]] double length_at_most(Vector vector) const {
    for (Index i = 0; i < std::ssize(twins_); ++i) {
      if (twins_[i] != i) vector[twins_[i]] += std::exchange(vector[i], 0);
    }
    return std::hypot(length(vector), std::sqrt(doubt(vector)));
  }

  /// K vector. Its zeros may cost nothing.
  [[nodiscard]] virtual Vector multiply(const Vector& vector) const = 0;
  /// The root of vector' K vector: the norm of the function with these coefficients.
  [[nodiscard]] virtual double length(const Vector& vector) const = 0;
  [[nodiscard]] virtual Eigen::MatrixXd block(const Indices& rows,
                                              const Indices& columns) const = 0;

  /// inverse(K + diag(shifts)) vector, if that is as quick as a product; else nothing.
  [[nodiscard]] virtual Vector solve_quickly(const Vector& /*shifts*/,
                                             const Vector& /*vector*/) const {
    return {};
  }

  /// Whether several threads may use it at once.
  [[nodiscard]] virtual bool is_shareable() const { return true; }

 protected:
  explicit KernelMatrix(Vector diagonal, double dimension = std::numeric_limits<double>::infinity())
      : diagonal_(std::move(diagonal)), dimension_(dimension) {}

 private:
  Vector diagonal_;
  double dimension_;
  Indices twins_;
};

using KernelMatrixPtr = std::shared_ptr<const KernelMatrix>;

}  // namespace wasserfit
