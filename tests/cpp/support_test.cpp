#include <gtest/gtest.h>

#include <cmath>

#include "networks/spectrum.hpp"
#include "wasserfit/wasserfit.hpp"

namespace wasserfit {
namespace {

// The closed forms of a box, and the cones of a general set, are two independent ways to a result.
TEST(Support, ABoxAgreesWithTheSameSetCutByIdleLimits) {
  constexpr Index kRows = 43;
  const Eigen::MatrixXd values = (1.5 * arbitrary_columns(5, kRows)).cwiseMin(1).cwiseMax(-1);
  const Vector labels = (values.colwise().sum().array() > 0).cast<double>();
  const Dataset data{DenseView<double>{values.data(), kRows, 5}, std::span(labels.data(), kRows)};
  const support::Box box{{-1}, {1}};
  const std::vector<std::vector<support::Set>> same = {
      {box, support::Ball{{0}, 6, 1}},
      {box, support::Ball{{0}, 3}, support::Ellipsoid{{0}, std::vector(10, 0.1)}},
      {box, support::Polyhedron{{1, 1, 0, 0, 0}, {3}}}};
  for (const double norm : {1.0, 2.0, infinity}) {
    Options options{
        .loss = Hinge{}, .radius = 0.2, .norm = norm, .label_cost = 2, .support = {box}};
    const auto [model, summary] = fit(data, options);
    const double optimum = summary.certificates[0].worst_case_loss;
    const double risk = Audit(model, data).bounds(std::array{0.05})[0].upper;
    for (const std::vector<support::Set>& sets : same) {
      options.support = sets;
      const Summary other = fit(data, options).summary;
      EXPECT_TRUE(other.converged());
      EXPECT_NEAR(other.certificates[0].worst_case_loss, optimum, 2e-6 * optimum);
      Audit audit(model, data, options);
      EXPECT_NEAR(audit.worst_case_distribution(0.2).value, optimum, 2e-6 * optimum);
      EXPECT_NEAR(audit.bounds(std::array{0.05})[0].upper, risk, 1e-7);
    }
  }
}

TEST(Support, ARowOutsideIsNamed) {
  const std::vector<double> values = {0, 1, 0.5, 2};
  const std::vector<double> labels = {0, 1};
  try {
    fit({DenseView<double>{values.data(), 2, 2}, labels},
        {.loss = Hinge{}, .support = {support::Box{{0}, {1}}}});
    FAIL();
  } catch (const support::RowOutside& error) {
    EXPECT_EQ(error.row, 1);
    EXPECT_EQ(error.coordinate, 1);
  }
}

}  // namespace
}  // namespace wasserfit
