#include "fit/support_checks.hpp"

#include <cmath>

#include "fit/risks.hpp"
#include "problem/require.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

// Rows may be this far outside, relative to the bound, as single precision leaves them.
constexpr double kLeeway = 2e-7;

struct Trespass {
  std::string cause;
  std::optional<Index> coordinate = std::nullopt;
};

std::optional<Trespass> trespass(const Region& region, const Vector& point) {
  for (Index j = 0; j < point.size(); ++j) {
    const double value = point[j];
    if (value >= region.lower[j] && value <= region.upper[j]) continue;
    const bool is_low = value < region.lower[j];
    const double bound = is_low ? region.lower[j] : region.upper[j];
    const double width = region.upper[j] - region.lower[j];
    if (std::abs(value - bound) <=
        kLeeway * std::abs(bound) + (width < infinity ? 1e-12 * width : 0))
      continue;
    return Trespass{
        "is " + to_string(value) + (is_low ? ", below " : ", above ") + to_string(bound), j};
  }
  for (const Limit& limit : region.limits) {
    const Vector image = limit.map.times(point) + limit.offsets;
    const std::string set = "set " + std::to_string(limit.origin);
    if (limit.gauge != Gauge::largest) {
      if (limit.size(image) <= 1 + kLeeway) continue;
      return Trespass{"it is " + to_string(limit.size(image)) +
                      " times as far from the center of " + set + " as that allows"};
    }
    if (image.maxCoeff() <= 0) continue;
    const double excess =
        (image - kLeeway * limit.map.dense.cwiseAbs() * point.cwiseAbs()).maxCoeff();
    if (excess > 0) return Trespass{"A x exceeds b by " + brief(image.maxCoeff()) + " in " + set};
  }
  return std::nullopt;
}

}  // namespace

void read_row(const Matrix& matrix, const Vector& targets, const Indices& all, Index row,
              Vector& point) {
  matrix.read_row(row, all, point.data());
  if (targets.size() > 0) point[matrix.columns()] = targets[row];
}

void require_inside(const Region& region, const Matrix& matrix, const Vector& targets,
                    const Indices& origins) {
  const Indices all = first_indices(matrix.columns());
  Vector point(region.lower.size());
  const auto look = [&](Index row) {
    if (row % 1024 == 0) checkpoint();
    read_row(matrix, targets, all, row, point);
    return trespass(region, point);
  };
  for (Index i = 0; i < matrix.rows(); ++i) {
    std::optional<Trespass> found = look(i);
    if (!found) continue;
    Index outside = 0;
    while (outside < matrix.rows() && look(outside)) ++outside;
    if (outside == matrix.rows() && !region.is_box())
      found->cause += "; no row is inside, and the support may be empty";
    throw support::RowOutside(origins.empty() ? i : origins[i], found->coordinate, matrix.columns(),
                              found->cause);
  }
}

support::Box support::range_of(const Features& features, std::span<const double> targets) {
  const MatrixPtr matrix = view_of(features);
  if (!targets.empty() && std::ssize(targets) != matrix->rows())
    throw InvalidInput("there must be one target a row");
  const Indices all = first_indices(matrix->columns());
  const Vector own = as_vector(targets);
  Vector point(matrix->columns() + (targets.empty() ? 0 : 1));
  Vector lower = Vector::Constant(point.size(), infinity);
  Vector upper = -lower;
  for (Index i = 0; i < matrix->rows(); ++i) {
    read_row(*matrix, own, all, i, point);
    lower = lower.cwiseMin(point);
    upper = upper.cwiseMax(point);
  }
  return {{lower.begin(), lower.end()}, {upper.begin(), upper.end()}};
}

LossPtr make_confined_loss(const Loss& loss) {
  if (is_piecewise_affine(loss)) return make_loss(loss);
  throw InvalidInput(
      "a support set needs a piecewise-affine loss, and " + std::string(name_of(loss)) +
      " is not one; take " +
      (task_of(loss) == Task::classification ? "hinge" : "absolute, epsilon_insensitive, pinball") +
      " or pieces of your own");
}

}  // namespace wasserfit
