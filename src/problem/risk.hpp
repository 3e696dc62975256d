// The rows' part of the objective, in its three forms. Each knows its worst case and its dual.
// Scores are margins or residuals, and weights are positive and add up to 1.
#pragma once

#include <variant>

#include "linalg/types.hpp"
#include "problem/losses/loss_function.hpp"

namespace wasserfit {

/// A point of the dual problem, which is also a plan for the adversary.
struct Multipliers {
  /// The loss's slope at each row, times the share of the row that keeps its label.
  Vector kept;
  /// Empty unless labels flip: the slope at the negated margin times the share flipped, and that
  /// share.
  Vector flipped = {};
  Vector shares = {};

  /// The objective's derivative by each row's score, per unit of weight.
  [[nodiscard]] Vector slopes() const { return flipped.size() > 0 ? kept - flipped : kept; }

  /// A factor in [0, 1] keeps the point in its domain.
  void scale(double factor) {
    for (Vector* part : {&kept, &flipped, &shares}) *part *= factor;
  }
};

/// Theorem 4(ii), and Theorem 14(ii) with exact labels: the mean of L(score).
struct MeanLoss {
  LossPtr loss;

  [[nodiscard]] double worst_case(const Vector& scores, const Vector& weights, double budget,
                                  double size) const;
  void clip(Multipliers& multipliers, const Vector& weights) const;
  [[nodiscard]] Multipliers room(const Multipliers& multipliers) const;
  [[nodiscard]] double dual_value(const Multipliers& multipliers, const Vector& weights) const;
};

/// Theorem 14(ii): the mean of max(L(margin), L(-margin) - flip_cost price).
struct LossWithFlips {
  LossPtr loss;
  double flip_cost;  ///< the label cost times the loss's Lipschitz modulus

  [[nodiscard]] double best_price(const Vector& scores, const Vector& weights, double budget,
                                  double size) const;
  [[nodiscard]] double worst_case(const Vector& scores, const Vector& weights, double budget,
                                  double size) const;
  void clip(Multipliers& multipliers, const Vector& weights) const;
  [[nodiscard]] Multipliers room(const Multipliers& multipliers) const;
  [[nodiscard]] double dual_value(const Multipliers& multipliers, const Vector& weights) const;
};

/// The root of the squared loss's worst case over the type-2 ball.
struct RootMeanSquare {
  [[nodiscard]] static double worst_case(const Vector& scores, const Vector& weights, double budget,
                                         double size);
  static void clip(Multipliers& multipliers, const Vector& weights);
  [[nodiscard]] static Multipliers room(const Multipliers& multipliers);
  [[nodiscard]] static double dual_value(const Multipliers& multipliers, const Vector& weights);
};

/// - `worst_case`: the objective at these scores, for the best price that is at least `size`.
/// - `clip`: moves multipliers into the dual's domain.
/// - `room`: how freely each slope can move within it; 0 at its edge.
/// - `dual_value`: minus the mean conjugate.
using Risk = std::variant<MeanLoss, LossWithFlips, RootMeanSquare>;

/// slope score + offset - price_cost price
struct AffinePiece {
  double slope;
  double offset;
  double price_cost = 0;
  /// Per unit of its multiplier, what it adds to `Multipliers`.
  double kept = 0;
  double flipped = 0;
  double share = 0;
};

/// The pieces whose largest is a row's term, before any softening: those with the label kept, then
/// those with it flipped. The loss must have pieces.
std::vector<AffinePiece> affine_pieces(const Risk& risk);

Multipliers zero_multipliers(const Risk& risk, Index rows);

/// Null for RootMeanSquare.
const LossFunction* loss_of(const Risk& risk);
double lipschitz(const Risk& risk);
/// A mean square, or its root.
bool is_least_squares(const Risk& risk);
/// Whether the objective has kinks in the scores: from the loss, or from flips.
bool has_kinks(const Risk& risk);
/// 0 unless labels can flip.
double flip_cost(const Risk& risk);

}  // namespace wasserfit
