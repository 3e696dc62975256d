#include "fit/linear_coordinates.hpp"

#include <cmath>
#include <utility>

#include "linalg/dense_matrix.hpp"
#include "linalg/vectors.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {

Moments checked_moments(const Matrix& matrix, const Vector& weights, Index first_row) {
  Moments moments = matrix.moments(weights);
  if (std::isfinite(moments.variances.sum() + moments.means.squaredNorm())) return moments;
  require_finite(matrix, first_row);
  throw InvalidInput("the features have values too large to square (above 1e150); rescale them");
}

Vector deviations_of(const Moments& moments, const Options& options) {
  Vector deviations = moments.variances.cwiseSqrt();
  deviations(picking(options.indicators)).setOnes();
  return deviations;
}

LinearCoordinates::LinearCoordinates(MatrixPtr matrix, const Vector& weights,
                                     const Options& options, const Moments* population)
    : matrix_(std::move(matrix)),
      intercept_(options.fit_intercept),
      shifts_(Vector::Zero(matrix_->columns())) {
  Moments moments = population != nullptr ? *population : checked_moments(*matrix_, weights);
  if (options.standardize) {
    deviations_ = deviations_of(moments, options);
    if (!intercept_) find_intercept_column(moments);
  }
  set_scales(moments, options);
  const std::optional<Mixing> mixing =
      find_mixing(options, scales_.cwiseProduct(moments.variances.cwiseSqrt()));
  if (!mixing) {
    drop_unused_columns(moments);
    Vector shifts = intercept_ ? moments.means : Vector::Zero(scales_.size());
    matrix_ = matrix_->centred(shifts, moments.variances);
    moments.means -= shifts;
    if (kept_) {
      shifts_(picking(*kept_)) = shifts;
    } else {
      shifts_ = shifts;
    }
  } else {
    moments = mix(*mixing, moments, weights, options.standardize);
  }
  sizes_ = scales_.cwiseProduct((moments.variances + moments.means.cwiseAbs2()).cwiseSqrt());
  spreads_ = intercept_ ? scales_.cwiseProduct(moments.variances.cwiseSqrt()) : sizes_;
}

// Under `standardize` a constant column cannot move, which makes it an intercept.
void LinearCoordinates::find_intercept_column(const Moments& moments) {
  for (Index j = 0; j < moments.means.size() && !intercept_; ++j) {
    if (moments.variances[j] > 0 || moments.means[j] == 0) continue;
    intercept_column_ = {j, moments.means[j]};
    intercept_ = true;
  }
}

void LinearCoordinates::set_scales(const Moments& moments, const Options& options) {
  const Index features = matrix_->columns();
  scales_.setZero(features);
  fixed_.setConstant(features, false);
  for (Index j = 0; j < features; ++j) {
    if (moments.variances[j] == 0 && (intercept_ || moments.means[j] == 0)) continue;
    const double cost = options.feature_costs.empty() ? 1 : options.feature_costs[j];
    fixed_[j] = cost == infinity || options.radius == 0.0;
    scales_[j] = (fixed_[j] ? 1 : cost) / (options.standardize ? deviations_[j] : 1);
  }
}

Moments LinearCoordinates::mix(const Mixing& mixing, const Moments& moments, const Vector& weights,
                               bool standardize) {
  const Index features = matrix_->columns();
  // Without `standardize` even a constant feature can move, and its coefficient can be of use.
  if (!standardize) scales_.setOnes();
  mixing_ = mixing.matrix * scales_.asDiagonal();
  if (intercept_) shifts_ = moments.means;
  Eigen::MatrixXd mixed(matrix_->rows(), features);
  Vector made = shifts_;
  const MatrixPtr centred = matrix_->centred(made, moments.variances);
  for (Index j = 0; j < features; ++j) {
    checkpoint();
    const Vector combination = mixing_.row(j);
    centred->multiply(combination.data(), mixed.col(j).data());
    mixed.col(j).array() -= combination.dot(shifts_ - made);
  }
  matrix_ = make_matrix(std::move(mixed));
  scales_.setOnes();
  fixed_.setConstant(true).head(mixing.penalised).setConstant(false);
  return checked_moments(*matrix_, weights);
}

