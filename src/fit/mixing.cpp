#include "fit/mixing.hpp"

#include <Eigen/QR>

#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

using Factorisation = Eigen::ColPivHouseholderQR<Eigen::MatrixXd>;

Eigen::MatrixXd matrix_of(const std::vector<double>& rows, Index columns) {
  return as_vector(rows).reshaped(columns, std::ssize(rows) / columns).transpose();
}

Mixing from_costs(Eigen::MatrixXd costs) {
  // Equilibrated first, so that the units of the features do not decide.
  Eigen::MatrixXd balanced = costs * costs.colwise().norm().cwiseInverse().asDiagonal();
  balanced.rowwise().normalize();
  if (!balanced.allFinite() || !Factorisation(balanced).setThreshold(1e-14).isInvertible())
    throw InvalidInput("a feature_costs matrix must be invertible, and this one is singular");
  const Index features = costs.cols();
  return {std::move(costs), features};
}

// With G P = Q [R S], the penalty ||G w|| is the norm of u = R v + S t, where (v, t) = P' w. So the
// variables become u, which is penalised plainly, and t, which is free.
Mixing from_tikhonov(const Eigen::MatrixXd& tikhonov, const Vector& sizes) {
  const Index features = tikhonov.cols();
  const auto inverses = [](const Eigen::ArrayXd& values) -> Vector {
    return (values > 0).select(values.inverse(), 1);
  };
  const Eigen::MatrixXd balanced =
      tikhonov * inverses(tikhonov.colwise().norm().transpose()).asDiagonal();
  const Index rank = Factorisation(balanced).setThreshold(1e-12).rank();
  // Pivoting on features of one size keeps a large feature from drowning the others.
  const Vector scales = inverses(sizes);
  const Factorisation factors(Eigen::MatrixXd(tikhonov * scales.asDiagonal()));
  Eigen::MatrixXd upper = Eigen::MatrixXd::Identity(features, features);
  upper.topRows(rank) = factors.matrixQR().topRows(rank);
  Eigen::MatrixXd inverse = Eigen::MatrixXd::Identity(features, features);
  upper.triangularView<Eigen::Upper>().solveInPlace(inverse);
  inverse = factors.colsPermutation() * inverse;
  return {(scales.asDiagonal() * inverse).transpose(), rank};
}

}  // namespace

std::optional<Mixing> find_mixing(const Options& options, const Vector& sizes) {
  const Index features = sizes.size();
  if (options.regularization && !options.regularization->tikhonov.empty())
    return from_tikhonov(matrix_of(options.regularization->tikhonov, features), sizes);
  if (options.feature_cost_matrix.empty()) return std::nullopt;
  return from_costs(matrix_of(options.feature_cost_matrix, features));
}

}  // namespace wasserfit
