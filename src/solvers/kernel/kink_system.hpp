// The hinge loss with flips, at a price of (2 + width) / flip_cost, is a tube: it is 0 for margins
// from 1 to 1 + width, and has the slopes -1 and 1 outside. Below a width of 0 the objective is
// linear along rays from the zero model, so no other optimum lies there.
#pragma once

#include "linalg/symmetric.hpp"
#include "problem/problem.hpp"

namespace wasserfit {

/// Besides the slopes, a solution has these two unknowns. The function is reach K amounts.
struct Tube {
  double width = 0;
  double reach = 0;
};

/// A guess at where each row lies: on a piece of the tube, or at one of its two kinks. That makes
/// the conditions for the optimum linear in the width and the reach.
class KinkSystem {
 public:
  /// The guess is read off the tube's slopes. `values` is K times their amounts.
  KinkSystem(const Problem& problem, const Vector& slopes, const Vector& values);

  /// The best tube for the guess, but within a factor of the given one. False if there is no way to
  /// find it.
  [[nodiscard]] bool solve(Tube& tube);
  /// Moves the rows that the last solution contradicts, and counts them.
  Index revise();
  /// Whether that solution is the guess's own, and was not held back.
  [[nodiscard]] bool is_stationary() const { return is_stationary_; }

  [[nodiscard]] Vector coefficients() const;
  [[nodiscard]] const Vector& margins() const { return margins_; }
  [[nodiscard]] Multipliers multipliers() const;

 private:
  enum Place : char { below, lower_kink, inside, upper_kink, above };

  [[nodiscard]] bool factor();
  void move_tube(const Eigen::Matrix3d& products, double flipped);
  [[nodiscard]] double fixed_amount(Index row) const;

  const Problem& problem_;
  const KernelMatrix& kernel_;
  std::vector<Place> places_;
  Indices kinks_;
  Cholesky cholesky_;
  Vector fixed_;         // the amounts of the rows on a piece
  Vector fixed_values_;  // K times them

  Tube tube_;
  bool is_stationary_ = false;
  double transport_ = 0;
  double intercept_ = 0;
  Vector coefficients_;
  Vector slopes_;
  Vector margins_;
};

}  // namespace wasserfit
