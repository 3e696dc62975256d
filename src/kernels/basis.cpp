#include "kernels/basis.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/matrices/matrices.hpp"
#include "kernels/rows.hpp"
#include "problem/require.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

constexpr Index kMostComponents = 1000000;
using Table = Eigen::Map<Eigen::MatrixXd>;  // a column for each row

// A kernel of distances does without the shifts, which keeps sparse rows sparse.
bool applies_shifts(const Basis& basis) {
  if (basis.shifts.empty()) return false;
  return basis.kernel.warp.function || !basis.mixing.empty() ||
         make_function(basis.kernel.family)->pairing() == Pairing::product;
}

void scale(const std::vector<double>& scales, Rows& rows) {
  if (scales.empty()) return;
  if (rows.is_sparse()) {
    for (std::size_t k = 0; k < rows.values.size(); ++k)
      rows.values[k] *= scales[rows.column_indices[k]];
  } else {
    Table(rows.values.data(), rows.columns, rows.count).array().colwise() *=
        as_vector(scales).array();
  }
}

void mix(const std::vector<double>& mixing, Rows& rows) {
  const MatrixPtr matrix = view_of(DenseView<double>{mixing.data(), rows.columns, rows.columns});
  Table table(rows.values.data(), rows.columns, rows.count);
  for (Index i = 0; i < rows.count; ++i)
    matrix->multiply(Vector(table.col(i)).data(), table.col(i).data());
}

Rows warped(const Warp& warp, const Rows& rows) {
  std::vector<double> values = warp.function({rows.values.data(), rows.count, rows.columns});
  if (values.empty() || std::ssize(values) % rows.count != 0 || !as_vector(values).allFinite())
    throw InvalidInput(
        "a warp must return a row of finite numbers for each row that it is given; with "
        "standardize, those are centred");
  return {rows.count, std::ssize(values) / rows.count, std::move(values)};
}

void require_width(const Basis& basis, const Matrix& rows) {
  if (rows.columns() == basis.features) return;
  throw InvalidInput("the data has " + std::to_string(rows.columns()) +
                     " features, but the model has " + std::to_string(basis.features) +
                     (basis.kernel.is_precomputed() ? ": a column for each training row" : ""));
}

// The embedded rows, and the embedded support vectors or the frequencies.
std::pair<RowsPtr, RowsPtr> both_sides(const Basis& basis, const KernelFunction& function,
                                       const Matrix& rows) {
  const bool fourier = basis.kernel.approximation == Approximation::fourier;
  const RowsPtr right =
      fourier ? RowsPtr(RowsPtr(), &basis.vectors)
              : embedded_rows(function, seen_rows(basis, *view_of(basis.vectors.view())));
  Rows left = function.embed(seen_rows(basis, rows));
  if (left.columns != right->columns)
    throw InvalidInput("the rows that the kernel sees differ in width");
  if (!fourier) left = with_layout(std::move(left), right->is_sparse());
  return {std::make_shared<Rows>(std::move(left)), right};
}

ValuesPtr values_between(const Basis& basis, const MatrixPtr& rows) {
  if (basis.kernel.is_precomputed()) {
    require_finite(*rows);
    return make_precomputed_values(rows, basis.support);
  }
  const FunctionPtr function = make_function(basis.kernel.family);
  const auto [left, right] = both_sides(basis, *function, *rows);
  return basis.kernel.approximation == Approximation::fourier
             ? make_fourier_values(left, right, basis.size())
             : make_pair_values(function, left, right);
}

}  // namespace

Rows seen_rows(const Basis& basis, const Matrix& matrix) {
  Rows rows = copy_rows(matrix, first_indices(matrix.rows()));
  if (!std::isfinite(as_vector(rows.values).sum())) require_finite(matrix);
  const bool shifts = applies_shifts(basis);
  if (shifts || !basis.mixing.empty() || basis.kernel.warp.function)
    rows = with_layout(std::move(rows), false);
  if (shifts)
    Table(rows.values.data(), rows.columns, rows.count).colwise() -= as_vector(basis.shifts);
  scale(basis.scales, rows);
  if (!basis.mixing.empty()) mix(basis.mixing, rows);
  if (basis.kernel.warp.function) return warped(basis.kernel.warp, rows);
  return rows;
}

