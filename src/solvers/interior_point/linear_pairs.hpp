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
        multiplier_changes_(slack_changes_) {}

  [[nodiscard]] double degree() const { return weight_ * static_cast<double>(slacks_.size()); }
  [[nodiscard]] const Eigen::ArrayXd& conductances() const { return conductances_; }
  [[nodiscard]] const Eigen::ArrayXd& aimed() const { return aimed_; }

  void linearise() { conductances_ = multipliers_ / slacks_; }

  void aim(Aim aim) {
    aimed_ =
        (weight_ * aim.target - aim.correction * slack_changes_ * multiplier_changes_) / slacks_;
  }

  template <class Changes>
  Forecast follow(const Changes& slack_changes) {
    slack_changes_ = slack_changes;
    multiplier_changes_ = aimed_ - multipliers_ - conductances_ * slack_changes_;
    return {
        -(slack_changes_ / slacks_).minCoeff(), -(multiplier_changes_ / multipliers_).minCoeff(),
        (slacks_ * multipliers_).sum(),         (multipliers_ * slack_changes_).sum(),
        (slacks_ * multiplier_changes_).sum(),  (slack_changes_ * multiplier_changes_).sum()};
  }

  void advance(Step step) {
    slacks_ += step.primal * slack_changes_;
    multipliers_ += step.dual * multiplier_changes_;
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
