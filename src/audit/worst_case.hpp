// The adversary's best plans against one function's loss.
#pragma once

#include "audit/ladder.hpp"
#include "audit/subject.hpp"
#include "wasserfit/audit.hpp"

namespace wasserfit {

/// Theorems 4(ii), 14(ii) and 31 for a fixed model. Radii are in its feature space.
class WorstCase {
 public:
  /// The subject outlives it.
  explicit WorstCase(const Subject& subject);

  [[nodiscard]] double value(double radius);
  [[nodiscard]] Distribution distribution(double radius);
  [[nodiscard]] RobustLoss with_whole_rows(double radius) const;

 private:
  // Part of a row, whose margin or residual a move changes by `move` times the subject's size.
  struct Atom {
    Index row;
    double weight;
    bool flipped = false;
    double move = 0;
  };

  void require_no_network() const;
  [[nodiscard]] Vector losses_at(const Vector& points, double sign = 1) const;
  [[nodiscard]] double with_exact_labels(double radius) const;
  [[nodiscard]] Ladder::Rung best_flips(double radius);
  [[nodiscard]] std::vector<Atom> whole_rows() const;
  [[nodiscard]] std::vector<Atom> stretch_residuals(double radius) const;
  [[nodiscard]] std::vector<Atom> flip(Ladder::Rung flips) const;
  bool move_steepest(std::vector<Atom>& atoms, double budget, double allowance) const;
  [[nodiscard]] Distribution as_rows(const std::vector<Atom>& atoms) const;

  const Subject& subject_;
  LossPtr loss_;      ///< null for the squared loss
  double slope_ = 0;  ///< what a unit of budget gains by moves
  Vector losses_;
  double mean_ = 0;
  Vector regrets_;  ///< minus the gain of each flip that beats a move; infinite for the others
  std::optional<Ladder> flips_;
};

}  // namespace wasserfit
