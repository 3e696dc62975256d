#pragma once

#include "problem/losses/loss_function.hpp"

namespace wasserfit {

/// The loss of one row's outputs.
class OutputLoss {
 public:
  enum class Kind {
    residual,  ///< of the one output less the target
    margins,   ///< summed over the outputs, each with its sign of +1 or -1
    softmax,   ///< the cross-entropy of the one output whose sign is +1
  };

  /// A null loss is the square.
  OutputLoss(Kind kind, LossPtr loss, Index outputs)
      : kind_(kind), loss_(std::move(loss)), outputs_(outputs) {}

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] Index outputs() const { return outputs_; }
  /// About its second derivative by a regressor's output in that unit, or by a classifier's.
  [[nodiscard]] double curvature(double unit) const;

  /// For `rows` rows, row after row: writes each one's loss, and turns its scores into the
  /// gradient.
  void evaluate(Index rows, double* scores, const double* targets, double* losses) const;

 private:
  Kind kind_;
  LossPtr loss_;
  Index outputs_;
};

}  // namespace wasserfit
