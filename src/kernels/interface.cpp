// The public functions that use a kernel without a model.
#include <cmath>

#include "kernels/feature_map.hpp"
#include "kernels/growth.hpp"
#include "kernels/rows.hpp"
#include "problem/require.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

constexpr double kWorkPerValue = 100;

struct Settled {
  Settled(const Kernel& kernel, const Features& features) : matrix(view_of(features)) {
    validate(kernel);
    if (kernel.is_precomputed()) throw InvalidInput("a precomputed kernel has no formula");
    if (matrix->rows() == 0 || matrix->columns() == 0)
      throw InvalidInput("the data has no rows or no features");
    basis = {kernel, matrix->columns()};
    seen = seen_rows(basis, *matrix);
    weights = Vector::Constant(seen.count, 1 / static_cast<double>(seen.count));
    settle_gamma(basis, seen, weights);
  }

  MatrixPtr matrix;
  Basis basis;
  Rows seen;
  Vector weights;
};

}  // namespace

std::vector<double> kernel_matrix(const Kernel& kernel, const Features& left,
                                  const Features& right) {
  std::vector<double> values;
  with_threads(0, kWorkPerValue * (stored_values(left) + stored_values(right)), {}, [&] {
    Settled settled(kernel, right);
    Basis& basis = settled.basis;
    const MatrixPtr rows = view_of(left);
    require(rows->columns() == basis.features, "the width of the first rows",
            "that of the second, " + std::to_string(basis.features),
            static_cast<double>(rows->columns()));
    basis.kernel.approximation = Approximation::none;
    basis.support = first_indices(rows->rows());
    basis.vectors = copy_rows(*rows, basis.support);
    const Eigen::MatrixXd transposed = basis_values(basis, settled.matrix);
    values.assign(transposed.data(), transposed.data() + transposed.size());
  });
  return values;
}

FeatureMap learn_feature_map(const Kernel& kernel, const Features& features) {
  if (kernel.approximation == Approximation::none)
    throw InvalidInput("an exact kernel has no feature map");
  FeatureMap map;
  with_threads(0, kWorkPerValue * stored_values(features), {}, [&] {
    Settled settled(kernel, features);
    map = draw_feature_map(settled.basis, *settled.matrix, settled.seen, settled.weights);
  });
  return map;
}

std::vector<double> transform(const FeatureMap& map, const Features& features) {
  validate(map.basis);
  std::vector<double> values;
  with_threads(0, kWorkPerValue * stored_values(features), {}, [&] {
    const Eigen::MatrixXd mapped = map_features(map, view_of(features));
    values.reserve(mapped.rows() * map.components);
    values.assign(mapped.data(), mapped.data() + mapped.size());
    values.resize(mapped.rows() * map.components);
  });
  return values;
}

std::vector<double> growth(const Kernel& kernel, std::span<const double> distances,
                           const Features& features) {
  Settled settled(kernel, features);
  const Vector squares =
      make_pair_values(make_function(kernels::Linear{}), RowsPtr(RowsPtr(), &settled.seen),
                       RowsPtr(RowsPtr(), &settled.seen))
          ->diagonal();
  if (kernel.approximation == Approximation::fourier)
    settled.basis =
        draw_feature_map(settled.basis, *settled.matrix, settled.seen, settled.weights).basis;
  const Growth bound(settled.basis, {settled.seen.columns, std::sqrt(squares.maxCoeff())});
  std::vector<double> bounds;
  for (const double distance : distances) {
    require(distance >= 0, "distance", "at least 0", distance);
    bounds.push_back(bound(distance));
  }
  return bounds;
}

}  // namespace wasserfit
