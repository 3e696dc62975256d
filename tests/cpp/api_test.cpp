// The public interface, as a C++ user meets it.
#include <gtest/gtest.h>

#include <array>
#include <fstream>
#include <sstream>
#include <thread>
#include <wasserfit/wasserfit.hpp>

namespace wasserfit {
namespace {

constexpr std::array<double, 4> kValues = {-2, -1, 1, 2};
constexpr std::array<double, 4> kLabels = {3, 3, 7, 7};
const DenseView<double> kFeatures{kValues.data(), 4, 1};

TEST(Fit, HingeHasItsClosedForm) {
  const auto [model, summary] = fit({kFeatures, kLabels}, {.loss = Hinge{}, .radius = 0.1});
  EXPECT_TRUE(summary.converged());
  EXPECT_NEAR(summary.certificates[0].worst_case_loss, 0.1, 1e-6);
  EXPECT_LE(summary.certificates[0].lower_bound, 0.1 + 1e-12);
  EXPECT_NEAR(model.coefficients[0], 1, 1e-5);
  EXPECT_EQ(model.classes, (std::vector<Label>{3.0, 7.0}));
  EXPECT_EQ(predict_classes(decision_function(model, kFeatures), 1, false),
            (std::vector<Index>{0, 0, 1, 1}));
}

TEST(Fit, OptionsWorkTogether) {
  const std::array<double, 8> values = {0, 5, 1, 3, 2, 4, 4, 1};
  const std::array<double, 4> classes = {0, 1, 2, 1};
  const std::array<double, 4> weights = {1, 2, 1, 0};
  const Dataset data{DenseView<double>{values.data(), 4, 2}, classes, weights};
  const Options options{.label_cost = 2,
                        .feature_cost_matrix = {1, 0, 1, 2},
                        .standardize = true,
                        .class_weight = {.balanced = true}};
  const auto [model, summary] = fit(data, options);
  EXPECT_TRUE(summary.converged());
  const std::vector<double> shares =
      predict_probabilities(decision_function(model, data.features), 3, false);
  EXPECT_NEAR(shares[0] + shares[1] + shares[2], 1, 1e-12);
  EXPECT_GT(shares[0], 0.5);
}

TEST(Fit, RefusesBadInput) {
  EXPECT_THROW(fit({kFeatures, kLabels}, {.radius = -1}), InvalidInput);
  EXPECT_THROW(fit({kFeatures, std::span(kLabels).first(3)}), InvalidInput);
  EXPECT_THROW(fit({DenseView<double>{}, {}}), InvalidInput);
  EXPECT_THROW(fit({kFeatures, kLabels}, {.loss = PiecewiseAffine{{-1, 1}, {0, 0}}}), InvalidInput);
  EXPECT_THROW(
      decision_function(fit({kFeatures, kLabels}).model, DenseView<double>{kValues.data(), 2, 2}),
      InvalidInput);
}

TEST(Fit, ReportsProgressAndCanBeInterrupted) {
  int steps = 0;
  const Options options{.progress =
                            [&](const Progress& progress) {
                              steps = progress.iteration;
                              std::this_thread::sleep_for(std::chrono::milliseconds(60));
                            },
                        .interrupt = [&] { return steps == 2; }};
  EXPECT_THROW(fit({kFeatures, kLabels}, options), Interrupted);
  EXPECT_EQ(steps, 2);
}

TEST(ModelFile, KeepsTheModelAndRefusesEveryTruncation) {
  const std::filesystem::path path = testing::TempDir() + "wasserfit_api_test.json";
  const Fit saved = fit({kFeatures, kLabels}, {.loss = Pinball{0.7}, .norm = infinity});
  save(saved, path);
  EXPECT_EQ(decision_function(load(path).model, kFeatures),
            decision_function(saved.model, kFeatures));
  EXPECT_EQ(std::get<Pinball>(load(path).model.options.loss).quantile, 0.7);

  std::stringstream text;
  text << std::ifstream(path).rdbuf();
  for (std::size_t size = 0; size + 2 < text.str().size(); size += 7) {
    write_atomically(path, text.str().substr(0, size));
    EXPECT_THROW(load(path), InvalidInput);
  }
  std::filesystem::remove(path);
  EXPECT_THROW(load(path), FileError);
}

TEST(Metrics, CountTiesAsAHalf) {
  const std::vector<Index> truth = {0, 0, 1, 1};
  EXPECT_EQ(metrics::auc(truth, std::vector<double>{0, 1, 1, 2}), 0.875);
  EXPECT_EQ(metrics::accuracy(truth, std::vector<Index>{0, 1, 1, 1}), 0.75);
}

}  // namespace
}  // namespace wasserfit
