#pragma once

#include <random>

#include "linalg/types.hpp"

namespace wasserfit {

/// A seeded matrix that can be viewed in every layout.
struct RandomData {
  RandomData(Index rows, Index columns, double density = 1, unsigned seed = 0) : engine(seed) {
    std::bernoulli_distribution stored(density);
    by_columns = Eigen::MatrixXd::Zero(rows, columns);
    for (Index i = 0; i < rows; ++i) {
      for (Index j = 0; j < columns; ++j) {
        if (!stored(engine)) continue;
        by_columns(i, j) = static_cast<float>(0.3 + normal(engine));
        values.push_back(by_columns(i, j));
        indices.push_back(static_cast<std::int32_t>(j));
      }
      starts.push_back(static_cast<std::int32_t>(values.size()));
    }
    by_rows = by_columns.transpose().cast<float>();
  }

  Vector noise(Index size) {
    return Vector::NullaryExpr(size, [&] { return normal(engine); });
  }

  /// A noisy linear function of the first few features.
  Vector signal() {
    const Index used = std::min<Index>(10, by_columns.cols());
    const Vector clean = by_columns.leftCols(used) * noise(used);
    return 2 * std::sqrt(clean.size()) * clean.normalized() + noise(clean.size());
  }

  [[nodiscard]] Features column_major() const {
    return DenseView<double>{by_columns.data(), by_columns.rows(), by_columns.cols(), 1,
                             by_columns.rows()};
  }
  [[nodiscard]] Features row_major_floats() const {
    return DenseView<float>{by_rows.data(), by_columns.rows(), by_columns.cols()};
  }
  [[nodiscard]] Features sparse() const {
    return SparseView<double, std::int32_t>{values, indices, starts, by_columns.cols()};
  }

  std::mt19937 engine;
  std::normal_distribution<double> normal;
  Eigen::MatrixXd by_columns;
  Eigen::MatrixXf by_rows;
  std::vector<double> values;
  std::vector<std::int32_t> indices;
  std::vector<std::int32_t> starts = {0};
};

}  // namespace wasserfit
