#pragma once

#include "audit/subject.hpp"

namespace wasserfit {

/// The one loss of a network's several outputs, for Theorem 31.
struct JointLoss {
  Vector losses;
  Vector after_flips;  ///< each row's largest, over its classes or its sets of labels
  double slope;        ///< the most that a move of cost 1 adds
};

JointLoss joint_loss_of(const Subject& subject);

}  // namespace wasserfit
