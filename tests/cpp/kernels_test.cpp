#include <gtest/gtest.h>

#include "fit/coordinates.hpp"
#include "fit/risks.hpp"
#include "kernels/basis.hpp"
#include "kernels/matrices/matrices.hpp"
#include "kernels/rows.hpp"
#include "linalg/elementary.hpp"
#include "problem/constant_model.hpp"
#include "random_data.hpp"
#include "solvers/kernel/growing_span.hpp"
#include "solvers/kernel/methods.hpp"
#include "solvers/methods.hpp"
#include "wasserfit/wasserfit.hpp"

namespace wasserfit {
namespace {

ValuesPtr values_of(const kernels::Family& family, const Features& features) {
  const MatrixPtr matrix = view_of(features);
  const FunctionPtr function = make_function(family);
  const RowsPtr rows = embedded_rows(*function, copy_rows(*matrix, first_indices(matrix->rows())));
  return make_pair_values(function, rows, rows);
}

void expect_acts_as(const KernelMatrix& kernel, const Eigen::MatrixXd& plain, RandomData& data) {
  EXPECT_TRUE(kernel.diagonal().isApprox(plain.diagonal(), 1e-13));
  const Indices some = {7, 0, 60, 49};
  EXPECT_TRUE(kernel.block(some, some).isApprox(plain(some, some), 1e-13));
  for (const double share : {0.5, 1.0, 1.0, 2.0, 0.0, 1.5, 1.0}) {
    Vector vector = data.noise(plain.rows());
    vector = (vector.array().abs() > share).select(vector, 0);
    EXPECT_TRUE(kernel.multiply(vector).isApprox(plain * vector, 1e-12));
    EXPECT_NEAR(kernel.length(vector), std::sqrt(vector.dot(plain * vector)), 1e-10);
  }
}

TEST(Kernels, ElementaryFunctions) {
  for (int step = -3400; step < 7000; ++step) {
    const double x = 0.0999 * step;
    EXPECT_NEAR(simd::exp_or_zero(x) / std::exp(x), 1, 1e-15);
    EXPECT_NEAR(simd::cos_of_turns(x), std::cos(2 * std::numbers::pi * std::remainder(x, 1)),
                2e-15);
  }
  EXPECT_EQ(simd::exp_or_zero(-infinity), 0);
}

TEST(Kernels, EveryWayOfHoldingTheMatrixActsAlike) {
  for (const double density : {1.0, 0.1}) {
    RandomData data(131, 60, density);
    const Eigen::MatrixXd& rows = data.by_columns;
    const Eigen::MatrixXd plain = Eigen::MatrixXd::NullaryExpr(131, 131, [&](Index i, Index j) {
      return std::exp(-0.02 * (rows.row(i) - rows.row(j)).squaredNorm());
    });
    const ValuesPtr given = make_precomputed_values(
        view_of(DenseView<double>{plain.data(), 131, 131}), first_indices(131));
    for (const ValuesPtr& values : {values_of(kernels::Gaussian{0.02}, data.sparse()), given}) {
      expect_acts_as(*make_stored_kernel(*values, values->diagonal()), plain, data);
      for (const Index columns : {0, 20, 131})
        expect_acts_as(*make_cached_kernel(values, values->diagonal(), 131 * columns), plain, data);
    }
  }
}

TEST(Kernels, TheMinKernelSolvesWithTiesAndZeros) {
  RandomData data(90, 1);
  const Vector places = (4 * data.noise(90)).array().abs().round();
  const Eigen::MatrixXd plain =
      places.replicate(1, 90).cwiseMin(places.transpose().replicate(90, 1));
  const KernelMatrixPtr kernel = make_min_kernel(places);
  expect_acts_as(*kernel, plain, data);
  const Vector shifts = data.noise(90).cwiseAbs();
  const Vector targets = data.noise(90);
  const Vector solution = kernel->solve_quickly(shifts, targets);
  EXPECT_TRUE((plain * solution + shifts.cwiseProduct(solution)).isApprox(targets, 1e-10));
}

using KernelMethod = std::function<void(const Problem&, Judge&, PartialCholesky&)>;

std::pair<double, double> bounds_from(const KernelMethod& method, const Problem& problem) {
  StepCounter steps{.limit = 1000};
  const Vector constant = best_constant_model(problem);
  Judge judge(problem, constant, constant_scores(problem, constant), 1e-6, steps);
  PartialCholesky span(*problem.design.kernel());
  method(problem, judge, span);
  EXPECT_LE(judge.gap(), 1e-6);
  EXPECT_NEAR(problem.objective(judge.coefficients(), problem.scores(judge.coefficients())),
              judge.objective(), 1e-9);
  return {judge.lower_bound(), judge.objective()};
}

// Each quick method by itself, on enough rows for its blocks or its low-rank preconditioner.
TEST(Kernels, TheQuickMethodsAgreeWithTheSureOne) {
  const KernelMethod quick = [](const Problem& problem, Judge& judge, PartialCholesky& span) {
    AscentState state;
    is_least_squares(problem.risk) ? RidgeSpace(problem).solve(problem, judge, 1e-6)
                                   : block_ascent(problem, judge, state, span, 1e-6);
  };
  const KernelMethod sure = [](const Problem& problem, Judge& judge, PartialCholesky& span) {
    solve_in_growing_span(problem, judge, span, solve_by_shape);
  };
  unsigned seed = 0;
  for (const Loss& loss :
       std::vector<Loss>{Hinge{}, SmoothHinge{}, Squared{}, EpsilonInsensitive{}}) {
    for (const bool ridge : {false, true}) {
      SCOPED_TRACE(testing::Message() << name_of(loss) << ", ridge " << ridge);
      const Index rows = std::holds_alternative<Squared>(loss) ? 1010 : 620;
      RandomData data(rows, 2, 1, ++seed);
      const ValuesPtr values = values_of(kernels::Gaussian{0.5}, data.column_major());
      const Vector weights = Vector::Constant(rows, 1 / static_cast<double>(rows));
      const auto coordinates = make_kernel_coordinates(
          make_cached_kernel(values, values->diagonal(), 100 * rows), weights, seed % 3 != 0);
      const Vector signal = data.signal();
      const bool classifies = task_of(loss) == Task::classification;
      const LossPtr function =
          ridge && make_loss(loss) == nullptr ? make_square_loss(1) : make_loss(loss);
      Problem problem{coordinates->design(classifies ? Vector(signal.cwiseSign()) : Vector()),
                      classifies ? Vector() : signal,
                      weights,
                      make_risk(function, infinity),
                      coordinates->penalty(true),
                      coordinates->column_sizes()};
      problem.penalty.budget = ridge ? 0.002 : 0.01;
      problem.penalty.squared = ridge;
      const auto [lower, upper] = bounds_from(quick, problem);
      const auto [sure_lower, sure_upper] = bounds_from(sure, problem);
      EXPECT_LE(lower, sure_upper + 1e-12);
      EXPECT_LE(sure_lower, upper + 1e-12);
    }
  }
}

TEST(Kernels, ThePublicInterface) {
  const std::vector<double> corners = {0, 0, 1, 1, 0, 1, 1, 0};
  const std::vector<double> labels = {0, 0, 1, 1};
  const Dataset data{DenseView<double>{corners.data(), 4, 2}, labels};
  for (const Approximation approximation :
       {Approximation::none, Approximation::fourier, Approximation::nystroem}) {
    const Kernel kernel{kernels::Matern{.nu = 2}, approximation};
    for (const Options& options :
         {Options{.loss = Hinge{},
         .radius = 0.01,
         .kernel = kernel,
         .radius_space = RadiusSpace::input},
          Options{.kernel = kernel, .regularization = Regularization{0.1}}}) {
      const auto [model, summary] = fit(data, options);
      EXPECT_TRUE(summary.converged());
      EXPECT_EQ(predict_classes(decision_function(model, data.features), 1, false),
                (Indices{0, 0, 1, 1}));
    }
  }
}

}  // namespace
}  // namespace wasserfit
