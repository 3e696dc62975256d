#include "solvers/support/move_block.hpp"

namespace wasserfit {
namespace {

// The barrier weight of each of so many linear inequalities.
double weight_among(Index count) { return std::pow(static_cast<double>(count), -0.8); }

cones::Cone cone_for(const Limit& limit) {
  const Index size = limit.map.rows();
  if (limit.gauge == Gauge::largest) return cones::Largest<1>(size, weight_among(size));
  if (limit.gauge == Gauge::one_norm) return cones::OneNorm(size, weight_among(2 * size));
  return cones::TwoNorm(size, 1);
}

// On one coordinate all norms agree, and the 1-norm has the least to eliminate.
cones::Cone cone_for(const MoveCost& cost) {
  const Index size = cost.coordinates.size();
  if (cost.norm == Norm::one || size == 1) return cones::OneNorm(size, weight_among(2 * size));
  if (cost.norm == Norm::max) return cones::Largest<2>(size, weight_among(2 * size));
  return cones::TwoNorm(size, 2);
}

}  // namespace

BlockLayout::BlockLayout(const Confined& problem, bool careful) : moving(problem.moving) {
  for (const Limit& limit : problem.limits) {
    constraints.push_back({cone_for(limit), &limit, {}});
    shape.raising += limit.map.dense.rows() + (limit.gauge == Gauge::largest ? 0 : 1);
  }
  Index costed = 0;
  for (const MoveCost& cost : problem.costs) {
    constraints.push_back({cone_for(cost), nullptr, cost.coordinates});
    shape.sags = shape.sags ||
                 std::visit([](const auto& cone) { return cone.kSags; }, constraints.back().cone);
    costed += cost.coordinates.size();
  }
  // A free coordinate may have nothing on the diagonal.
  shape.dense =
      !problem.region.is_box() && (costed < moving || (!careful && 2 * shape.raising > moving));
  shape.size = moving;
  size = kHead + kInverse * moving + shape.storage();
  for (Constraint& constraint : constraints) {
    constraint.scalars = size;
    std::visit(
        [&](const auto& cone) {
          size += kCone + cone.storage();
          longest = std::max(longest, cone.size);
          degree += cone.degree();
        },
        constraint.cone);
  }
}

}  // namespace wasserfit
