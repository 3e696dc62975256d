#pragma once

#include <optional>

#include "linalg/partial_cholesky.hpp"
#include "linalg/symmetric.hpp"

namespace wasserfit {

/// A preconditioner for K + ridge / weights. It starts cheap, and is improved whenever the products
/// with K since the last time have cost as much as that does: from a low-rank factor of K of
/// growing rank, up to the Cholesky factor of the whole.
class RidgeInverse {
 public:
  /// The kernel outlives it.
  RidgeInverse(const KernelMatrix& kernel, Vector weights);

  /// Once before each product with K.
  void prepare(double ridge);
  [[nodiscard]] Vector apply(const Vector& vector) const;

 private:
  [[nodiscard]] Index next_rank() const;
  [[nodiscard]] bool takes_whole(Index rank) const;
  void factor_whole();
  void factor_low_rank(Index rank);

  const KernelMatrix& kernel_;
  Vector weights_;
  bool is_quick_;
  Vector shifts_;
  std::optional<PartialCholesky> low_rank_;
  Cholesky cholesky_;
  bool is_whole_ = false;
  bool is_factored_ = false;
  double products_ = 0;
};

}  // namespace wasserfit
