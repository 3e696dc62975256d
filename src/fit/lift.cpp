#include "fit/lift.hpp"

#include <algorithm>

#include "fit/linear_coordinates.hpp"
#include "fit/risks.hpp"
#include "kernels/feature_map.hpp"
#include "kernels/matrices/matrices.hpp"
#include "kernels/rows.hpp"
#include "linalg/dense_matrix.hpp"
#include "linalg/memory.hpp"
#include "linalg/vectors.hpp"
#include "problem/require.hpp"
#include "solvers/kernel/methods.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

constexpr Index kFewRows = 600;
constexpr Index kMostRows = 200000;
constexpr Index kCachedValues = Index{1} << 26;
constexpr std::string_view kRemedy =
    "approximate the kernel by random Fourier features or Nystroem features (RandomFourierFeatures "
    "or Nystroem; on the command line, --fourier or --nystroem)";

bool is_min(const Kernel& kernel) { return std::holds_alternative<kernels::Min>(kernel.family); }

bool stores_whole(const Options& options, Index rows) {
  return rows <= kFewRows || needs_whole_kernel(make_loss(options.loss).get());
}

void require_room(const Options& options, Index rows) {
  const Kernel& kernel = options.kernel.value();
  const std::string count = std::to_string(rows) + " rows";
  if (kernel.approximation != Approximation::none)
    return require_memory(kernel_values_held(options, rows), "the features of " + count,
                          "take fewer components");
  if (rows > kMostRows && !is_min(kernel)) {
    throw InvalidInput("an exact kernel fit takes at most " + std::to_string(kMostRows) +
                       " rows, for time and memory, but there are " + count + "; " +
                       std::string(kRemedy));
  }
  if (stores_whole(options, rows))
    require_memory(kernel_values_held(options, rows),
                   "with this loss, the kernel matrix of " + count, kRemedy);
}

std::shared_ptr<KernelMatrix> hold(ValuesPtr values, const Options& options) {
  Vector diagonal = checked_diagonal(*values);
  if (stores_whole(options, diagonal.size()))
    return make_stored_kernel(*values, std::move(diagonal));
  const auto room = static_cast<Index>(memory_limit() / 8 / sizeof(double));
  return make_cached_kernel(std::move(values), std::move(diagonal), std::min(kCachedValues, room));
}

KernelMatrixPtr kernel_matrix_of(Rows seen, const Kernel& kernel, const Options& options) {
  const FunctionPtr function = make_function(kernel.family);
  const RowsPtr rows = embedded_rows(*function, std::move(seen));
  const auto matrix = is_min(kernel) ? make_min_kernel(as_vector(rows->values))
                                     : hold(make_pair_values(function, rows, rows), options);
  if (rows->count <= kMostRows) matrix->set_twins(find_twins(*rows));
  return matrix;
}

// Drops the rows that no output uses, and returns the others.
Indices keep_used(Index outputs, std::vector<double>& coefficients) {
  const auto all = as_vector(coefficients).reshaped(std::ssize(coefficients) / outputs, outputs);
  Indices used = nonzeros(all.cwiseAbs().rowwise().maxCoeff());
  const Eigen::MatrixXd kept = all(picking(used), Eigen::all);
  coefficients.assign(kept.data(), kept.data() + kept.size());
  return used;
}

}  // namespace

double kernel_values_held(const Options& options, Index rows) {
  if (!options.kernel) return 0;
  const auto count = static_cast<double>(rows);
  const auto components = static_cast<double>(options.kernel->components);
  if (options.kernel->approximation == Approximation::fourier) return count * components;
  if (options.kernel->approximation == Approximation::nystroem)
    return count * std::min(count, components);
  if (is_min(*options.kernel)) return count;
  return stores_whole(options, rows) ? count * count / 2
                                     : std::min<double>(count * count, kCachedValues);
}

Lift::Lift(const Sample& sample, const Options& options) {
  const Matrix& matrix = *sample.matrix();
  require_room(options, matrix.rows());
  Basis& basis = map_.basis = {options.kernel.value(), matrix.columns()};
  Index width = 0;
  KernelMatrixPtr exact;
  if (basis.kernel.is_precomputed()) {
    exact =
        hold(make_precomputed_values(sample.matrix(), sample.origins(first_indices(matrix.rows()))),
             options);
  } else {
    set_scaling(sample, options);
    Rows seen = seen_rows(basis, matrix);
    width = seen.columns;
    settle_gamma(basis, seen, sample.weights());
    if (basis.kernel.approximation == Approximation::none) {
      exact = kernel_matrix_of(std::move(seen), basis.kernel, options);
    } else {
      map_ = draw_feature_map(basis, matrix, seen, sample.weights());
    }
  }
  // Mass may move any distance, so no length bounds the rows.
  if (options.radius_space == RadiusSpace::input) growth_.emplace(basis, Extent{width, infinity});
  if (exact) {
    coordinates_ = make_kernel_coordinates(exact, sample.weights(), options.fit_intercept);
    return;
  }
  if (basis.size() == 0)
    throw InvalidInput("the kernel is 0 at every row, so there are no Nystroem features");
  coordinates_ = std::make_shared<LinearCoordinates>(
      make_matrix(map_features(map_, sample.matrix())), sample.weights(),
      Options{.fit_intercept = options.fit_intercept});
}

void Lift::set_scaling(const Sample& sample, const Options& options) {
  Basis& basis = map_.basis;
  find_mixing(options, Vector::Ones(basis.features));  // refuses a singular matrix
  basis.mixing = options.feature_cost_matrix;
  basis.scales = options.feature_costs;
  if (!options.standardize) return;
  Moments moments = checked_moments(*sample.matrix(), sample.weights());
  deviations_ = deviations_of(moments, options);
  moments.means(picking(options.indicators)).setZero();
  // Centred values would leave the min kernel's domain.
  if (!is_min(basis.kernel)) basis.shifts.assign(moments.means.begin(), moments.means.end());
  basis.scales.resize(basis.features, 1);
  for (Index j = 0; j < basis.features; ++j)
    basis.scales[j] = deviations_[j] > 0 ? basis.scales[j] / deviations_[j] : 0;
}

Basis Lift::settle(const Sample& sample, Index outputs, std::vector<double>& coefficients) const {
  Basis basis = map_.basis;
  if (basis.kernel.approximation == Approximation::none) {
    basis.support = keep_used(outputs, coefficients);
    if (!basis.kernel.is_precomputed()) {
      basis.vectors = copy_rows(*sample.matrix(), basis.support);
    } else if (outputs == sample.outputs()) {  // an audit needs them, and will have no matrix
      const Eigen::MatrixXd table = as_vector(coefficients).reshaped(basis.size(), outputs);
      const Eigen::MatrixXd products = table.transpose().lazyProduct(
          make_precomputed_values(sample.matrix(), sample.origins(basis.support))
              ->combine(basis.support, first_indices(basis.size()), table));
      basis.products.assign(products.data(), products.data() + products.size());
    }
  } else {
    Eigen::Map<Eigen::MatrixXd> table(coefficients.data(), basis.size(), outputs);
    for (Index k = 0; k < outputs; ++k) table.col(k) = on_basis(map_, table.col(k));
  }
  basis.support = sample.origins(std::move(basis.support));
  return basis;
}

}  // namespace wasserfit
