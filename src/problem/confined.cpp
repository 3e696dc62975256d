#include "problem/confined.hpp"

#include <algorithm>
#include <cmath>

namespace wasserfit {

Confined Confined::select_rows(const Indices& rows) const {
  const Vector kept = weights(picking(rows));
  return {points(Eigen::all, picking(rows)),
          moving,
          costs,
          region,
          limits,
          spreads,
          signs(picking(rows)),
          kept / kept.sum(),
          pieces,
          budget,
          variables,
          unknown};
}

void Confined::keep_scores_down() {
  const double usual = variables.head(moving).cwiseProduct(spreads.head(moving)).norm();
  const Limit limit{Gauge::largest,
                    {.dense = variables.head(width()).transpose() / usual},
                    Vector::Zero(1),
                    true};
  region.limits.push_back(limit);
  limits.push_back(limit);
}

double Confined::steepest_slope() const {
  double steepest = 0;
  for (const RowPiece& piece : pieces) steepest = std::max(steepest, std::abs(piece.slope));
  return steepest;
}

Vector Confined::scores(const Vector& coefficients) const {
  return (points.transpose() * coefficients.head(width())).cwiseProduct(signs);
}

double Confined::cost_of(const Eigen::Ref<const Vector>& move) const {
  double total = 0;
  for (const auto& [range, norm] : costs)
    total += length(move.segment(range.begin, range.size()), norm);
  return total;
}

double Confined::size_of(const Eigen::Ref<const Vector>& coefficients) const {
  double size = 0;
  for (const auto& [range, norm] : costs)
    size = std::max(size, length(coefficients.segment(range.begin, range.size()), dual(norm)));
  return size;
}

Vector Confined::image(const Limit& limit, Index row) const {
  Vector image = limit.map.times(points.col(row)) + limit.offsets;
  if (limit.is_signed) return signs[row] * image;
  if (limit.gauge == Gauge::largest) return image.cwiseMin(0);
  return image / std::max(1.0, limit.size(image));
}

}  // namespace wasserfit
