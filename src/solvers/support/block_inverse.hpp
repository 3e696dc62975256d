// The inverse of one move's Newton matrix, as a diagonal plus weighted outer products. For a box
// that is at most one product, so no matrix of coordinates x coordinates is ever formed.
#pragma once

#include <algorithm>

#include "linalg/simd.hpp"
#include "problem/region.hpp"

namespace wasserfit {

/// image = map vector, for a vector of `size` entries that is padded with zeros
template <class Pack>
void apply(const LinearMap& map, const Pack* vector, Index size, Pack* image) {
  for (Index k = 0; k < map.scales.size(); ++k)
    image[k] = map.columns[k] < size ? map.scales[k] * vector[map.columns[k]] : Pack{};
  for (Index k = 0; k < map.dense.rows(); ++k) {
    Pack sum{};
    for (Index j = 0; j < size; ++j) sum += map.dense(k, j) * vector[j];
    image[k] = sum;
  }
}

/// vector += factor map' image
template <class Pack>
void add_transposed(const LinearMap& map, const Pack& factor, const Pack* image, Index size,
                    Pack* vector) {
  for (Index k = 0; k < map.scales.size(); ++k) {
    if (map.columns[k] < size) vector[map.columns[k]] += map.scales[k] * factor * image[k];
  }
  for (Index j = 0; j < size && map.is_dense(); ++j) {
    Pack sum{};
    for (Index k = 0; k < map.dense.rows(); ++k) sum += map.dense(k, j) * image[k];
    vector[j] += factor * sum;
  }
}

template <class Pack>
[[gnu::always_inline]] inline Pack dot_packs(const Pack* left, const Pack* right, Index size) {
  Pack sum{};
  for (Index j = 0; j < size; ++j) sum += left[j] * right[j];
  return sum;
}

/// The matrix is a diagonal, plus `raising` outer products, less one if it `sags`. A `dense` one is
/// given whole.
struct BlockShape {
  Index size = 0;
  Index raising = 0;
  bool sags = false;
  bool dense = false;

  /// The number of products in the inverse.
  [[nodiscard]] Index rank() const { return dense ? size : raising + (sags ? 1 : 0); }
  [[nodiscard]] Index storage() const {
    return size + rank() * (size + 1) + (dense || raising == 0 ? 0 : (2 * raising + 1) * size);
  }
};

/// A view of `storage()` packs. It first collects the matrix in the form that its inverse has, but
/// with one over each weight. The place of the last product holds what it leaves as a pivot.
template <class Pack>
struct BlockInverse : BlockShape {
  Pack* diagonal;

  [[nodiscard]] Pack* vector(Index k) const { return diagonal + size + k * (size + 1); }
  [[nodiscard]] Pack& weight(Index k) const { return vector(k)[size]; }

  void solve(const Pack* right_side, Pack* result) const {
    std::copy_n(right_side, size, result);
    const Index factored = dense ? 0 : raising;
    forward(result, factored);
    backward(result, factored);
    for (Index k = factored; k < rank(); ++k) {
      const Pack* const own = vector(k);
      const Index count = dense ? k + 1 : size;
      const Pack amount = weight(k) * dot_packs(own, right_side, count);
      for (Index j = 0; j < count; ++j) result[j] += amount * own[j];
    }
  }

  /// The products that raise the matrix cancel large terms of the inverse. That is good enough for
  /// the Newton matrix but not for solves, which use Cholesky's factors in product form instead.
  void invert() const {
    for (Index j = 0; j < size; ++j) diagonal[j] = 1 / diagonal[j];
    if (raising > 0) std::copy_n(diagonal, size, pivots());
    for (Index k = 0; k < raising; ++k) {
      Pack* const own = vector(k);
      forward(own, k);
      Pack* const column = factor(k);
      std::copy_n(own, size, column);
      backward(own, k);
      Pack total = weight(k);
      for (Index j = 0; j < size; ++j) {
        const Pack before = total;
        const Pack scaled = column[j] * pivots()[j];
        total += column[j] * scaled;
        const Pack inverse = 1 / total;
        column[size + j] = scaled * inverse;
        pivots()[j] *= before * inverse;
      }
      weight(k) = -1 / total;
    }
    if (!sags) return;
    Pack* const own = vector(raising);
    Pack pivot = weight(raising);
    for (Index k = 0; k < raising; ++k) {
      const Pack along = dot_packs(vector(k), own, size);
      pivot -= weight(k) * along * along;
    }
    forward(own, raising);
    backward(own, raising);
    weight(raising) = 1 / pivot;
  }

  /// Instead, from the lower triangle of a whole matrix, row after row.
  void invert_dense(Pack* matrix) const {
    for (Index i = 0; i < size; ++i) {
      Pack* const row = matrix + i * size;
      for (Index j = 0; j < i; ++j)
        row[j] = (row[j] - dot_packs(row, matrix + j * size, j)) * matrix[j * size + j];
      row[i] = 1 / simd::sqrt(simd::max(row[i] - dot_packs(row, row, i), 1e-15 * row[i]));
      Pack* const inverse = vector(i);
      std::fill_n(inverse, size, Pack{});
      inverse[i] = row[i];
      for (Index k = 0; k < i; ++k) {
        const Pack factor = row[k] * row[i];
        for (Index j = 0; j <= k; ++j) inverse[j] -= factor * vector(k)[j];
      }
      diagonal[i] = Pack{};
      weight(i) = simd::broadcast<Pack>(1);
    }
  }

 private:
  [[nodiscard]] Pack* pivots() const { return vector(rank()); }
  // Below its unit diagonal, a factor's entry (i, j) is factor[i] factor[size + j].
  [[nodiscard]] Pack* factor(Index k) const { return pivots() + (2 * k + 1) * size; }

  void forward(Pack* values, Index factors) const {
    for (Index k = 0; k < factors; ++k) {
      const Pack* const column = factor(k);
      Pack sum{};
      for (Index j = 0; j < size; ++j) sum += column[size + j] * (values[j] -= column[j] * sum);
    }
  }

  void backward(Pack* values, Index factors) const {
    const Pack* const scales = factors > 0 ? pivots() : diagonal;
    for (Index j = 0; j < size; ++j) values[j] *= scales[j];
    for (Index k = factors - 1; k >= 0; --k) {
      const Pack* const column = factor(k);
      Pack sum{};
      for (Index j = size - 1; j >= 0; --j)
        sum += column[j] * (values[j] -= column[size + j] * sum);
    }
  }
};

}  // namespace wasserfit
