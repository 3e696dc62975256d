#include "problem/region.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/vectors.hpp"
#include "problem/require.hpp"
#include "wasserfit/errors.hpp"
#include "wasserfit/options.hpp"

namespace wasserfit {
namespace {

class Intersection {
 public:
  Intersection(Index features, bool has_target)
      : features_(features),
        size_(features + (has_target ? 1 : 0)),
        region_{Vector::Constant(size_, -infinity), Vector::Constant(size_, infinity)} {}

  void add(const support::Box& box) {
    const Vector lower = each(box.lower, "a box's lower bound");
    const Vector upper = each(box.upper, "a box's upper bound");
    if (lower.hasNaN() || upper.hasNaN()) throw InvalidInput("a box's bounds must not be NaN");
    clip(lower, upper);
  }

  void add(const support::Ball& ball) {
    const Vector center = each(finite(ball.center, "a ball's center"), "a ball's center");
    require(ball.norm == 1 || ball.norm == 2 || ball.norm == infinity, "a ball's norm",
            "1, 2 or inf", ball.norm);
    require(ball.radius >= 0, "a ball's radius", "at least 0, or the set is empty", ball.radius);
    if (ball.norm == infinity || ball.radius == 0 || ball.radius == infinity)
      return clip(center.array() - ball.radius, center.array() + ball.radius);
    add({ball.norm == 1 ? Gauge::one_norm : Gauge::two_norm,
         {first_indices(size_), Vector::Constant(size_, 1 / ball.radius)},
         -center / ball.radius});
  }

  void add(const support::Ellipsoid& ellipsoid) {
    const Vector center =
        each(finite(ellipsoid.center, "an ellipsoid's center"), "an ellipsoid's center");
    const Eigen::MatrixXd shape = matrix(ellipsoid.shape, "an ellipsoid's shape");
    if (shape.rows() == size_ && shape.isDiagonal(0))
      return add({Gauge::two_norm, {first_indices(size_), shape.diagonal()}, -shape * center});
    add({Gauge::two_norm, {.dense = shape}, -shape * center});
  }

  // A face of one coordinate is a side of the box.
  void add(const support::Polyhedron& polyhedron) {
    if (polyhedron.a.empty() && polyhedron.b.empty()) return;
    const Eigen::MatrixXd faces = matrix(polyhedron.a, "a polyhedron's A");
    const Vector bounds = as_vector(polyhedron.b);
    if (faces.rows() != bounds.size())
      refuse_size("a polyhedron's A needs a row for each of the " + std::to_string(bounds.size()) +
                      " entries of b, and a column",
                  polyhedron.a.size());
    Indices slanted;
    for (Index k = 0; k < faces.rows(); ++k) {
      require(bounds[k] > -infinity, "each entry of a polyhedron's b", "a number", bounds[k]);
      const Indices used = nonzeros(faces.row(k));
      if (used.empty() && bounds[k] < 0)
        throw InvalidInput("the support is empty: row " + std::to_string(k) +
                           " of a polyhedron's A is all zeros, and its b is negative");
      if (used.size() > 1 && bounds[k] < infinity) slanted.push_back(k);
      if (used.size() != 1) continue;
      const Index j = used[0];
      const double side = bounds[k] / faces(k, j);
      if (faces(k, j) > 0) region_.upper[j] = std::min(region_.upper[j], side);
      if (faces(k, j) < 0) region_.lower[j] = std::max(region_.lower[j], side);
    }
    if (!slanted.empty())
      add({Gauge::largest,
           {.dense = faces(picking(slanted), Eigen::all)},
           -bounds(picking(slanted))});
  }

  Region of(std::span<const support::Set> sets) {
    for (const support::Set& set : sets) {
      std::visit([&](const auto& kind) { add(kind); }, set);
      ++origin_;
    }
    for (Index j = 0; j < size_; ++j) {
      const double lower = region_.lower[j];
      const double upper = region_.upper[j];
      if (lower <= upper && lower < infinity && upper > -infinity) continue;
      throw InvalidInput(
          "the support is empty: " +
          (j < features_ ? "feature " + std::to_string(j) + " (counted from 0)" : "the target") +
          " must be at least " + to_string(lower) + " and at most " + to_string(upper));
    }
    return std::move(region_);
  }

 private:
  void add(Limit limit) {
    limit.origin = origin_;
    region_.limits.push_back(std::move(limit));
  }

  void clip(const Vector& lower, const Vector& upper) {
    region_.lower = region_.lower.cwiseMax(lower);
    region_.upper = region_.upper.cwiseMin(upper);
  }

