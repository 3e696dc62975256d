#include "audit/moved_rows.hpp"

#include <algorithm>

#include "kernels/rows.hpp"
#include "linalg/vectors.hpp"
#include "problem/require.hpp"

namespace wasserfit {

RowMove steepest_row_move(const Subject& subject) {
  const Options& options = subject.options();
  const Geometry& geometry = subject.geometry();
  const Vector features =
      geometry.steepest_move(as_vector(subject.model().coefficients_of(subject.output())));
  if (subject.classifies() || options.label_cost == infinity) return {features};
  // The separable metric is the 1-norm of the two parts' costs.
  const Vector shares =
      steepest_direction(Eigen::Vector2d(subject.feature_size(), 1 / options.label_cost),
                         options.metric == Metric::joint ? geometry.norm() : Norm::one);
  return {shares[0] * features, -shares[1] / options.label_cost};
}

bool moves_fit(const Subject& subject, Index rows) {
  constexpr Index kMostAdded = Index{1} << 22;
  return subject.matrix().sparse_rows() == nullptr ||
         rows * std::ssize(nonzeros(steepest_row_move(subject).features)) <= kMostAdded;
}

Rows moved_rows(const Matrix& matrix, const Indices& rows, const std::vector<double>& steps,
                const Vector& direction) {
  Rows given = copy_rows(matrix, rows);
  if (!given.is_sparse()) {
    Eigen::Map<Eigen::MatrixXd> table(given.values.data(), given.columns, given.count);
    for (Index i = 0; i < given.count; ++i) table.col(i) += steps[i] * direction;
    return given;
  }
  const Indices moving = nonzeros(direction);
  require_memory(2 * static_cast<double>(nonzeros(as_vector(steps)).size()) *
                     static_cast<double>(moving.size()),
                 "the moved rows, which are not sparse,", "audit fewer rows");
  Rows moved{.count = given.count, .columns = given.columns, .row_starts = {0}};
  for (Index i = 0; i < given.count; ++i) {
    auto next = steps[i] != 0 ? moving.begin() : moving.end();
    for (Index k = given.row_starts[i]; k < given.row_starts[i + 1] || next != moving.end();) {
      const Index own = k < given.row_starts[i + 1] ? given.column_indices[k] : given.columns;
      const Index column = next != moving.end() ? std::min(own, *next) : own;
      moved.column_indices.push_back(column);
      moved.values.push_back((own == column ? given.values[k++] : 0) +
                             steps[i] * direction[column]);
      if (next != moving.end() && *next == column) ++next;
    }
    moved.row_starts.push_back(std::ssize(moved.values));
  }
  return moved;
}

}  // namespace wasserfit
