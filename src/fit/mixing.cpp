#include "fit/mixing.hpp"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>

#include "linalg/passes.hpp"
#include "linalg/symmetric.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

Eigen::MatrixXd matrix_of(const std::vector<double>& rows, Index columns) {
  return as_vector(rows).reshaped(columns, std::ssize(rows) / columns).transpose();
}

void require_invertible(const Eigen::MatrixXd& costs) {
  // Equilibrated first, so that the units of the features do not decide.
  Eigen::MatrixXd balanced = costs * costs.colwise().norm().cwiseInverse().asDiagonal();
  balanced.rowwise().normalize();
  if (!balanced.allFinite() ||
      !(balanced.partialPivLu().matrixLU().diagonal().array().abs() > 1e-14).all()) {
    throw InvalidInput("a feature_costs matrix must be invertible, and this one is singular");
  }
}

// G P = Q [R S], by Gram and Schmidt's method. Unlike Eigen's it can be interrupted, and judges the
// rank by each column's own length while it pivots by another measure.
struct Triangle {
  Triangle(Eigen::MatrixXd columns, const Vector& sizes)
      : order(first_indices(columns.cols())),
        lower(Eigen::MatrixXd::Identity(columns.cols(), columns.cols())) {
    const Index count = columns.cols();
    const Range all{0, columns.rows()};
    const Vector lengths = columns.colwise().norm();
    Vector left = lengths;
    const auto merit = [&](Index j) {
      return left[j] > 1e-12 * lengths[j] ? left[j] / (sizes[j] > 0 ? sizes[j] : 1) : 0;
    };
    for (; rank < count; ++rank) {
      checkpoint();
      const auto best = std::ranges::max_element(order.begin() + rank, order.end(), {}, merit);
      if (merit(*best) == 0) return;
      lower.row(rank).head(rank).swap(lower.row(best - order.begin()).head(rank));
      std::swap(order[rank], *best);
      const Vector unit = columns.col(order[rank]) / (lower(rank, rank) = left[order[rank]]);
      const Blocks blocks(count - rank - 1, 4 * static_cast<double>(all.size() * (count - rank)));
      parallel_for(blocks, [&](Index block) {
        for (Index k = rank + 1 + blocks[block].begin; k <= rank + blocks[block].end; ++k) {
          double* const column = columns.col(order[k]).data();
          const double part = lower(k, rank) =
              reduce_rows(all, [&](auto at) { return std::array{at(unit) * at(column)}; })[0];
          if (part == 0) continue;
          left[order[k]] = std::sqrt(reduce_rows(all, [&](auto at) {
            at.add(column, -part * at(unit));
            return std::array{at(column) * at(column)};
          })[0]);
        }
      });
    }
  }

  Indices order;
  Eigen::MatrixXd lower;  // the transpose of [R S; 0 I]
  Index rank = 0;
};

// The penalty ||G w|| is the norm of u = R v + S t, where (v, t) = P' w. So the variables become u,
// which is penalised plainly, and t, which is free. Pivoting as if the features were of one size
// keeps a large feature from drowning the others.
Mixing from_tikhonov(Eigen::MatrixXd tikhonov, const Vector& sizes) {
  const Index features = sizes.size();
  const Triangle triangle(std::move(tikhonov), sizes);
  Eigen::MatrixXd inverse = Eigen::MatrixXd::Zero(features, features);
  for (Index k = 0; k < features; ++k) inverse(triangle.order[k], k) = 1;
  divide_by_transposed(triangle.lower, inverse);
  return {inverse.transpose(), triangle.rank};
}

}  // namespace

Eigen::MatrixXd invert_costs(const std::vector<double>& costs, Index features) {
  const Eigen::MatrixXd matrix = matrix_of(costs, features);
  require_invertible(matrix);
  return matrix.partialPivLu().inverse();
}

std::optional<Mixing> find_mixing(const Options& options, const Vector& sizes) {
  const Index features = sizes.size();
  if (options.regularization && !options.regularization->tikhonov.empty())
    return from_tikhonov(matrix_of(options.regularization->tikhonov, features), sizes);
  if (options.feature_cost_matrix.empty()) return std::nullopt;
  Mixing mixing{matrix_of(options.feature_cost_matrix, features), features};
  require_invertible(mixing.matrix);
  return mixing;
}

}  // namespace wasserfit
