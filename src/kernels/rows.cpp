#include "kernels/rows.hpp"

#include <algorithm>

#include "linalg/memory.hpp"
#include "problem/require.hpp"

namespace wasserfit {
namespace {

Rows zero_rows(Index count, Index columns) {
  require_memory(static_cast<double>(count) * static_cast<double>(columns),
                 "a dense copy of the features",
                 "take a kernel of distances, which keeps sparse data sparse, or fewer rows");
  Rows rows{count, columns};
  rows.values.reserve(count * columns);
  prefer_huge_pages(rows.values.data(), count * columns);
  rows.values.resize(count * columns);
  return rows;
}

Index count_nonzeros(const Rows& rows) {
  return std::ssize(rows.values) - std::ranges::count(rows.values, 0.0);
}

}  // namespace

Rows copy_rows(const Matrix& matrix, const Indices& rows) {
  if (const SparseLines* lines = matrix.sparse_rows()) {
    Rows copy{.count = std::ssize(rows), .columns = matrix.columns(), .row_starts = {0}};
    for (const Index row : rows) {
      lines->append(row, copy);
      copy.row_starts.push_back(std::ssize(copy.values));
    }
    return copy;
  }
  Rows copy = zero_rows(std::ssize(rows), matrix.columns());
  const Indices all = first_indices(copy.columns);
  const Blocks blocks(copy.count, 4 * static_cast<double>(copy.values.size()));
  parallel_for(blocks, [&](Index block) {
    for (Index i = blocks[block].begin; i < blocks[block].end; ++i)
      matrix.gather(rows[i], all, &copy.values[i * copy.columns]);
  });
  return copy;
}

Rows with_layout(Rows rows, bool sparse) {
  if (rows.is_sparse() == sparse) return rows;
  if (!sparse) {
    Rows dense = zero_rows(rows.count, rows.columns);
    for (Index i = 0; i < rows.count; ++i) {
      for (Index k = rows.row_starts[i]; k < rows.row_starts[i + 1]; ++k)
        dense.values[i * rows.columns + rows.column_indices[k]] = rows.values[k];
    }
    return dense;
  }
  // In place, and without a branch on the data.
  rows.column_indices.resize(count_nonzeros(rows) + 1);
  rows.row_starts = {0};
  Index stored = 0;
  for (Index i = 0; i < rows.count; ++i) {
    for (Index j = 0; j < rows.columns; ++j) {
      const double value = rows.values[i * rows.columns + j];
      rows.values[stored] = value;
      rows.column_indices[stored] = j;
      stored += value != 0 ? 1 : 0;
    }
    rows.row_starts.push_back(stored);
  }
  rows.values.resize(stored);
  rows.column_indices.resize(stored);
  return rows;
}

Indices find_twins(const Rows& rows) {
  const auto part = [&](const auto& all, Index row) {
    const Range range = all.empty() ? Range{} : entries_of(rows, row);
    return std::span(all).subspan(range.begin, range.size());
  };
  const auto key = [&](Index row) {
    return std::pair(part(rows.values, row), part(rows.column_indices, row));
  };
  const auto less = [](const auto& one, const auto& other) {
    if (!std::ranges::equal(one.first, other.first))
      return std::ranges::lexicographical_compare(one.first, other.first);
    return std::ranges::lexicographical_compare(one.second, other.second);
  };
  Indices order = first_indices(rows.count);
  std::ranges::stable_sort(order, less, key);
  Indices twins = first_indices(rows.count);
  for (Index k = 1; k < rows.count; ++k) {
    if (!less(key(order[k - 1]), key(order[k]))) twins[order[k]] = twins[order[k - 1]];
  }
  return twins;
}

bool is_mostly_zeros(const Rows& rows) {
  return rows.columns > 16 && 5 * count_nonzeros(rows) < 2 * rows.count * rows.columns;
}

}  // namespace wasserfit
