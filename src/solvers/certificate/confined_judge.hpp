#pragma once

#include "problem/confined.hpp"
#include "solvers/certificate/bracket.hpp"

namespace wasserfit {

/// For each limit, a column for each of a plan's moves: what leaving the limit would be charged.
using Tolls = std::vector<Eigen::MatrixXd>;

/// Upper bounds on each row's term, which hold at `price`.
struct RowBounds {
  Vector values;
  double price;
};

/// Theorems 4(i) and 14(i): any tolls bound the gain of all moves. The plan must have every piece
/// of every row, and the price is raised as far as the tolls need.
RowBounds bound_rows(const Confined& problem, const Vector& variables, const Plan& plan,
                     const Tolls& tolls);

/// What a plan proves that no model can beat. Minus infinity unless it stays within the region and
/// the budget, and has no slope in the unknown coefficients, all up to rounding.
double plan_bound(const Confined& problem, const Plan& plan, const Vector& variables);

/// `Judge`, with a support set.
class ConfinedJudge : public Bracket {
 public:
  /// `simplest` is the first model to beat, and `objective` a bound on its worst case.
  ConfinedJudge(const Confined& problem, Vector simplest, double objective, double trivial_bound,
                double tolerance, StepCounter& steps);

  /// Coefficients that are negligible are made exactly 0, if that closes the gap too. A box needs
  /// no tolls.
  void offer(const Vector& variables, Plan plan, const Tolls& tolls);
  /// For a box. The price is left to be found.
  void offer(Vector variables);
  /// With a bound on their worst case that is proven.
  void accept(const Vector& variables, double objective);

  [[nodiscard]] const Vector& variables() const { return variables_; }
  /// The one behind the lower bound.
  [[nodiscard]] const Plan& plan() const { return plan_; }

 private:
  void consider(const Vector& variables, const Plan& plan, const Tolls& tolls);

  const Confined& problem_;
  Vector variables_;
  Plan plan_;
};

}  // namespace wasserfit
