// Every layout's hand-written loops against Eigen's plain products.
#include <gtest/gtest.h>

#include <atomic>

#include "linalg/design.hpp"
#include "linalg/symmetric.hpp"
#include "random_data.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

void expect_close(const Eigen::MatrixXd& actual, const Eigen::MatrixXd& expected) {
  ASSERT_EQ(actual.rows(), expected.rows());
  ASSERT_EQ(actual.cols(), expected.cols());
  EXPECT_LE((actual - expected).norm(), 1e-11 * (1 + expected.norm()));
}

Eigen::MatrixXd whole(const Symmetric& lower) { return lower.selfadjointView<Eigen::Lower>(); }

void expect_acts_like(const Design& design, const Eigen::MatrixXd& plain, RandomData& data) {
  const Vector by_column = data.noise(plain.cols());
  const Vector by_row = data.noise(plain.rows()).cwiseMax(0);  // with zeros, which are skipped
  Vector product;
  design.multiply(by_column, product);
  expect_close(product, plain * by_column);
  expect_close(design.multiply_transposed(by_row), plain.transpose() * by_row);
  expect_close(design.column_squares(by_row), plain.cwiseAbs2().transpose() * by_row);
  Symmetric gram;
  for (const Vector& weights : {by_row, Vector(by_row.array() + 1)}) {
    design.column_gram(weights, gram);
    expect_close(whole(gram) * by_column,
                 plain.transpose() * weights.cwiseProduct(plain * by_column));
  }
  design.row_gram(by_column.cwiseAbs(), gram);
  expect_close(whole(gram) * by_row,
               plain * by_column.cwiseAbs().cwiseProduct(plain.transpose() * by_row));
}

void check_layouts(Index rows, Index columns) {
  RandomData data(rows, columns, 0.6);
  const Vector scales = data.noise(columns);
  const Vector signs = data.noise(rows).cwiseSign();
  Eigen::MatrixXd plain(rows, columns + 1);
  plain << signs.asDiagonal() * data.by_columns * scales.asDiagonal(), signs;
  for (const Features& features : {data.column_major(), data.row_major_floats(), data.sparse()}) {
    const Design design(view_of(features), scales, true, signs);
    expect_acts_like(design, plain, data);
    expect_acts_like(design.select_rows({rows - 1}), plain.bottomRows(1), data);
    expect_acts_like(design.select_columns({columns - 1, columns}), plain.rightCols(2), data);
    const Moments moments =
        design.matrix().moments(Vector::Constant(rows, 1.0 / static_cast<double>(rows)));
    const auto means = data.by_columns.colwise().mean().eval();
    expect_close(moments.means, means.transpose());
    expect_close(moments.variances,
                 (data.by_columns.rowwise() - means).cwiseAbs2().colwise().mean().transpose());
  }
}

TEST(Design, ActsLikeThePlainMatrix) {
  with_threads(2, 1e9, {}, [] {
    for (const auto& [rows, columns] :
         {std::pair{1, 1}, {7, 3}, {33, 17}, {1301, 13}, {340, 330}}) {
      check_layouts(rows, columns);
    }
  });
}

TEST(Cholesky, SolvesSmallLargeAndSingularSystems) {
  for (const auto& [rows, order] : {std::pair{9, 5}, {500, 430}, {10, 20}}) {
    RandomData data(rows, order);
    Symmetric gram;
    view_of(data.column_major())->column_gram(Vector::Ones(rows), gram);
    const Vector right_side = whole(gram) * data.noise(order + 1);
    Cholesky cholesky;
    ASSERT_TRUE(cholesky.factor(gram));
    Vector solution = right_side;
    cholesky.solve(solution);
    expect_close(whole(gram) * solution, right_side);
  }
}

TEST(SparseMatrix, RefusesBrokenStructure) {
  RandomData data(5, 4);
  data.indices[7] = 4;
  EXPECT_THROW(view_of(data.sparse()), InvalidInput);
  data.indices[7] = 3;
  data.starts[2] = 100;
  EXPECT_THROW(view_of(data.sparse()), InvalidInput);
}

TEST(Threads, RunEveryTaskOnceAndPassOnExceptions) {
  std::vector<std::atomic<int>> runs(7);
  with_threads(2, 1e9, {}, [&] {
    EXPECT_THROW(parallel_for(7,
                              [](Index task) {
                                if (task == 6) throw InvalidInput("last");
                              }),
                 InvalidInput);
    for (int round = 0; round < 5000; ++round) parallel_for(7, [&](Index task) { ++runs[task]; });
  });
  for (const auto& count : runs) EXPECT_EQ(count, 5000);
}

}  // namespace
}  // namespace wasserfit
