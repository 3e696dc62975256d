#include "partitions/protocol.hpp"

#include "fit/lift.hpp"
#include "kernels/rows.hpp"
#include "linalg/dense_matrix.hpp"

namespace wasserfit {

// A column that is constant in both keeps a variance of exactly 0.
Census& Census::operator+=(const Census& other) {
  rows += other.rows;
  stored += other.stored;
  if (other.weight == 0) return *this;
  if (weight == 0) {
    means = other.means;
    variances = other.variances;
    class_weights.setZero(other.class_weights.size());
  }
  const double share = other.weight / (weight += other.weight);
  const Vector shift = other.means - means;
  means += share * shift;
  variances += share * (other.variances - variances + (1 - share) * shift.cwiseAbs2());
  squared_weight += other.squared_weight;
  class_weights += other.class_weights;
  return *this;
}

Finding& Finding::operator+=(Finding other) {
  if (other.tangent.slopes.size() == 0) return *this;
  if (tangent.slopes.size() == 0) return *this = std::move(other);
  tangent = {tangent.value + other.tangent.value, tangent.slopes + other.tangent.slopes,
             tangent.by_intercept + other.tangent.by_intercept,
             tangent.flipped + other.tangent.flipped};
  if (drawn.empty()) rows = std::move(other.rows), other.rows = {};
  drawn.insert(drawn.end(), other.drawn.begin(), other.drawn.end());
  if (other.rows.count == 0) return *this;
  const Rows more = with_layout(std::move(other.rows), rows.is_sparse());
  for (Index i = 0; i < more.count && rows.is_sparse(); ++i)
    rows.row_starts.push_back(std::ssize(rows.values) + more.row_starts[i + 1]);
  rows.values.insert(rows.values.end(), more.values.begin(), more.values.end());
  rows.column_indices.insert(rows.column_indices.end(), more.column_indices.begin(),
                             more.column_indices.end());
  rows.count += more.count;
  return *this;
}

// A basis depends on the data by its moments alone, which two rows can have.
Basis basis_for(const Census& census, Index features, const Options& options) {
  const auto [means, variances] = census.of_features(features);
  Eigen::MatrixXd rows(2, features);
  rows << (means - variances.cwiseSqrt()).transpose(), (means + variances.cwiseSqrt()).transpose();
  const Sample sample(make_matrix(std::move(rows)), {Eigen::MatrixXd::Zero(1, 2), Vector::Ones(2)},
                      {});
  std::vector<double> coefficients(options.kernel.value().components);
  return Lift(sample, options).settle(sample, 1, coefficients);
}

}  // namespace wasserfit
