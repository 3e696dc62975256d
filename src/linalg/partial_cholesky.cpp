#include "linalg/partial_cholesky.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/dense_matrix.hpp"
#include "linalg/memory.hpp"
#include "linalg/symmetric.hpp"
#include "linalg/vectors.hpp"

namespace wasserfit {
namespace {

constexpr Index kBatch = 96;
constexpr double kRounding = 3e-14;  // of a residual, as a share of its diagonal entry
// A candidate that the others of its batch have mostly explained would be a small, unstable pivot.
constexpr double kLeastShareLeft = 0.1;

}  // namespace

PartialCholesky::PartialCholesky(const KernelMatrix& kernel, std::uint64_t seed)
    : kernel_(kernel), random_(seed), columns_(kernel.order(), 0), residuals_(kernel.diagonal()) {}

DenseView<double> PartialCholesky::factor() const {
  return {columns_.data(), columns_.rows(), rank(), 1, columns_.rows()};
}

void PartialCholesky::add_rows(Index count, const Vector& priorities, bool greedily) {
  // Beyond the space's dimension, a pivot would be a rounding error.
  const auto goal =
      static_cast<Index>(std::min(static_cast<double>(rank() + count), kernel_.dimension()));
  while (rank() < goal) {
    const Indices candidates = draw(std::min(kBatch, goal - rank()), priorities, greedily);
    if (candidates.empty()) return;
    add_batch(candidates);
  }
  if (static_cast<double>(rank()) >= kernel_.dimension()) residuals_.setZero();
}

// The winners of a race with exponential times are a weighted sample without replacement.
Indices PartialCholesky::draw(Index count, const Vector& priorities, bool greedily) {
  Vector merits = residuals_.cwiseProduct(priorities);
  Indices rows = nonzeros(merits);
  if (!greedily) {
    Vector draws = Vector::NullaryExpr(
        merits.size(), [&] { return (static_cast<double>(random_() >> 12) + 0.5) * 0x1p-52; });
    eigen_kernels().log(draws.data(), draws.size());
    merits.array() /= -draws.array();
  }
  count = std::min(count, std::ssize(rows));
  std::ranges::partial_sort(rows, rows.begin() + count, {},
                            [&](Index i) { return std::pair(-merits[i], i); });
  rows.resize(count);
  return rows;
}

void PartialCholesky::add_batch(const Indices& candidates) {
  const Index count = std::ssize(candidates);
  const Index first = rank();
  Eigen::MatrixXd small = kernel_.block(candidates, candidates);
  Eigen::MatrixXd known = columns_(picking(candidates), Eigen::seqN(0, first));
  if (first > 0) eigen_kernels().add_product(-1, whole(known), whole(known), whole(small));
  Indices chosen;
  Indices rows;
  for (Index k = 0; k < count; ++k) {
    const Index row = candidates[k];
    if (chosen.empty() && !(small(k, k) > kRounding * kernel_.diagonal()[row])) residuals_[row] = 0;
    if (residuals_[row] == 0 || !(small(k, k) > kLeastShareLeft * residuals_[row])) {
      if (chosen.empty() && residuals_[row] > 0) residuals_[row] = small(k, k);
      continue;
    }
    small.col(k).tail(count - k) /= std::sqrt(small(k, k));
    for (Index j = k + 1; j < count; ++j)
      small.col(j).tail(count - j) -= small(j, k) * small.col(k).tail(count - j);
    chosen.push_back(k);
    rows.push_back(row);
  }
  if (chosen.empty()) return;

  const Index added = std::ssize(chosen);
  const Eigen::MatrixXd lower = small(picking(chosen), picking(chosen));
  known = known(picking(chosen), Eigen::all).eval();
  reserve(first + added);
  columns_.middleCols(first, added) = kernel_.block(first_indices(kernel_.order()), rows);
  const Blocks blocks(kernel_.order(),
                      static_cast<double>(kernel_.order() * added * (first + added)) / 4);
  parallel_for(blocks, [&](Index block) {
    const Range part = blocks[block];
    if (part.size() == 0) return;
    const Patch fresh = patch_of(columns_, part.begin, first, part.size(), added);
    if (first > 0) {
      eigen_kernels().add_product(-1, patch_of(columns_, part.begin, 0, part.size(), first),
                                  whole(known), fresh);
    }
    eigen_kernels().divide_by_transposed(whole(lower), fresh);
  });
  for (const Index row : rows) sources_.push_back({row});
  residuals_(picking(rows)).setZero();
  lower_residuals(first);
}

// Orthogonalised twice, and first in the coefficients: nearly parallel functions would lose the
// basis.
double PartialCholesky::add_function(const Vector& given) {
  const Vector coefficients = given - this->coefficients(project(given));
  const Vector values = kernel_.multiply(coefficients);
  Vector projection = project(coefficients);
  const double square = dot(coefficients, values);
  const double left = square - projection.squaredNorm();
  const double distance = std::sqrt(std::max(0.0, left));
  if (!(left > square / 2 + 1e3 * (kernel_.doubt(coefficients) + 1e-10 * kernel_.doubt(given))))
    return distance;
  Vector explained = Vector::Zero(values.size());
  if (rank() > 0) make_matrix(factor())->multiply(projection.data(), explained.data());
  reserve(rank() + 1);
  columns_.col(rank()) = (values - explained) / distance;
  projection.conservativeResizeLike(Vector::Constant(rank() + 1, distance));
  sources_.push_back({-1, coefficients, std::move(projection)});
  lower_residuals(rank() - 1);
  return distance;
}

void PartialCholesky::reserve(Index columns) {
  if (columns <= columns_.cols()) return;
  Eigen::MatrixXd larger(columns_.rows(), 2 * columns);
  prefer_huge_pages(larger.data(), larger.size());
  larger.leftCols(rank()) = columns_.leftCols(rank());
  columns_ = std::move(larger);
}

void PartialCholesky::lower_residuals(Index first_column) {
  const Index end = rank();
  for_rows(residuals_.size(), static_cast<double>(end - first_column), [&](auto at) {
    auto left = at(residuals_);
    for (Index j = first_column; j < end; ++j) left -= at(&columns_(0, j)) * at(&columns_(0, j));
    at.set(residuals_, left > kRounding * at(kernel_.diagonal()) ? left : at.all(0));
  });
}

Vector PartialCholesky::project(const Vector& coefficients) const {
  Vector products(rank());
  if (rank() > 0) make_matrix(factor())->multiply_transposed(coefficients.data(), products.data());
  return products;
}

Indices PartialCholesky::pivots() const {
  Indices rows;
  for (const Source& source : sources_) rows.push_back(source.row);
  return rows;
}

Eigen::MatrixXd PartialCholesky::triangle() const {
  Eigen::MatrixXd lower = Eigen::MatrixXd::Zero(rank(), rank());
  for (Index j = 0; j < rank(); ++j) {
    for (Index i = j; i < rank(); ++i) {
      const Source& source = sources_[i];
      lower(i, j) = source.row >= 0 ? columns_(source.row, j) : source.projection[j];
    }
  }
  return lower;
}

Vector PartialCholesky::coefficients(const Vector& weights) const {
  const Vector amounts = triangle().transpose().triangularView<Eigen::Upper>().solve(weights);
  Vector result = Vector::Zero(kernel_.order());
  for (Index j = 0; j < rank(); ++j) {
    if (sources_[j].row >= 0) {
      result[sources_[j].row] += amounts[j];
    } else {
      add_scaled(amounts[j], sources_[j].coefficients, result);
    }
  }
  return result;
}

}  // namespace wasserfit
