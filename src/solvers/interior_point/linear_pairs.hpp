#pragma once

#include "solvers/interior_point/barrier_term.hpp"

namespace wasserfit {

/// Linear inequalities of equal weight, each with its slack and multiplier. After a step, a
/// multiplier is its aimed value less its conductance times the slack's change.
class LinearPairs {
 public:
  LinearPairs(Eigen::ArrayXd slacks, double weight, double product)
      : weight_(weight),
        slacks_(std::move(slacks)),
        multipliers_(weight * product / slacks_),
        slack_changes_(Eigen::ArrayXd::Zero(slacks_.size())),
        multiplier_changes_(slack_changes_),
        conductances_(slacks_.size()),
        aimed_(slacks_.size()) {}

  [[nodiscard]] double degree() const { return weight_ * static_cast<double>(slacks_.size()); }
  [[nodiscard]] const Eigen::ArrayXd& conductances() const { return conductances_; }
  [[nodiscard]] const Eigen::ArrayXd& aimed() const { return aimed_; }

  void linearise() {
    for_rows(slacks_.size(), 6,
             [&](auto at) { at.set(conductances_, at(multipliers_) / at(slacks_)); });
  }

  void aim(Aim aim) {
    for_rows(slacks_.size(), 8, [&](auto at) {
      const auto correction = aim.correction * at(slack_changes_) * at(multiplier_changes_);
      at.set(aimed_, (weight_ * aim.target - correction) / at(slacks_));
    });
  }

  Forecast follow(Eigen::ArrayXd slack_changes) {
    slack_changes_ = std::move(slack_changes);
    const auto totals = reduce_rows<2>(slacks_.size(), 14, [&](auto at) {
      const auto slack = at(slacks_);
      const auto multiplier = at(multipliers_);
      const auto primal = at(slack_changes_);
      const auto dual = at(aimed_) - multiplier - at(conductances_) * primal;
      at.set(multiplier_changes_, dual);
      return std::array{-primal / slack,     -dual / multiplier, slack * multiplier,
                        primal * multiplier, slack * dual,       primal * dual};
    });
    return {totals[0], totals[1], totals[2], totals[3], totals[4], totals[5]};
  }

  void advance(Step step) {
    for_rows(slacks_.size(), 4, [&](auto at) {
      at.add(slacks_, step.primal * at(slack_changes_));
      at.add(multipliers_, step.dual * at(multiplier_changes_));
    });
  }

 private:
  double weight_;
  Eigen::ArrayXd slacks_;
  Eigen::ArrayXd multipliers_;
  Eigen::ArrayXd slack_changes_;
  Eigen::ArrayXd multiplier_changes_;
  Eigen::ArrayXd conductances_;
  Eigen::ArrayXd aimed_;
};

}  // namespace wasserfit
