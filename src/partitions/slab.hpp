#pragma once

#include "partitions/protocol.hpp"

namespace wasserfit {

/// Some of a partition's rows, as a fit sees them.
struct Slab {
  MatrixPtr matrix;
  Index first_row;
  /// For each row its number, or its labels.
  Eigen::Map<const Eigen::MatrixXd> targets;
  /// Times the classes' factors. Empty stands for ones.
  Vector weights;
  const Layout& layout;

  [[nodiscard]] Index rows() const { return matrix->rows(); }
  [[nodiscard]] bool classifies() const { return !layout.classes.empty() || layout.labels > 0; }
  [[nodiscard]] Vector all_weights() const {
    return weights.size() > 0 ? weights : Vector::Ones(rows());
  }
  /// +1 or -1, for that output of a classifier.
  [[nodiscard]] double sign(Index output, Index row) const {
    if (layout.labels > 0) return 2 * targets(output, row) - 1;
    return targets(0, row) == layout.classes[layout.classes.size() == 2 ? 1 : output] ? 1 : -1;
  }
};

/// One sweep for each probe.
std::vector<Finding> survey(const Slab& slab, const Question& question, const Options& options);

}  // namespace wasserfit
