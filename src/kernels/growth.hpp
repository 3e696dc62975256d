#pragma once

#include "kernels/functions/function.hpp"

namespace wasserfit {

/// How far a row moves in feature space, at most, when it moves by a distance as the kernel's
/// scaling sees it (Assumption 25).
class Growth {
 public:
  /// `seen` describes the rows after any warp. Throws InvalidInput if there is no such bound.
  Growth(const Basis& basis, Extent seen);

  double operator()(double distance) const;

  /// The radius in feature space whose worst case bounds that of this one (Theorem 26). Beside a
  /// finite label cost, the budget that is not spent on features keeps its full worth.
  [[nodiscard]] double lift(double radius, double label_cost) const;
  /// The largest radius that is lifted to at most this one, or to nearly the most that any is.
  [[nodiscard]] double lower(double lifted, double label_cost) const;

 private:
  FunctionPtr function_;
  Extent seen_;
  double stretch_;
  std::optional<double> fourier_slope_;
};

}  // namespace wasserfit
