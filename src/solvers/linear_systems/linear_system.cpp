#include "solvers/linear_systems/linear_system.hpp"

#include <limits>

#include "linalg/vectors.hpp"
#include "solvers/linear_systems/column_space.hpp"
#include "solvers/linear_systems/conjugate_gradients.hpp"
#include "solvers/linear_systems/heavy_rows.hpp"
#include "solvers/linear_systems/row_space.hpp"

namespace wasserfit {

Curvature::Curvature(Index row_count, Index columns)
    : rows(Vector::Zero(row_count)),
      diagonal(Vector::Zero(columns + 1)),
      columns_with_price(Vector::Zero(columns)) {}

void Curvature::clear() {
  set_zero(rows);
  set_zero(rows_with_price);
  diagonal.setZero();
  columns_with_price.setZero();
  rank_ones.clear();
}

void multiply(const Curvature& curvature, const Design& design, const Vector& vector,
              Vector& result) {
  const Index columns = design.columns();
  const double price = vector[columns];
  const bool priced = curvature.rows_with_price.size() > 0;
  Vector scores;
  design.multiply(vector, scores);
  const double from_rows = sum_rows(scores.size(), 4, [&](auto at) {
    const auto score = at(scores);
    const auto coupling = priced ? at(curvature.rows_with_price) : at.all(0);
    at.set(scores, at(curvature.rows) * score + price * coupling);
    return coupling * score;
  });
  const Vector pulled = design.multiply_transposed(scores);
  result.resize(columns + 1);
  result[columns] =
      from_rows + curvature.diagonal[columns] * price + sum_rows(columns, 5, [&](auto at) {
        const auto coupling = at(curvature.columns_with_price);
        at.set(result, at(pulled) + at(curvature.diagonal) * at(vector) + price * coupling);
        return coupling * at(vector);
      });
  for (const Curvature::RankOne& part : curvature.rank_ones) {
    add_scaled(part.weight * dot(part.direction, vector), part.direction, result);
  }
}

std::unique_ptr<LinearSystem> make_linear_system(const Design& design, SystemKind kind) {
  if (kind == SystemKind::column_space) return make_column_space_system(design);
  return make_conjugate_gradients(design, kind == SystemKind::row_space
                                              ? make_row_space_preconditioner(design)
                                              : make_heavy_rows_preconditioner(design));
}

double factorisation_cost(const Design& design, SystemKind kind) {
  constexpr double kLargestOrder = 12000;  // 1.1 GiB a matrix
  const auto rows = static_cast<double>(design.rows());
  const auto columns = static_cast<double>(design.columns());
  const double order = kind == SystemKind::column_space ? columns : rows;
  if (kind == SystemKind::iterative || order > kLargestOrder)
    return std::numeric_limits<double>::infinity();
  const double cholesky = order * order * (order / 12 + 8);
  if (kind == SystemKind::column_space) return design.matrix().column_gram_cost() + cholesky;
  // Its solves are refined, which takes some twenty passes a step.
  return design.matrix().column_gram_cost() * rows / columns + cholesky +
         20 * (design.matrix().pass_cost() + 2 * order * order);
}

SystemKind cheapest_exact_system(const Design& design) {
  // With few columns either is quick, and the method should not change with the number of rows.
  constexpr Index kFewColumns = 64;
  if (design.columns() <= kFewColumns) return SystemKind::column_space;
  const double by_columns = factorisation_cost(design, SystemKind::column_space);
  const double by_rows = factorisation_cost(design, SystemKind::row_space);
  if (std::isinf(by_columns) && std::isinf(by_rows)) return SystemKind::iterative;
  return by_columns <= by_rows ? SystemKind::column_space : SystemKind::row_space;
}

}  // namespace wasserfit
