// Cross-validation and tables through the public API, where the sanitizers can watch them.
#include <gtest/gtest.h>

#include <cmath>

#include "random_data.hpp"
#include "wasserfit/wasserfit.hpp"

namespace wasserfit {
namespace {

std::span<const double> span_of(const Vector& vector) {
  return {vector.data(), vector.data() + vector.size()};
}

TEST(Selection, AHoldoutScoreIsThatOfASeparateFit) {
  RandomData data(200, 6);
  RandomData other(50, 6, 1, 7);
  const Vector targets = data.signal();
  const Vector truth = other.signal();
  for (const Loss& loss : {Loss(Squared{}), Loss(Huber{})}) {
    const auto [tuned, selection] = cross_validate(
        {data.sparse(), span_of(targets)}, {.loss = loss, .tol = 1e-9},
        {.holdout = Dataset{other.sparse(), span_of(truth)}, .scoring = Scoring::mae});
    for (const Trial& trial : selection.trials) {
      const Fit alone = fit({data.sparse(), span_of(targets)},
                            {.loss = loss, .radius = trial.radius, .tol = 1e-9});
      EXPECT_NEAR(trial.mean,
                  metrics::mae(span_of(truth), decision_function(alone.model, other.sparse())),
                  1e-3);
      EXPECT_GE(trial.mean, selection.trials[selection.best].mean);
    }
    EXPECT_EQ(tuned.model.radius, selection.trials[selection.best].radius);
  }
}

TEST(Selection, ThreadsChangeNothingAndProgressIsComplete) {
  RandomData data(400, 5);
  const Vector classes = data.signal().array().round().min(1.0).max(-1.0);
  Index left = -1;
  const Search search{.radius_count = 4, .repeats = 1, .progress = [&](Index done, Index total) {
                        left = total - done;
                      }};
  const TunedFit one = cross_validate({data.sparse(), span_of(classes)}, {.threads = 1}, search);
  const TunedFit two = cross_validate({data.sparse(), span_of(classes)}, {.threads = 2}, search);
  EXPECT_EQ(left, 0);
  EXPECT_EQ(one.selection.missed, 0);
  EXPECT_EQ(one.fit.model.coefficients, two.fit.model.coefficients);
  for (std::size_t k = 0; k < one.selection.trials.size(); ++k) {
    EXPECT_EQ(one.selection.trials[k].scores, two.selection.trials[k].scores);
  }
}

TEST(Tables, GapsAreFilledFromTheGivenRowsOnly) {
  const std::vector<std::array<Cell, 2>> rows = {{1.0, "a"}, {"NA", "B"}, {"3", "b"}, {8.0, "a"}};
  const TableView view{
      4, 2, {"size", "kind"}, [&](Index row, Index column) { return rows[row][column]; }};
  const TypedTable table = learn_columns(view, {0, 1});
  Schema schema;
  EXPECT_EQ(describe_features(table, schema), (std::vector<Index>{1, 2}));
  EXPECT_EQ(schema.feature_names, (std::vector<std::string>{"size", "kind=a", "kind=B"}));
  const std::vector<double> coefficients = {1, 0, 100};
  const std::vector<double> intercepts = {0};
  EXPECT_EQ(decision_function(coefficients, intercepts, *encode(table)),
            (std::vector<double>{1, 104, 103, 8}));
  const std::vector<Index> training = {0, 1, 2};
  EXPECT_EQ(decision_function(coefficients, intercepts, *encode_as_learnt_from(table, training))[1],
            102);
}

}  // namespace
}  // namespace wasserfit
