#include <gtest/gtest.h>

#include "networks/backpropagation.hpp"
#include "networks/spectral_tracker.hpp"
#include "networks/spectrum.hpp"
#include "wasserfit/operators.hpp"

namespace wasserfit {
namespace {

Sheet<float> arbitrary_sheet(Index rows, Index columns, std::uint64_t seed) {
  Sheet<float> sheet(rows, columns);
  sheet.transposed() = arbitrary_columns(columns, rows, seed).cast<float>();
  return sheet;
}

TEST(Networks, ProductsAgreeWithEigenAtEveryWidth) {
  for (const Index columns : {1, 7, 16, 33, 50, 100}) {
    Sheet<float> left = arbitrary_sheet(13, 21, 1);
    Sheet<float> right = arbitrary_sheet(21, columns, 2);
    Sheet<float> result(13, columns);
    multiply(as_is(left, 21), {0, 13}, right, result);
    EXPECT_TRUE(
        result.transposed().isApprox(right.transposed().lazyProduct(left.transposed()), 1e-5F));
  }
}

void expect_gradients_to_match(Activation activation, const OutputLoss& loss) {
  constexpr Index kRows = 9;
  constexpr double kUnit = 2;
  std::vector layers = {arbitrary_sheet(4, 5, 1), arbitrary_sheet(6, 17, 2),
                        arbitrary_sheet(18, loss.outputs(), 3)};
  const Eigen::MatrixXf inputs = arbitrary_columns(3, kRows, 4).cast<float>();
  const Batch batch{kRows, [&](Index row, float* values, double* targets) {
                      std::copy_n(inputs.col(row).data(), 3, values)[0] = 1;
                      for (Index k = 0; k < loss.outputs(); ++k) targets[k] = row % 3 == k ? 1 : -1;
                      return static_cast<double>(1 + row) / 45;
                    }};
  Backpropagation pass(layers, activation, loss, kUnit, kRows);
  for (std::size_t m = 0; m < layers.size(); ++m) {
    pass.run(batch, true);
    Sheet<float> gradient(layers[m].rows, layers[m].columns);
    pass.use_gradient(m, {0, gradient.rows},
                      [&]<class Wide>(Index row, Index column, const Wide& sum) {
                        pack_at<Wide>(gradient, row, column) = sum;
                      });
    for (Index k = 0; k < gradient.rows * gradient.columns; ++k) {
      constexpr float kNudge = 1.0F / 1024;
      float& weight = layers[m].transposed()(k % gradient.columns, k / gradient.columns);
      const float given = std::exchange(weight, weight + kNudge);
      const double above = pass.run(batch, false);
      weight = given - kNudge;
      const double slope = (above - pass.run(batch, false)) / (2 * kNudge);
      weight = given;
      EXPECT_NEAR(
          loss.curvature(kUnit) * gradient.transposed()(k % gradient.columns, k / gradient.columns),
          slope, 0.01 * (1 + std::abs(slope)))
          << name_of(activation) << ", layer " << m;
    }
  }
}

TEST(Networks, GradientsAgreeWithFiniteDifferences) {
  using Kind = OutputLoss::Kind;
  for (const Activation activation : {Activation::relu, Activation::tanh, Activation::sigmoid,
                                      Activation::softmax, Activation::elu}) {
    expect_gradients_to_match(activation, {Kind::softmax, make_logistic_loss(), 3});
    expect_gradients_to_match(activation, {Kind::margins, make_logistic_loss(), 3});
    expect_gradients_to_match(activation,
                              {Kind::margins, make_piecewise_loss({{-1, 0}, {1, 0}, 1}), 1});
    expect_gradients_to_match(activation, {Kind::residual, nullptr, 1});
    expect_gradients_to_match(activation,
                              {Kind::residual, make_piecewise_loss({{-1, 1}, {0, 0}, 1}), 1});
  }
}

TEST(Networks, TheTrackerEndsWhereTheExactOperatorDoes) {
  Sheet<float> weights = arbitrary_sheet(120, 60, 5);
  Eigen::MatrixXd exact = weights.transposed().cast<double>();
  SpectralTracker tracker;
  std::vector<double> directions;
  for (int step = 0; step < 200; ++step) {
    tracker.cap(weights, 120, 0.2);
    prox(LayerPenalty::spectral, std::span(exact.data(), exact.size()), 120, 0.2, &directions);
  }
  EXPECT_TRUE(weights.transposed().cast<double>().isApprox(exact, 0.01));
  EXPECT_NEAR(spectral_norm(weights.transposed().cast<double>()) / spectral_norm(exact), 1, 0.02);
}

TEST(Networks, AMisleadingGuessDoesNotChangeTheOperator) {
  constexpr Index kOrder = 90;
  Eigen::MatrixXd matrix = Vector::LinSpaced(kOrder, 1, kOrder).asDiagonal();
  const Eigen::MatrixXd weakest = Eigen::MatrixXd::Identity(kOrder, 12);
  std::vector<double> guess(weakest.data(), weakest.data() + weakest.size());
  prox(LayerPenalty::spectral, std::span(matrix.data(), matrix.size()), kOrder, 3, &guess);
  EXPECT_TRUE(matrix.isApprox(
      Eigen::MatrixXd(Vector::LinSpaced(kOrder, 1, kOrder).cwiseMin(kOrder - 2).asDiagonal()),
      1e-9));
}

}  // namespace
}  // namespace wasserfit
