// The one matrix product of a network. Its operands are small and used once, so unlike Eigen's it
// reads them where they are, and hands each result to the caller while it is in a register.
#pragma once

#include <algorithm>
#include <array>

#include "linalg/parallel.hpp"
#include "linalg/simd.hpp"
#include "linalg/types.hpp"

namespace wasserfit {

/// A matrix, row after row. Each row is padded with zeros to whole cache lines.
template <class Value>
struct Sheet {
  static constexpr Index kLine = 64 / sizeof(Value);

  Sheet() = default;
  /// An odd number of lines a row spreads the rows over the cache.
  Sheet(Index row_count, Index column_count)
      : rows(row_count),
        columns(column_count),
        stride(((column_count + kLine - 1) / kLine | 1) * kLine),
        values(Eigen::VectorX<Value>::Zero(rows * stride)) {}

  [[nodiscard]] Value* row(Index i) { return values.data() + i * stride; }
  [[nodiscard]] const Value* row(Index i) const { return values.data() + i * stride; }
  /// Its transpose, as Eigen stores one.
  [[nodiscard]] auto transposed() {
    return Eigen::Map<Eigen::MatrixX<Value>, 0, Eigen::OuterStride<>>(values.data(), columns, rows,
                                                                      Eigen::OuterStride<>(stride));
  }

  Index rows = 0;
  Index columns = 0;
  Index stride = 0;
  Eigen::VectorX<Value> values;
};

/// A product's left side: entry (i, k) is `values[i * by_row + k * by_inner]`.
template <class Value>
struct Factor {
  const Value* values;
  Index by_row;
  Index by_inner;
  Index inner;
};

template <class Value>
Factor<Value> as_is(const Sheet<Value>& sheet, Index inner) {
  return {sheet.row(0), sheet.stride, 1, inner};
}

template <class Value>
Factor<Value> turned(const Sheet<Value>& sheet, Index inner) {
  return {sheet.row(0), 1, sheet.stride, inner};
}

/// The pack of a sheet's row that starts at that column.
template <class Wide, class Value>
[[gnu::always_inline]] inline Wide& pack_at(Sheet<Value>& sheet, Index row, Index column) {
  return *reinterpret_cast<Wide*>(sheet.row(row) + column);
}

namespace detail {

inline constexpr Index kProductRows = 6;

template <class Wide, int Packs, class Value, class Use>
void multiply_strip(const Factor<Value>& left, Range rows, const Sheet<Value>& right, Index column,
                    const Use& use) {
  for (Index first = rows.begin; first < rows.end; first += kProductRows) {
    std::array<Index, kProductRows> offsets{};
    for (Index i = 0; i < kProductRows; ++i)
      offsets[i] = std::min(first + i, rows.end - 1) * left.by_row;
    std::array<std::array<Wide, Packs>, kProductRows> sums{};
    const Value* from_left = left.values;
    const Value* from_right = right.row(0) + column;
    for (Index k = 0; k < left.inner; ++k, from_left += left.by_inner, from_right += right.stride) {
#pragma GCC unroll 6
      for (Index i = 0; i < kProductRows; ++i) {
#pragma GCC unroll 4
        for (int p = 0; p < Packs; ++p)
          sums[i][p] += from_left[offsets[i]] * reinterpret_cast<const Wide*>(from_right)[p];
      }
    }
#pragma GCC unroll 6
    for (Index i = 0; i < kProductRows; ++i) {
#pragma GCC unroll 4
      for (int p = 0; p < Packs; ++p) {
        if (first + i < rows.end)
          use(first + i, column + p * Index{sizeof(Wide) / sizeof(Value)}, sums[i][p]);
      }
    }
  }
}

}  // namespace detail

/// Calls `use(row, column, pack)` for each pack of those rows of left x right, on this thread.
template <class Value, class Use>
void multiply(const Factor<Value>& left, Range rows, const Sheet<Value>& right, const Use& use) {
  simd::vectorised([&]<class Pack>() {
    constexpr Index kWidth = sizeof(Pack) / sizeof(Value);
    using Wide = typename simd::PackOf<Value, kWidth>::Type;
    for (Index column = 0; column < right.columns;) {
      const Index packs = std::min<Index>((right.columns - column + kWidth - 1) / kWidth,
                                          sizeof(Pack) == 64 ? 4 : 2);
      if constexpr (sizeof(Pack) == 64) {
        if (packs == 4) detail::multiply_strip<Wide, 4>(left, rows, right, column, use);
        if (packs == 3) detail::multiply_strip<Wide, 3>(left, rows, right, column, use);
      }
      if (packs == 2) detail::multiply_strip<Wide, 2>(left, rows, right, column, use);
      if (packs == 1) detail::multiply_strip<Wide, 1>(left, rows, right, column, use);
      column += packs * kWidth;
    }
  });
}

/// Those rows of result = left x right. The result may have more columns.
void multiply(const Factor<float>& left, Range rows, const Sheet<float>& right,
              Sheet<float>& result);
void multiply(const Factor<double>& left, Range rows, const Sheet<double>& right,
              Sheet<double>& result);

/// Runs `task(range)` on parts of [0, rows) that suit the product, side by side if `work`
/// multiply-adds are worth it.
void share_rows(Index rows, double work, const std::function<void(Range)>& task);

}  // namespace wasserfit