// Hashed text has mostly empty columns, and images have blank borders.
void LinearCoordinates::drop_unused_columns(Moments& moments) {
  const Index unused = (scales_.array() == 0).count();
  const bool small = matrix_->pass_cost() <= 8 * kMostPackedEntries;
  const bool hollow = static_cast<double>(unused) > matrix_->pass_cost() / 50;
  if (unused == scales_.size() || 8 * unused < scales_.size() || !(small || hollow)) return;
  const Indices& kept = kept_.emplace(nonzeros(scales_));
  matrix_ = matrix_->select_columns(kept);
  fixed_ = fixed_(picking(kept)).eval();
  for (Vector* values : {&scales_, &moments.means, &moments.variances}) {
    *values = (*values)(picking(kept)).eval();
  }
}

Design LinearCoordinates::design(Vector signs) const {
  return {matrix_, scales_, intercept_, std::move(signs)};
}

Vector LinearCoordinates::column_sizes() const {
  Vector sizes = Vector::Ones(sizes_.size() + (intercept_ ? 1 : 0));
  sizes.head(sizes_.size()) = sizes_;
  return sizes;
}

Penalty LinearCoordinates::penalty(bool any_moves) const {
  Penalty penalty;
  for (Index j = 0; j < scales_.size(); ++j) {
    if (scales_[j] != 0) (fixed_[j] || !any_moves ? penalty.free : penalty.penalised).push_back(j);
  }
  if (intercept_) penalty.free.push_back(scales_.size());
  return penalty;
}

Vector LinearCoordinates::spreads() const { return fixed_.select(0, spreads_); }

Vector LinearCoordinates::to_solver_units(std::span<const double> coefficients, double intercept,
                                          double offset) const {
  if (mixing_.size() > 0) return {};
  const auto given = as_vector(coefficients);
  const Vector used = kept_ ? Vector(given(picking(*kept_))) : Vector(given);
  Vector solved(scales_.size() + (intercept_ ? 1 : 0));
  solved.head(scales_.size()) = (scales_.array() != 0).select(used.cwiseQuotient(scales_), 0);
  if (intercept_column_) {
    const auto [column, value] = *intercept_column_;
    intercept = given[column] * (value - shifts_[column]);
  }
  if (intercept_) solved.tail(1)[0] = intercept - offset + given.dot(shifts_);
  return solved;
}

Vector LinearCoordinates::pull_back(Vector slopes, double by_intercept,
                                    const Vector& centre) const {
  slopes += by_intercept * (centre - shifts_);
  if (mixing_.size() > 0) slopes = mixing_ * slopes;
  if (kept_) slopes = slopes(picking(*kept_)).eval();
  Vector pulled = Vector::Constant(scales_.size() + (intercept_ ? 1 : 0), by_intercept);
  pulled.head(scales_.size()) = slopes.cwiseProduct(scales_);
  return pulled;
}

double LinearCoordinates::to_data_units(const Vector& solved, double offset,
                                        std::span<double> coefficients) const {
  Eigen::Map<Vector> result(coefficients.data(), std::ssize(coefficients));
  // Adding 0 turns -0 into 0.
  const Vector scaled = solved.head(scales_.size()).cwiseProduct(scales_).array() + 0.0;
  if (mixing_.size() > 0) {
    result = mixing_.transpose() * scaled;
  } else if (kept_) {
    result.setZero()(picking(*kept_)) = scaled;
  } else {
    result = scaled;
  }
  if (!intercept_) return 0;
  const double intercept = solved[scales_.size()] + (offset - result.dot(shifts_));
  if (!intercept_column_) return intercept;
  result[intercept_column_->first] = intercept / intercept_column_->second;
  return 0;
}

}  // namespace wasserfit
