#pragma once

#include <map>

#include "fit/formulation.hpp"
#include "solvers/solve.hpp"

namespace wasserfit {

/// One output's optima over a grid. Each starts from its neighbours, and a smaller label cost costs
/// one pass over the data as long as no flip pays.
class Path {
 public:
  /// The formulation outlives it.
  Path(const Formulation& formulation, Index output);

  /// The radii descend, and for each the label costs.
  const Solution& advance(Ball ball);
  /// From the last solution's coefficients to the formulation's.
  [[nodiscard]] Vector lift(const Vector& coefficients) const;

 private:
  // The last two optima at one label cost.
  struct Trail {
    Solution last = {};
    double last_radius = 0;
    Vector earlier = {};
    double earlier_radius = 0;
  };

  [[nodiscard]] Solution solve_at(Ball ball);
  [[nodiscard]] Hints hints_at(Ball ball) const;

  const Formulation& formulation_;
  const Options& options_;
  Index output_;
  std::map<double, Trail> trails_;
  /// For least squares: the one factorisation of the data that serves the whole path.
  std::optional<StandIn> compressed_;
  KernelMemory memory_;
  double only_sign_ = 0;  // of the rows' class, if they lack the other
};

}  // namespace wasserfit
