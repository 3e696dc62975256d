#pragma once

#include "solvers/linear_systems/linear_system.hpp"

namespace wasserfit {

/// Approximates the inverse of the coefficients' block, A' diag(rows) A + diag(diagonal).
class Preconditioner {
 public:
  virtual ~Preconditioner() = default;

  /// `last_steps` is the length of the last solve, if there was one.
  [[nodiscard]] virtual bool factor(const Curvature& curvature, int last_steps) = 0;
  /// Reads and writes only the coefficients' entries.
  virtual void apply(const Vector& vector, Vector& result) const = 0;
  /// Whether it knows how the rows tie the columns together. Only then do the rows' low-rank parts
  /// leave it positive definite.
  [[nodiscard]] virtual bool is_exact() const = 0;
};

/// Extends the preconditioner to the price and the rank-one parts, and iterates.
std::unique_ptr<LinearSystem> make_conjugate_gradients(const Design& design,
                                                       std::unique_ptr<Preconditioner> block);

}  // namespace wasserfit