  [[noreturn]] void refuse_size(const std::string& need, std::size_t entries) const {
    throw InvalidInput(need + " for each of the " + std::to_string(features_) + " features" +
                       (size_ > features_ ? " and, last, the target" : "") + ", but has " +
                       std::to_string(entries) + " entries");
  }

  static const std::vector<double>& finite(const std::vector<double>& values,
                                           const std::string& what) {
    for (const double value : values) require(std::abs(value) < 1e140, what, "finite", value);
    return values;
  }

  [[nodiscard]] Vector each(const std::vector<double>& values, const std::string& what) const {
    if (values.size() == 1) return Vector::Constant(size_, values[0]);
    if (std::ssize(values) != size_) refuse_size(what + " needs one entry, or one", values.size());
    return as_vector(values);
  }

  [[nodiscard]] Eigen::MatrixXd matrix(const std::vector<double>& values,
                                       const std::string& what) const {
    if (values.empty() || std::ssize(values) % size_ != 0)
      refuse_size(what + " needs a column", values.size());
    return as_vector(finite(values, what)).reshaped(size_, std::ssize(values) / size_).transpose();
  }

  Index features_;
  Index size_;
  Region region_;
  Index origin_ = 0;
};

}  // namespace

Vector LinearMap::times(const Eigen::Ref<const Vector>& vector) const {
  if (is_dense()) return dense.leftCols(vector.size()) * vector;
  return Vector::NullaryExpr(rows(), [&](Index k) {
    return columns[k] < vector.size() ? scales[k] * vector[columns[k]] : 0;
  });
}

Vector LinearMap::transposed_times(const Eigen::Ref<const Vector>& vector, Index count) const {
  if (is_dense()) return dense.leftCols(count).transpose() * vector;
  Vector result = Vector::Zero(count);
  for (Index k = 0; k < rows(); ++k) {
    if (columns[k] < count) result[columns[k]] += scales[k] * vector[k];
  }
  return result;
}

Eigen::MatrixXd LinearMap::as_matrix(Index count) const {
  if (is_dense()) return dense;
  Eigen::MatrixXd matrix = Eigen::MatrixXd::Zero(rows(), count);
  for (Index k = 0; k < rows(); ++k) matrix(k, columns[k]) = scales[k];
  return matrix;
}

double Limit::size(const Vector& image) const {
  if (gauge == Gauge::largest) return std::max(0.0, image.maxCoeff());
  return gauge == Gauge::one_norm ? image.lpNorm<1>() : image.norm();
}

double Limit::support_function(const Eigen::Ref<const Vector>& tolls) const {
  if (gauge == Gauge::largest) return tolls.minCoeff() >= 0 ? 0 : infinity;
  return gauge == Gauge::one_norm ? tolls.lpNorm<Eigen::Infinity>() : tolls.norm();
}

bool Region::is_whole_space() const {
  return is_box() && !lower.array().isFinite().any() && !upper.array().isFinite().any();
}

std::vector<Limit> Region::as_limits(Index count, const Vector& spreads) const {
  Limit box{Gauge::largest, {{}, Vector(2 * count)}, Vector(2 * count)};
  for (Index j = 0; j < count; ++j) {
    for (const double side : {-1.0, 1.0}) {
      const double bound = side < 0 ? lower[j] : upper[j];
      if (!std::isfinite(bound)) continue;
      box.map.scales[std::ssize(box.map.columns)] = side / spreads[j];
      box.offsets[std::ssize(box.map.columns)] = -side * bound / spreads[j];
      box.map.columns.push_back(j);
    }
  }
  box.map.scales.conservativeResize(std::ssize(box.map.columns));
  box.offsets.conservativeResize(std::ssize(box.map.columns));
  std::vector<Limit> all = limits;
  if (box.offsets.size() > 0) all.push_back(std::move(box));
  return all;
}

Region intersect(std::span<const support::Set> sets, Index features, bool has_target) {
  return Intersection(features, has_target).of(sets);
}

support::RowOutside::RowOutside(Index which, std::optional<Index> where, Index features,
                                std::string why)
    : InvalidInput("row " + std::to_string(which) + " (counted from 0) is outside the support: " +
                   (!where ? ""
                    : *where < features
                        ? "feature " + std::to_string(*where) + " "
                        : "the target, which is the last coordinate of a regressor's set, ") +
                   why),
      row(which),
      coordinate(where),
      cause(std::move(why)) {}

std::string_view support::name_of(const Set& set) {
  return std::visit([](const auto& kind) { return kind.name; }, set);
}

support::Set support::set_from_name(std::string_view name) {
  return alternative_named<Set>(name, "the kind of a support set");
}

}  // namespace wasserfit