void settle_gamma(Basis& basis, const Rows& seen, const Vector& weights) {
  const auto scaled_gamma = [&] {
    Moments moments = view_of(seen.view())->moments(weights);
    if (!basis.shifts.empty() && !applies_shifts(basis))
      moments.means -= as_vector(basis.shifts).cwiseProduct(as_vector(basis.scales));
    const double total =
        moments.variances.sum() + (moments.means.array() - moments.means.mean()).square().sum();
    if (!std::isfinite(total))
      throw InvalidInput(
          "the features have values too large to square (above 1e150); rescale them");
    return total > 1e-300 ? 1 / total : 1;
  };
  std::visit(
      [&](auto& kind) {
        if constexpr (requires { kind.gamma; }) {
          if (!kind.gamma) kind.gamma = scaled_gamma();
        }
      },
      basis.kernel.family);
}

RowsPtr embedded_rows(const KernelFunction& function, Rows seen) {
  Rows rows = function.embed(std::move(seen));
  const bool sparse = is_mostly_zeros(rows);
  return std::make_shared<Rows>(with_layout(std::move(rows), sparse));
}

Eigen::MatrixXd basis_values(const Basis& basis, const MatrixPtr& rows) {
  require_width(basis, *rows);
  require_memory(static_cast<double>(rows->rows()) * static_cast<double>(basis.size()),
                 "a matrix of " + std::to_string(rows->rows()) + " x " +
                     std::to_string(basis.size()) + " values",
                 "take fewer rows or components");
  if (basis.size() == 0 || rows->rows() == 0) return {rows->rows(), basis.size()};
  return values_between(basis, rows)
      ->block(first_indices(rows->rows()), first_indices(basis.size()));
}

Eigen::MatrixXd combine_basis(const Basis& basis, const MatrixPtr& rows,
                              const Eigen::Ref<const Eigen::MatrixXd>& factors) {
  require_width(basis, *rows);
  if (basis.size() == 0 || rows->rows() == 0) {
    require_finite(*rows);
    return Eigen::MatrixXd::Zero(rows->rows(), factors.cols());
  }
  if (std::holds_alternative<kernels::Min>(basis.kernel.family)) {
    const auto [left, right] = both_sides(basis, *make_function(kernels::Min{}), *rows);
    return combine_min_kernel(as_vector(left->values), as_vector(right->values), factors);
  }
  return values_between(basis, rows)
      ->combine(first_indices(rows->rows()), first_indices(basis.size()), factors);
}

void validate(const Kernel& kernel) {
  const FunctionPtr function = make_function(kernel.family);
  const bool exact = kernel.approximation == Approximation::none;
  if (!function && (!exact || kernel.warp.function))
    throw InvalidInput("a precomputed kernel cannot be warped or approximated");
  const double stretch = kernel.warp.lipschitz.value_or(1);
  require(stretch > 0 && std::isfinite(stretch), "lipschitz", "positive and finite", stretch);
  require(exact || (kernel.components >= 1 && kernel.components <= kMostComponents),
          "the number of components", "from 1 to 1000000", static_cast<double>(kernel.components));
  if (kernel.approximation != Approximation::fourier) return;
  std::mt19937_64 random(kernel.seed);
  if (function->draw_frequency(1, random).size() == 0) {
    throw InvalidInput("random Fourier features need a stationary kernel, which the " +
                       std::string(kernels::name_of(kernel.family)) +
                       " kernel is not; take Nystroem features");
  }
}

void validate(const Basis& basis) {
  validate(basis.kernel);
  const Rows& vectors = basis.vectors;
  const Index features = basis.features;
  const bool fourier = basis.kernel.approximation == Approximation::fourier;
  const auto is_table = [](const std::vector<double>& values, Index rows, Index columns) {
    return rows >= 0 && columns > 0 && std::ssize(values) / columns == rows &&
           std::ssize(values) % columns == 0;
  };
  const auto is_empty_or = [&](const std::vector<double>& values, Index rows) {
    return values.empty() || is_table(values, rows, features);
  };
  const bool has_vectors =
      basis.kernel.is_precomputed()
          ? std::ranges::all_of(basis.support,
                                [&](Index row) { return row >= 0 && row < features; })
          : vectors.count == (fourier ? (basis.size() + 1) / 2 : basis.size()) &&
                (fourier || vectors.columns == features) &&
                (vectors.is_sparse()
                     ? !fourier && std::ssize(vectors.row_starts) - 1 == vectors.count
                     : is_table(vectors.values, vectors.count, vectors.columns));
  if (!has_vectors || !is_empty_or(basis.shifts, 1) || !is_empty_or(basis.scales, 1) ||
      !is_empty_or(basis.mixing, features))
    throw InvalidInput("the model's support vectors and scaling do not match its features");
}

}  // namespace wasserfit
