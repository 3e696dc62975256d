#pragma once

#include "linalg/parallel.hpp"
#include "problem/penalty.hpp"
#include "problem/region.hpp"

namespace wasserfit {

/// Some coordinates, whose move costs its norm.
struct MoveCost {
  Range coordinates;
  Norm norm;
};

/// slope score + offset - flip_cost price
struct RowPiece {
  double slope;
  double offset;
  double flip_cost = 0;
  bool flipped = false;
  /// Whether the adversary has a reason to move it.
  bool moves = slope != 0;
};

/// Theorems 4(i) and 14(i), where the adversary stays within a region:
///
///     minimise  budget price + the mean over the rows of the largest, over pieces and moves, of
///               piece(sign coefficients . (point + move), price) - price cost(move).
struct Confined {
  /// A column for each row. An intercept's 1 and a regressor's target are among the coordinates.
  Eigen::MatrixXd points;
  /// The first so many coordinates can move. Those in none of the `costs` move for free.
  Index moving = 0;
  std::vector<MoveCost> costs = {};
  Region region = {};
  /// The region as limits alone.
  std::vector<Limit> limits = {};
  /// Each coordinate's usual size, which is positive.
  Vector spreads = {};

  Vector signs = {};
  Vector weights = {};  ///< they add up to 1
  std::vector<RowPiece> pieces = {};
  double budget = 0;

  /// The coefficients and then the price. Those that are not `unknown` stay as they are.
  Vector variables = {};
  Indices unknown = {};

  [[nodiscard]] Index rows() const { return points.cols(); }
  [[nodiscard]] Index width() const { return points.rows(); }
  [[nodiscard]] Index piece_count() const { return std::ssize(pieces); }
  [[nodiscard]] Confined select_rows(const Indices& rows) const;
  /// Adds the limit that no row's score, by the present coefficients, ends above 0.
  void keep_scores_down();
  [[nodiscard]] double steepest_slope() const;
  [[nodiscard]] Vector scores(const Vector& coefficients) const;
  [[nodiscard]] double cost_of(const Eigen::Ref<const Vector>& move) const;
  /// The least price at which no move gains by these coefficients, free moves aside.
  [[nodiscard]] double size_of(const Eigen::Ref<const Vector>& coefficients) const;
  /// A row's image under a limit. One that rounding has left outside is put on the edge.
  [[nodiscard]] Vector image(const Limit& limit, Index row) const;
};

/// A plan for the adversary, which is a point of the dual problem.
struct Plan {
  /// A share of a row, on one piece.
  struct Part {
    Index row;
    Index piece;
    double share;
    Index column = -1;  ///< of `moves`, if it moves
  };

  std::vector<Part> parts;
  /// Each is a move times the part's share.
  Eigen::MatrixXd moves;
};

}  // namespace wasserfit
