#include <gtest/gtest.h>

#include <algorithm>

#include "audit/transport.hpp"
#include "random_data.hpp"
#include "wasserfit/wasserfit.hpp"

namespace wasserfit {
namespace {

TEST(Audit, TransportOnALineMatchesSorting) {
  RandomData data(1, 1);
  for (const Index count : {1, 2, 40, 200}) {
    Vector left = (3 * data.noise(count)).array().round();
    Vector right = data.noise(count);
    const Eigen::MatrixXd costs =
        (left.replicate(1, count).rowwise() - right.transpose()).cwiseAbs2();
    const Vector masses = Vector::Constant(count, 1 / static_cast<double>(count));
    std::sort(left.begin(), left.end());
    std::sort(right.begin(), right.end());
    EXPECT_NEAR(cheapest_transport(costs, masses, masses), masses.dot((left - right).cwiseAbs2()),
                1e-11);
  }
}

TEST(Audit, TheWorstCaseLiesWithinTheRadiusAndHasTheFitsLoss) {
  RandomData data(150, 6, 0.5);
  const Vector labels = (data.signal().array() > 0).cast<double>();
  for (const Features& features : {data.sparse(), data.row_major_floats()}) {
    const Dataset rows{features, std::span(labels.data(), labels.size())};
    const auto [model, summary] =
        fit(rows, {.loss = Hinge{}, .radius = 0.05, .label_cost = 0.8, .standardize = true});
    Audit audit(model, rows);
    const Distribution worst = audit.worst_case_distribution(0.05);
    const Dataset moved{worst.features.view(), worst.targets, worst.weights};
    const std::array zero = {0.0};
    EXPECT_NEAR(Audit(model, moved).worst_case_loss(zero)[0],
                summary.certificates[0].worst_case_loss, 1e-12);
    EXPECT_LE(audit.distance_to(moved), 0.05 + 1e-12);
    EXPECT_LE(Audit(model, moved).bounds(zero)[0].upper, audit.bounds(std::array{0.05})[0].upper);
    EXPECT_LE(audit.robust_loss(0.05).value, worst.value);
    EXPECT_GT(radius::profile(features, {}), 0);
  }
}

}  // namespace
}  // namespace wasserfit
