#pragma once

#include "selection/grid.hpp"
#include "solvers/solve.hpp"

namespace wasserfit {

/// One output's optima over a grid. Each starts from its neighbours, and a smaller label cost costs
/// one pass over the data as long as no flip pays.
class Path {
 public:
  /// The arguments outlive it.
  Path(const Formulation& formulation, const Options& options, const Grid& grid, Index output);

  /// For each radius in turn, each label cost.
  const Solution& next();

 private:
  struct Trail {
    Solution last = {};
    Vector before_last = {};
  };

  [[nodiscard]] Solution solve_at(Index radius, Index cost);
  [[nodiscard]] Hints hints_at(Index radius, Index cost) const;

  const Formulation& formulation_;
  const Options& options_;
  const Grid& grid_;
  Index output_;
  Index done_ = 0;
  std::vector<Trail> trails_;  // one a label cost
  std::optional<Problem> compressed_;
  /// The only class's sign, if the rows lack the other.
  double only_sign_ = 0;
};

}  // namespace wasserfit
