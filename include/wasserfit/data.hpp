// Views of the caller's data. No view owns or changes what it points to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace wasserfit {

using Index = std::ptrdiff_t;

/// Entry (i, j) is `values[i * row_stride + j * column_stride]`; the default is row after row.
template <class Value>
struct DenseView {
  const Value* values = nullptr;
  Index rows = 0;
  Index columns = 0;
  Index row_stride = columns;
  Index column_stride = 1;
};

/// Compressed sparse rows. A row's indices may be unsorted; repeated ones add up.
template <class Value, class Integer>
struct SparseView {
  std::span<const Value> values;
  std::span<const Integer> column_indices;
  std::span<const Integer> row_starts;  ///< one entry more than there are rows
  Index columns = 0;
};

using Features = std::variant<DenseView<double>, DenseView<float>, SparseView<double, std::int32_t>,
                              SparseView<double, std::int64_t>, SparseView<float, std::int32_t>,
                              SparseView<float, std::int64_t>>;

/// Rows that own their memory: one after the other, or compressed if there are `row_starts`.
struct Rows {
  Index count = 0;
  Index columns = 0;
  std::vector<double> values = {};
  std::vector<std::int64_t> column_indices = {};
  std::vector<std::int64_t> row_starts = {};

  [[nodiscard]] bool is_sparse() const { return !row_starts.empty(); }

  [[nodiscard]] Features view() const {
    if (!is_sparse()) return DenseView<double>{values.data(), count, columns};
    return SparseView<double, std::int64_t>{values, column_indices, row_starts, columns};
  }
};

/// A class as the user wrote it.
using Label = std::variant<double, std::int64_t, bool, std::string>;

std::string to_string(const Label& label);

struct Dataset {
  Features features;
  /// One number a row; for a classifier each distinct number is a class. With `labels` set,
  /// that many zeros and ones a row, row after row.
  std::span<const double> targets;
  /// Empty, or one weight a row. A whole number counts as that many copies of the row.
  std::span<const double> sample_weight = {};
  /// The number of labels of a multi-label data set, or 0.
  Index labels = 0;
  /// Empty, or a name for each class in ascending order of their numbers, or for each label.
  std::span<const Label> class_names = {};
};

}  // namespace wasserfit
