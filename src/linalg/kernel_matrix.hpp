#pragma once

#include <memory>

#include "linalg/types.hpp"

namespace wasserfit {

/// A positive semidefinite matrix K, known by what it does.
class KernelMatrix {
 public:
  virtual ~KernelMatrix() = default;

  [[nodiscard]] Index order() const { return diagonal_.size(); }
  [[nodiscard]] const Vector& diagonal() const { return diagonal_; }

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
  explicit KernelMatrix(Vector diagonal) : diagonal_(std::move(diagonal)) {}

 private:
  Vector diagonal_;
};

using KernelMatrixPtr = std::shared_ptr<const KernelMatrix>;

}  // namespace wasserfit
