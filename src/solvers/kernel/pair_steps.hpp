// The dual of a piecewise loss at a fixed reach, in the amounts a = -sign weight slope, for which
// the function is reach K a. Its derivative by an amount is the prediction that the row's kink
// wants, less the function's value there. At the optimum, the intercept parts the derivatives of
// the amounts that can rise from those of the amounts that can fall.
#pragma once

#include "problem/problem.hpp"

namespace wasserfit {

/// What the dual knows of each row.
class DualRows {
 public:
  /// The risk is a mean loss with pieces.
  explicit DualRows(const Problem& problem);

  struct Move {
    double wanted;  ///< the prediction; infinite if the amount cannot move that way
    double stop;    ///< the slope at which that changes
  };

  /// Of a row's amount, upward for +1 and downward for -1.
  [[nodiscard]] Move move(Index row, double slope, double direction) const;
  /// A row's amount per unit of its slope.
  [[nodiscard]] const Vector& rates() const { return rates_; }
  /// How far a unit of its own amount lowers the prediction that a row wants.
  [[nodiscard]] double softness(Index row) const {
    return pieces_.softening / std::abs(rates_[row]);
  }

 private:
  const Pieces& pieces_;
  const Vector& targets_;
  Vector rates_;
  std::vector<double> kinks_;
};

/// Some rows, whose slopes move while the others' stay.
struct Block {
  Indices rows = {};
  Eigen::MatrixXd kernel = {};  ///< between them
};

struct PairSteps {
  Index taken;
  double intercept;
};

/// Sequential minimal optimisation: moves amount between the row whose derivative is largest and
/// the partner that gains most, until derivatives overlap by at most `enough`. `values` is K a for
/// all rows, and is left for the caller to update.
PairSteps take_pair_steps(const DualRows& rows, const Block& block, const Vector& values,
                          double reach, bool has_intercept, double enough, Vector& slopes);

}  // namespace wasserfit
