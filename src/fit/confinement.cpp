#include "fit/confinement.hpp"

#include <algorithm>
#include <cmath>

#include "fit/linear_coordinates.hpp"
#include "fit/risks.hpp"
#include "fit/support_checks.hpp"
#include "linalg/vectors.hpp"
#include "problem/require.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

Eigen::ArrayX<bool> cut_coordinates(const Region& region) {
  Vector use = Vector::Zero(region.lower.size());
  for (const Limit& limit : region.limits) {
    if (limit.map.is_dense()) use += limit.map.dense.cwiseAbs().colwise().sum();
    use(picking(limit.map.columns)) += limit.map.scales.cwiseAbs();
  }
  return use.array() > 0;
}

}  // namespace

std::vector<RowPiece> row_pieces(const Pieces& pieces, double flip_cost) {
  std::vector<RowPiece> all;
  for (std::size_t j = 0; j < pieces.slopes.size(); ++j)
    all.push_back({pieces.slopes[j], pieces.offsets[j]});
  for (std::size_t j = 0; j < pieces.slopes.size() && flip_cost < infinity; ++j) {
    if (pieces.slopes[j] != 0)
      all.push_back({-pieces.slopes[j], pieces.offsets[j], flip_cost, true});
  }
  return all;
}

Confinement::Confinement(const Data& data, const Region& region, const Options& options,
                         double label_cost, bool is_audit)
    : region_(region),
      features_(data.matrix.columns()),
      intercept_(options.fit_intercept || is_audit) {
  choose_coordinates(data, options, label_cost, is_audit);
  if (!options.feature_cost_matrix.empty()) {
    mixing_ = as_vector(options.feature_cost_matrix).reshaped(features_, features_).transpose();
    unmixing_ = invert_costs(options.feature_cost_matrix, features_);
  }
  place_rows(data);
  place_region();
  problem_.weights = data.weights;
  problem_.signs.setOnes(problem_.rows());
  problem_.variables.setZero(problem_.width() + 1);
  const Index target = data.targets.size() > 0 ? coordinates_[features_] : -1;
  if (target >= 0) problem_.variables[target] = -units_[target];
  for (Index j = is_audit ? problem_.width() : 0; j <= problem_.width(); ++j) {
    if (j != target) problem_.unknown.push_back(j);
  }
}

void Confinement::choose_coordinates(const Data& data, const Options& options, double label_cost,
                                     bool is_audit) {
  const Index size = region_.lower.size();
  Moments moments = checked_moments(data.matrix, data.weights);
  Vector costs = Vector::Constant(size, label_cost);
  costs.head(features_).setOnes();
  if (!options.feature_costs.empty()) costs.head(features_) = as_vector(options.feature_costs);
  Vector deviations = Vector::Ones(size);
  deviations.head(std::ssize(data.deviations)) = as_vector(data.deviations);
  if (size > features_) {
    const double mean = data.weights.dot(data.targets);
    for (Vector* values : {&moments.means, &moments.variances}) values->conservativeResize(size);
    moments.means[features_] = mean;
    moments.variances[features_] =
        data.weights.dot((data.targets.array() - mean).square().matrix());
  }
  shifts_ = intercept_ ? moments.means : Vector::Zero(size);
  sizes_ = (moments.variances + (moments.means - shifts_).cwiseAbs2()).cwiseSqrt();

  const Eigen::ArrayX<bool> is_cut = cut_coordinates(region_);
  const bool mixes = !options.feature_cost_matrix.empty();
  Indices costed;
  Indices free;
  Indices fixed;
  for (Index j = 0; j < size; ++j) {
    const bool is_mixed = mixes && j < features_;
    if (is_mixed && deviations[j] == 0) {
      region_.lower[j] = region_.upper[j] = moments.means[j];
      deviations[j] = 1;
    }
    const double width = region_.upper[j] - region_.lower[j];
    const bool stays = !is_mixed && (costs[j] == infinity || deviations[j] == 0 || width == 0);
    const bool matters = is_mixed || j == features_ || (is_cut[j] && !stays);
    const bool is_wild = costs[j] == 0 && width == infinity && !stays && !matters;
    if (!is_audit && (is_wild || (sizes_[j] == 0 && !matters))) {
      shifts_[j] = moments.means[j];
      continue;
    }
    // A row's own spread says little about how far a box lets it go.
    if (sizes_[j] == 0) sizes_[j] = width > 0 && width < infinity ? width : 1;
    (stays ? fixed : costs[j] == 0 ? free : costed).push_back(j);
  }

  const Index count = std::ssize(costed);
  const bool apart = count > 0 && costed.back() == features_ && options.metric == Metric::separable;
  const Index together = count - (apart ? 1 : 0);
  if (together > 0) problem_.costs.push_back({{0, together}, norm_from_order(options.norm)});
  if (apart) problem_.costs.push_back({{together, count}, Norm::one});
  problem_.moving = count + std::ssize(free);
  for (const Indices* part : {&costed, &free, &fixed})
    sources_.insert(sources_.end(), part->begin(), part->end());
  units_ = sizes_(picking(sources_));
  units_.head(count) = deviations.cwiseQuotient(costs)(picking(costed));
  coordinates_.assign(size, -1);
  for (Index c = 0; c < std::ssize(sources_); ++c) coordinates_[sources_[c]] = c;
}

