// Every method, forced onto the same random problems with no other to fall back on, must reach the
// same certified optimum.
#include "solvers/methods.hpp"

#include <gtest/gtest.h>

#include "fit/linear_coordinates.hpp"
#include "fit/risks.hpp"
#include "problem/constant_model.hpp"
#include "random_data.hpp"
#include "solvers/coordinate/dual_ascent.hpp"
#include "solvers/coordinate/primal_descent.hpp"
#include "solvers/interior_point/interior_point.hpp"
#include "solvers/reductions/exact_labels.hpp"
#include "solvers/reductions/least_squares.hpp"
#include "solvers/reductions/near_flips.hpp"
#include "solvers/reductions/near_kinks.hpp"
#include "solvers/reductions/row_sample.hpp"
#include "solvers/reductions/row_span.hpp"
#include "solvers/reductions/working_set.hpp"

namespace wasserfit {
namespace {

constexpr double kTolerance = 1e-6;

struct Setting {
  Loss loss;
  Norm norm;
  double label_cost;
  double radius;
};

Problem make_problem(RandomData& data, const Setting& setting, bool intercept) {
  const MatrixPtr matrix = view_of(data.sparse());
  Vector weights = data.noise(matrix->rows()).cwiseAbs().array() + 0.5;
  weights /= weights.sum();
  const LinearCoordinates coordinates(matrix, weights, {.fit_intercept = intercept});
  const Vector signal = data.signal();
  const bool classifies = task_of(setting.loss) == Task::classification;
  Problem problem{coordinates.design(classifies ? Vector(signal.cwiseSign()) : Vector()),
                  classifies ? Vector() : signal,
                  weights,
                  make_risk(make_loss(setting.loss), classifies ? setting.label_cost : infinity),
                  coordinates.penalty(true),
                  coordinates.column_sizes()};
  problem.penalty.budget = setting.radius * lipschitz(problem.risk);
  problem.penalty.norm = setting.norm;
  problem.penalty.target_size = classifies ? 0 : 1 / setting.label_cost;
  return problem;
}

Method with_system(SystemKind system) {
  return [system](const Problem& problem, Judge& judge, double start_gap) {
    interior_point(problem, system, judge, start_gap);
  };
}

std::pair<double, double> bounds_from(const Method& method, const Problem& problem) {
  StepCounter steps{.limit = 1000};
  const Vector constant = best_constant_model(problem);
  Judge judge(problem, constant, constant_scores(problem, constant), kTolerance, steps);
  method(problem, judge, 0);
  EXPECT_LE(judge.gap(), kTolerance);
  EXPECT_NEAR(problem.objective(judge.coefficients(), problem.scores(judge.coefficients())),
              judge.objective(), 1e-11);
  return {judge.lower_bound(), judge.objective()};
}

struct Size {
  Index rows = 120;
  Index columns = 40;
  double density = 0.15;
  double radius = 0.02;
  double label_cost = 2;
};

// Runs every loss, norm and label cost that the method `allows`.
void expect_same_optimum(const Method& method, Size size,
                         const std::function<bool(const Problem&)>& allows = {}) {
  const std::vector<Loss> losses = {Logistic{},  Hinge{},    SmoothHinge{},
                                    Squared{},   Huber{0.5}, EpsilonInsensitive{},
                                    Pinball{0.8}};
  unsigned seed = 0;
  int tried = 0;
  for (const Loss& loss : losses) {
    for (const Norm norm : {Norm::one, Norm::two, Norm::max}) {
      for (const double label_cost : {infinity, size.label_cost}) {
        RandomData data(size.rows, size.columns, size.density, ++seed);
        const Problem problem =
            make_problem(data, {loss, norm, label_cost, size.radius}, seed % 5 != 0);
        if (allows && !allows(problem)) continue;
        SCOPED_TRACE(testing::Message() << name_of(loss) << ", seed " << seed);
        const auto [lower, upper] = bounds_from(method, problem);
        const auto [sure_lower, sure_upper] =
            bounds_from(with_system(SystemKind::column_space), problem);
        EXPECT_LE(lower, sure_upper + 1e-12);
        EXPECT_LE(sure_lower, upper + 1e-12);
        ++tried;
      }
    }
  }
  EXPECT_GT(tried, 2);
}

const Method kSure = with_system(SystemKind::column_space);

TEST(Methods, RowSpace) { expect_same_optimum(with_system(SystemKind::row_space), {}); }

TEST(Methods, ConjugateGradients) { expect_same_optimum(with_system(SystemKind::iterative), {}); }

TEST(Methods, DualAscent) {
  expect_same_optimum(
      [](const Problem& problem, Judge& judge, double) { dual_ascent(problem, judge); }, {},
      allows_dual_ascent);
}

// Dense rows go to other methods if labels flip, and for least squares.
TEST(Methods, DualAscentOnDenseRows) {
  expect_same_optimum(
      [](const Problem& problem, Judge& judge, double) { dual_ascent(problem, judge); },
      {.density = 1},
      [](const Problem& problem) {
        return allows_dual_ascent(problem) && flip_cost(problem.risk) == 0 &&
               !is_least_squares(problem.risk);
      });
}

TEST(Methods, PrimalDescent) {
  expect_same_optimum(
      [](const Problem& problem, Judge& judge, double) { primal_descent(problem, judge); }, {},
      allows_primal_descent);
}

TEST(Methods, CompressedLeastSquares) {
  expect_same_optimum([](const Problem& problem, Judge& judge,
                         double) { compressed_least_squares(problem, judge); },
                      {}, [](const Problem& problem) { return loss_of(problem.risk) == nullptr; });
}

TEST(Methods, ExactLabels) {
  expect_same_optimum([](const Problem& problem, Judge& judge,
                         double) { solve_with_exact_labels(problem, judge, 0, kSure); },
                      {.label_cost = 100},
                      [](const Problem& problem) { return flip_cost(problem.risk) > 0; });
}

TEST(Methods, RowSpan) {
  expect_same_optimum([](const Problem& problem, Judge& judge,
                         double) { solve_in_row_span(problem, judge, kSure); },
                      {.rows = 25, .columns = 80}, allows_row_span);
}

TEST(Methods, WorkingSet) {
  expect_same_optimum([](const Problem& problem, Judge& judge,
                         double) { solve_on_working_set(problem, judge, kSure); },
                      {.rows = 40, .columns = 250, .radius = 0.06},
                      [](const Problem& problem) { return problem.penalty.norm == Norm::one; });
}

TEST(Methods, RowSampleThenNearKinks) {
  const auto method = [](const Problem& problem, Judge& judge, double) {
    const double start_gap = start_from_row_sample(problem, judge, kSure);
    EXPECT_GT(start_gap, 0);
    solve_near_kinks(problem, judge, start_gap, kSure);
  };
  expect_same_optimum(
      method, {.rows = 8000, .columns = 3, .density = 1},
      [](const Problem& problem) { return suits_near_kinks(problem, row_sample_error(problem)); });
}

TEST(Methods, RowSampleThenNearFlips) {
  const auto method = [](const Problem& problem, Judge& judge, double) {
    solve_near_flips(problem, SystemKind::column_space, judge,
                     start_from_row_sample(problem, judge, kSure));
    EXPECT_GT(judge.multipliers().shares.sum(), 10);
  };
  expect_same_optimum(method, {.rows = 4000, .columns = 4, .density = 1, .label_cost = 0.3},
                      allows_near_flips);
}

TEST(Methods, ChosenByShape) {
  expect_same_optimum(solve_by_shape,
                      {.rows = 150, .columns = 220, .density = 0.03, .radius = 0.005});
}

// Whatever a method offers, the bound must hold.
TEST(Certificate, RandomMultipliersNeverBeatTheOptimum) {
  const auto method = [](const Problem& problem, Judge& judge, double) {
    kSure(problem, judge, 0);
    RandomData random(1, 1);
    for (const double error : {1e-7, 1e-4, 1e-2, 1.0}) {
      Multipliers multipliers = judge.multipliers();
      for (Vector* part : {&multipliers.kept, &multipliers.flipped, &multipliers.shares}) {
        *part += error * random.noise(part->size());
      }
      EXPECT_LE(dual_bound(problem, multipliers, judge.coefficients()).value, judge.objective());
    }
  };
  expect_same_optimum(method, {.rows = 50, .columns = 5, .density = 1});
}

}  // namespace
}  // namespace wasserfit
