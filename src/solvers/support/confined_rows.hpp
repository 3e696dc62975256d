#pragma once

#include <map>

#include "solvers/certificate/confined_judge.hpp"
#include "solvers/support/move_block.hpp"

namespace wasserfit {

/// Pieces x rows: which of them the adversary may use. Each row has one at least.
using Choices = Eigen::Array<bool, Eigen::Dynamic, Eigen::Dynamic>;

/// The rows' part of the interior-point method with a support set. One step calls these in order,
/// and `aim` and `follow` once for each direction that it tries.
class ConfinedRows {
 public:
  /// The problem outlives it. Throws InvalidInput if the state would not fit in memory.
  ConfinedRows(const Confined& problem, const Choices& choices, BlockLayout layout, double product,
               double price);

  /// The total weight of its products.
  [[nodiscard]] double degree() const { return degree_; }

  /// The Newton matrix over all the variables. Only its corner is right if no coefficient is
  /// unknown.
  void linearise(Symmetric& matrix);
  /// The plan's slope by the variables after a step of that length in which they stay as they are,
  /// and which closes that share of the limits' excess.
  Vector aim(Aim aim, double closing, const Vector& variables);
  void follow(const Vector& direction);
  /// At most 1, and `share` of the way to the edge for all rows but those of this much weight.
  [[nodiscard]] Step longest_step(double share, double laggards) const;
  /// The sum of the products after a step, in which no row goes beyond `share` of its own way.
  [[nodiscard]] double products(Step step, double share) const;
  /// The plan's slope after a step of that length in the last direction.
  [[nodiscard]] Vector slope_ahead(double length = 1);
  /// The rows that meet an edge within a third of the last direction stay as they are from now on.
  /// Returns their slope, which the other slopes no longer count.
  Vector rest_laggards();
  void advance(Step step, double share);

  [[nodiscard]] Plan plan() const;
  /// For the same parts.
  [[nodiscard]] Tolls tolls();

 private:
  /// A pack of rows that have the same pieces. Its state is their weights, their signs, their
  /// points, a vector for each link of their star, and their blocks.
  struct Group {
    const Indices* pieces;
    Indices rows;
    Index state;
    Index first_column;
    Index first_lane;
  };
  /// A pack of vectors, each of which adds its weighted outer product to the matrix.
  struct Product {
    const double* vector;
    Index size;
    const double* weight;
    const double* row_weight;
    double factor;
  };
  template <class Pack>
  class View;

  void form_groups(const Choices& choices);
  void list_products();
  void start(double product, double price);
  void add_products(const std::vector<Product>& products, double sign, Symmetric& matrix) const;
  /// Runs `body(view, sums)` on each group, and adds up the `count` sums over groups and lanes.
  template <class Body>
  Vector over_groups(Index count, const Body& body);

  const Confined& problem_;
  BlockLayout layout_;
  Index lanes_;
  std::map<Indices, Indices> rows_by_pieces_;
  std::vector<Group> groups_;
  std::vector<Plan::Part> settled_;  ///< the rows whose one piece does not move
  Index columns_ = 0;
  Vector state_;
  /// For each lane of each group, what lies along the last direction, and its weight.
  std::vector<Forecast> forecasts_;
  Vector weights_;
  std::vector<char> resting_;
  std::vector<Vector> scratch_;
  std::vector<Product> raising_;
  std::vector<Product> lowering_;
  double degree_ = 0;
  double closing_ = 1;
};

}  // namespace wasserfit