void Confinement::place_rows(const Data& data) {
  const Index count = std::ssize(sources_);
  const Index rows = data.matrix.rows();
  const Index width = count + (intercept_ ? 1 : 0);
  require_memory(2 * static_cast<double>(rows * width),
                 "the rows, which a support set makes dense,", "take fewer rows or features");
  Eigen::MatrixXd& points = problem_.points;
  points.resize(width, rows);
  const Indices all = first_indices(features_);
  const Vector factors = units_.cwiseInverse();
  const Blocks blocks(rows, 4 * static_cast<double>(rows * features_));
  parallel_for(blocks, [&](Index block) {
    Vector point(shifts_.size());
    for (Index i = blocks[block].begin; i < blocks[block].end; ++i) {
      read_row(data.matrix, data.targets, all, i, point);
      for (Index c = 0; c < count; ++c)
        points(c, i) = (point[sources_[c]] - shifts_[sources_[c]]) * factors[c];
      if (intercept_) points(count, i) = 1;
    }
  });
  problem_.spreads.setOnes(width).head(count) = sizes_(picking(sources_)).cwiseProduct(factors);
  if (mixing_.size() == 0) return;
  points.topRows(features_) = mixing_ * points.topRows(features_);
  problem_.spreads.head(features_) =
      (mixing_ * problem_.spreads.head(features_).asDiagonal()).rowwise().norm();
}

void Confinement::place_region() {
  Region& region = problem_.region;
  const Index count = std::ssize(sources_);
  const Picking sources = picking(sources_);
  region.lower.setConstant(problem_.width(), -infinity);
  region.upper.setConstant(problem_.width(), infinity);
  std::vector<Limit> limits = region_.limits;
  if (mixing_.size() > 0) {
    limits = region_.as_limits(shifts_.size(), Vector::Ones(shifts_.size()));
  } else {
    region.lower.head(count) = (region_.lower - shifts_)(sources).cwiseQuotient(units_);
    region.upper.head(count) = (region_.upper - shifts_)(sources).cwiseQuotient(units_);
  }
  for (const Limit& limit : limits) {
    if (Limit own = placed(limit); own.offsets.size() > 0) region.limits.push_back(std::move(own));
  }
  problem_.limits = region.as_limits(problem_.moving, problem_.spreads);
}

// A feature that was left out is constant, or not in the limit.
Limit Confinement::placed(const Limit& limit) const {
  Limit own = limit;
  own.offsets += limit.map.times(shifts_);
  LinearMap& map = own.map;
  if (!map.is_dense() && mixing_.size() == 0) {
    for (Index k = 0; k < map.rows(); ++k) {
      const Index coordinate = coordinates_[map.columns[k]];
      map.columns[k] = coordinate < 0 ? problem_.width() : coordinate;
      map.scales[k] *= coordinate < 0 ? 0 : units_[coordinate];
    }
    return own;
  }
  Eigen::MatrixXd matrix = Eigen::MatrixXd::Zero(map.rows(), problem_.width());
  matrix.leftCols(units_.size()) =
      limit.map.as_matrix(shifts_.size())(Eigen::all, picking(sources_)) * units_.asDiagonal();
  if (mixing_.size() > 0) matrix.leftCols(features_) *= unmixing_;
  map = {.dense = matrix};
  if (limit.gauge != Gauge::largest) return own;
  // Each face is measured in the rows' usual moves across it. One that no move crosses goes.
  const Index moving = problem_.moving;
  const Vector sizes =
      (matrix.leftCols(moving) * problem_.spreads.head(moving).asDiagonal()).rowwise().norm();
  const Indices kept = nonzeros(sizes);
  const Vector factors = sizes(picking(kept)).cwiseInverse();
  map.dense = factors.asDiagonal() * matrix(picking(kept), Eigen::all);
  own.offsets = own.offsets(picking(kept)).cwiseProduct(factors).eval();
  return own;
}

Vector Confinement::to_variables(const Vector& coefficients, double intercept) const {
  Vector all = Vector::Constant(shifts_.size(), -1);
  all.head(features_) = coefficients;
  Vector variables = Vector::Zero(problem_.width() + 1);
  variables.head(units_.size()) = all(picking(sources_)).cwiseProduct(units_);
  if (mixing_.size() > 0)
    variables.head(features_) = unmixing_.transpose() * variables.head(features_);
  if (intercept_) variables[units_.size()] = intercept + all.dot(shifts_);
  return variables;
}

Vector Confinement::to_data_units(const Vector& variables) const {
  Vector own = variables.head(units_.size());
  if (mixing_.size() > 0) own.head(features_) = mixing_.transpose() * own.head(features_);
  Vector all = Vector::Zero(features_ + 1);
  all(picking(sources_)) = own.cwiseQuotient(units_).array() + 0.0;  // turns -0 into 0
  all[features_] =
      intercept_ ? variables[units_.size()] - all.head(shifts_.size()).dot(shifts_) : 0;
  return all;
}

Vector Confinement::move_in_data_units(const Eigen::Ref<const Vector>& move) const {
  Vector own = move;
  if (mixing_.size() > 0) own.head(features_) = unmixing_ * own.head(features_);
  Vector change = Vector::Zero(shifts_.size());
  for (Index c = 0; c < own.size(); ++c) change[sources_[c]] = own[c] * units_[c];
  return change;
}

}  // namespace wasserfit
