#include "fit/sample.hpp"

#include <algorithm>
#include <utility>

#include "linalg/vectors.hpp"

namespace wasserfit {
namespace {

// `classes` holds each row's position among `count` classes, of which a fold may lack some.
template <class Classes>
void weigh_classes(const Classes& classes, Index count, const ClassWeight& rule, Vector& weights) {
  if (!rule.balanced && rule.values.empty()) return;
  const auto class_of = [&](Index row) { return static_cast<Index>(classes[row]); };
  Vector factors = as_vector(rule.values);
  if (rule.balanced) {
    Eigen::ArrayXd totals = Eigen::ArrayXd::Zero(count);
    for (Index i = 0; i < weights.size(); ++i) totals[class_of(i)] += weights[i];
    factors =
        (totals > 0).select(totals.sum() / static_cast<double>((totals > 0).count()) / totals, 0);
  }
  for (Index i = 0; i < weights.size(); ++i) weights[i] *= factors[class_of(i)];
}

}  // namespace

Sample::Sample(MatrixPtr matrix, Outcomes outcomes, ClassWeight class_weight, Indices origins)
    : matrix_(std::move(matrix)),
      outcomes_(std::move(outcomes)),
      class_weight_(std::move(class_weight)),
      origins_(std::move(origins)) {
  if (!is_multi_label()) {
    weigh_classes(outcomes_.targets.row(0), std::ssize(classes()), class_weight_,
                  outcomes_.weights);
  }
  if (weights().minCoeff() == 0) {
    require_finite(*matrix_);
    const Indices kept = nonzeros(weights());
    matrix_ = matrix_->select_rows(kept, {});
    outcomes_ = outcomes_.select_rows(kept);
    origins_ = this->origins(kept);
  }
  // Weights count rows, unless they are so small that they can only be shares.
  total_weight_ = weights().sum();
  outcomes_.weights /= total_weight_;
  size_ = std::max(total_weight_, 1 / weights().squaredNorm());
}

Vector Sample::signs(Index output) const {
  const Eigen::MatrixXd& targets = outcomes_.targets;
  if (is_multi_label() || outputs() == 1) return 2 * targets.row(output).array() - 1;
  return 2 * (targets.row(0).array() == static_cast<double>(output)).cast<double>() - 1;
}

Vector Sample::label_weights(Index output) const {
  Vector result = weights();
  weigh_classes(outcomes_.targets.row(output), 2, class_weight_, result);
  return result;
}

Vector Sample::weights(Index output) const {
  if (!is_multi_label()) return weights();
  const Vector result = label_weights(output);
  return result / result.sum();
}

double Sample::total_weight(Index output) const {
  return total_weight_ * (is_multi_label() ? label_weights(output).sum() : 1);
}

Indices Sample::origins(Indices rows) const {
  if (origins_.empty()) return rows;
  for (Index& row : rows) row = origins_[row];
  return rows;
}

}  // namespace wasserfit
