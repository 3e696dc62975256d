#include "networks/spectral_tracker.hpp"

#include "networks/spectrum.hpp"

namespace wasserfit {

Vector SpectralTracker::look(const Sheet<float>& weights, Index inputs) {
  const Index count = directions_.cols();
  Sheet<float> directions(weights.columns, count);
  directions.transposed() = directions_.transpose().cast<float>();
  if (images_.columns != count) images_ = {inputs, count};
  const auto work = static_cast<double>(inputs * weights.columns * count);
  share_rows(inputs, work, [&](Range rows) {
    multiply(as_is(weights, weights.columns), rows, directions, images_);
  });
  Sheet<float> returns(weights.columns, count);
  share_rows(weights.columns, work,
             [&](Range rows) { multiply(turned(weights, inputs), rows, images_, returns); });
  returns_ = returns.transposed().transpose().cast<double>();
  rotation_ = directions_.transpose().lazyProduct(returns_);
  return decompose(rotation_).cwiseSqrt();
}

void SpectralTracker::move_on() {
  directions_ = returns_.lazyProduct(rotation_);
  orthonormalise(directions_);
}

double SpectralTracker::cap(Sheet<float>& weights, Index inputs, double eta) {
  constexpr Index kMoreDirections = 16;
  constexpr int kWarmingSteps = 6;
  const Index most = std::min(inputs, weights.columns);
  const auto grow = [&] {
    const Index known = directions_.cols();
    const Index more = std::min(most - known, std::max(known, kMoreDirections));
    directions_.conservativeResize(weights.columns, known + more);
    directions_.rightCols(more) = arbitrary_columns(weights.columns, more, known);
    orthonormalise(directions_);
    for (int step = 0; step < kWarmingSteps; ++step) {
      look(weights, inputs);
      move_on();
    }
  };
  if (directions_.size() == 0) grow();
  Vector sizes = look(weights, inputs);
  while (sizes.size() < most && sizes[sizes.size() - 2] > capping_level(sizes, eta)) {
    grow();
    sizes = look(weights, inputs);
  }
  const double level = capping_level(sizes, eta);
  if (level == 0) {
    weights.transposed().leftCols(inputs).setZero();
    return 0;
  }
  const Index capped = (sizes.array() > level).count();
  const Eigen::MatrixXd leading = rotation_.leftCols(capped);
  const Eigen::MatrixXd scaled = directions_.lazyProduct(leading) *
                                 (1 - level / sizes.head(capped).array()).matrix().asDiagonal();
  Sheet<float> cut(sizes.size(), weights.columns);
  cut.transposed() = scaled.lazyProduct(leading.transpose()).cast<float>();
  share_rows(inputs, static_cast<double>(inputs * cut.values.size()), [&](Range rows) {
    multiply(as_is(images_, cut.rows), rows, cut,
             [&]<class Wide>(Index row, Index column, const Wide& sum) {
               pack_at<Wide>(weights, row, column) -= sum;
             });
  });
  move_on();
  return level;
}

}  // namespace wasserfit
