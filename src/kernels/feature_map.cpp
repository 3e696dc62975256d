#include "kernels/feature_map.hpp"

#include <algorithm>

#include "kernels/matrices/matrices.hpp"
#include "kernels/rows.hpp"
#include "linalg/partial_cholesky.hpp"
#include "linalg/shuffle.hpp"
#include "linalg/symmetric.hpp"
#include "problem/require.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

constexpr Index kCandidatesAComponent = 8;

Rows draw_frequencies(const KernelFunction& function, const Kernel& kernel, Index width) {
  Rows frequencies{(kernel.components + 1) / 2, width};
  require_memory(static_cast<double>(frequencies.count) * static_cast<double>(width),
                 "the frequencies", "take fewer components, or Nystroem features");
  std::mt19937_64 random(kernel.seed);
  for (Index k = 0; k < frequencies.count; ++k) {
    const Vector frequency = function.draw_frequency(width, random);
    frequencies.values.insert(frequencies.values.end(), frequency.begin(), frequency.end());
  }
  return frequencies;
}

Eigen::Map<const Eigen::MatrixXd> factor_of(const FeatureMap& map) {
  const Index size = map.basis.size();
  if (std::ssize(map.factor) != size * size)
    throw InvalidInput("the factor does not match the support vectors");
  return {map.factor.data(), size, size};
}

}  // namespace

// Nystroem's rows are drawn by what the earlier ones leave unexplained, which wastes none on
// near-duplicates.
FeatureMap draw_feature_map(Basis basis, const Matrix& matrix, const Rows& seen,
                            const Vector& weights) {
  const Kernel kernel = basis.kernel;
  const FunctionPtr function = make_function(kernel.family);
  if (kernel.approximation == Approximation::fourier) {
    basis.vectors = draw_frequencies(
        *function, kernel, function->embed(copy_rows(*view_of(seen.view()), {0})).columns);
    return {std::move(basis), {}, kernel.components};
  }
  const Index components = std::min(kernel.components, seen.count);
  Indices candidates = first_indices(seen.count);
  Shuffler(kernel.seed).operator()(candidates);
  candidates.resize(
      std::min(seen.count, std::max<Index>(2000, kCandidatesAComponent * components)));
  require_memory(2.0 * static_cast<double>(candidates.size()) * static_cast<double>(components),
                 "choosing " + std::to_string(components) + " rows", "take fewer components");
  const RowsPtr rows = embedded_rows(*function, copy_rows(*view_of(seen.view()), candidates));
  const ValuesPtr values = make_pair_values(function, rows, rows);
  const KernelMatrixPtr among = make_cached_kernel(values, checked_diagonal(*values), 0);
  PartialCholesky span(*among, kernel.seed);
  span.add_rows(components, weights(picking(candidates)));
  for (const Index pivot : span.pivots()) basis.support.push_back(candidates[pivot]);
  basis.vectors = copy_rows(matrix, basis.support);
  const Eigen::MatrixXd lower = span.triangle();
  return {std::move(basis), {lower.data(), lower.data() + lower.size()}, components};
}

Eigen::MatrixXd map_features(const FeatureMap& map, const MatrixPtr& rows) {
  Eigen::MatrixXd features = basis_values(map.basis, rows);
  if (map.basis.kernel.approximation == Approximation::fourier || features.size() == 0)
    return features;
  divide_by_transposed(factor_of(map), features);
  return features;
}

Vector on_basis(const FeatureMap& map, const Vector& coefficients) {
  if (map.basis.kernel.approximation == Approximation::fourier) return coefficients;
  return factor_of(map).transpose().triangularView<Eigen::Upper>().solve(coefficients);
}

}  // namespace wasserfit
