#include "linalg/sparse_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "linalg/dense_matrix.hpp"
#include "linalg/passes.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

constexpr double kEntryCost = 5;      // an indexed multiply-add against a vectorised one
constexpr double kPackDensity = 0.2;  // above it, dense loops are quicker
constexpr double kFarOff = 30;        // a mean of more deviations than this costs accuracy

template <class Integer>
struct Storage {
  std::vector<double> values;
  std::vector<Integer> indices;
  std::vector<Integer> starts = {0};

  void add(Index index, double value) {
    indices.push_back(static_cast<Integer>(index));
    values.push_back(value);
  }
  void end_row() { starts.push_back(static_cast<Integer>(values.size())); }
};

template <class Integer>
MatrixPtr own(Storage<Integer> storage, Index columns);

// Each row's indices ascend strictly.
template <class Value, class Integer>
class SparseMatrix final : public Matrix, public SparseLines {
 public:
  explicit SparseMatrix(const SparseView<Value, Integer>& view,
                        std::shared_ptr<const void> owner = nullptr)
      : Matrix(std::ssize(view.row_starts) - 1, view.columns),
        values_(view.values.data()),
        indices_(view.column_indices.data()),
        starts_(view.row_starts.data()),
        owner_(std::move(owner)) {}

  [[nodiscard]] double pass_cost() const override {
    return kEntryCost * static_cast<double>(stored() + 2 * rows());
  }

  [[nodiscard]] double column_gram_cost() const override {
    double pairs = 0;
    for (Index i = 0; i < rows(); ++i) {
      const auto length = static_cast<double>(starts_[i + 1] - starts_[i]);
      pairs += length * length / 2;
    }
    return kEntryCost * pairs + 2 * pass_cost();
  }

  [[nodiscard]] std::shared_ptr<const Lines> lines() const override {
    return std::make_shared<SparseMatrix>(*this);
  }
  [[nodiscard]] const SparseLines* sparse_rows() const override { return this; }

  [[nodiscard]] double dot(Index row, const double* vector) const override {
    const Index end = starts_[row + 1];
    double even = 0;
    double odd = 0;
    Index k = starts_[row];
    for (; k + 1 < end; k += 2) {
      even += values_[k] * vector[indices_[k]];
      odd += values_[k + 1] * vector[indices_[k + 1]];
    }
    if (k < end) even += values_[k] * vector[indices_[k]];
    return even + odd;
  }

  [[nodiscard]] double square(Index row, const double* weights) const override {
    double sum = 0;
    for_entries(row, [&](Index j, double value) { sum += weights[j] * value * value; });
    return sum;
  }

  void add(Index row, double factor, const double* weights, double* result) const override {
    if (weights == nullptr) {
      for_entries(row, [&](Index j, double value) { result[j] += factor * value; });
    } else {
      for_entries(row, [&](Index j, double value) { result[j] += factor * value * weights[j]; });
    }
  }

  void append(Index row, Rows& rows) const override {
    rows.values.insert(rows.values.end(), values_ + starts_[row], values_ + starts_[row + 1]);
    rows.column_indices.insert(rows.column_indices.end(), indices_ + starts_[row],
                               indices_ + starts_[row + 1]);
  }

  void prefetch(Index row) const override {
    for (Index k = starts_[row]; k < std::min<Index>(starts_[row + 1], starts_[row] + 64); k += 8) {
      __builtin_prefetch(values_ + k);
      __builtin_prefetch(indices_ + k);
    }
  }

  void multiply(Range rows, const double* vector, double* result) const override {
    for (Index i = rows.begin; i < rows.end; ++i) result[i] = dot(i, vector);
  }

  void add_transposed(Range rows, const double* vector, double* result) const override {
    for (Index i = rows.begin; i < rows.end; ++i) {
      if (vector[i] != 0) add(i, vector[i], nullptr, result);
    }
  }

  void column_gram(const Vector& weights, Symmetric& result) const override {
    const Index order = columns() + 1;
    result.resize(order, order);
    const auto add_block = [&](Range rows, double* sums) {
      for (Index i = rows.begin; i < rows.end; ++i) {
        if (i % kTileRows == 0) checkpoint();
        if (weights[i] > 0) add_outer_product(i, weights[i], sums);
      }
    };
    const auto used = static_cast<double>((weights.array() > 0).count());
    sum_over_blocks(column_gram_cost() * used / static_cast<double>(rows()), order * order,
                    add_block, result.data());
  }

  void row_gram(const Vector& weights, Symmetric& result) const override {
    transposed()->column_gram(weights, result);
    result.conservativeResize(rows(), rows());
  }

  [[nodiscard]] Vector column_squares(const Vector& weights) const override {
    Vector result(columns());
    const auto add_block = [&](Range rows, double* sums) {
      for (Index i = rows.begin; i < rows.end; ++i) {
        const double weight = weights[i];
        if (weight == 0) continue;
        for_entries(i, [&](Index j, double value) { sums[j] += weight * value * value; });
      }
    };
    sum_over_blocks(pass_cost(), columns(), add_block, result.data());
    return result;
  }

  [[nodiscard]] Moments moments(const Vector& weights) const override {
    // Only a full column can be constant or lie far from 0. It is measured from its first value.
    Vector origin = Vector::Zero(columns());
    for (const Index j : full_columns()) origin[j] = values_[position(0, j)];
    Eigen::Matrix2Xd sums(2, columns());
    const auto add_block = [&](Range rows, double* both) {
      for (Index i = rows.begin; i < rows.end; ++i) {
        const double weight = weights[i];
        for_entries(i, [&](Index j, double value) {
          const double offset = value - origin[j];
          both[2 * j] += weight * offset;
          both[2 * j + 1] += weight * offset * offset;
        });
      }
    };
    sum_over_blocks(pass_cost(), sums.size(), add_block, sums.data());
    return {origin + sums.row(0).transpose(), (sums.row(1) - sums.row(0).cwiseAbs2()).cwiseAbs()};
  }

  void gather(Index row, std::span<const Index> columns, double* result) const override {
    const Integer* const end = indices_ + starts_[row + 1];
    for (const Index j : columns) {
      const Integer* const place = std::lower_bound(indices_ + starts_[row], end, j);
      *result++ = place != end && *place == j ? values_[place - indices_] : 0.0;
    }
  }

  [[nodiscard]] MatrixPtr select_rows(const Indices& rows,
                                      const Eigen::MatrixXd& more) const override {
    Storage<Integer> part;
    Index size = more.size();
    for (const Index i : rows) size += starts_[i + 1] - starts_[i];
    part.values.reserve(size);
    part.indices.reserve(size);
    for (const Index i : rows) {
      part.values.insert(part.values.end(), values_ + starts_[i], values_ + starts_[i + 1]);
      part.indices.insert(part.indices.end(), indices_ + starts_[i], indices_ + starts_[i + 1]);
      part.end_row();
    }
    for (const auto& row : more.colwise()) {
      for (Index j = 0; j < columns(); ++j) {
        if (row[j] != 0) part.add(j, row[j]);
      }
      part.end_row();
    }
    return own(std::move(part), columns());
  }

  [[nodiscard]] MatrixPtr select_columns(const Indices& chosen) const override {
    std::vector<Integer> renumbered(columns(), -1);
    for (Index j = 0; j < std::ssize(chosen); ++j) renumbered[chosen[j]] = static_cast<Integer>(j);
    Storage<Integer> part;
    for (Index i = 0; i < rows(); ++i) {
      for_entries(i, [&](Index j, double value) {
        if (renumbered[j] >= 0) part.add(renumbered[j], value);
      });
      part.end_row();
    }
    return own(std::move(part), std::ssize(chosen));
  }

  [[nodiscard]] MatrixPtr centred(Vector& shifts, const Vector& variances) const override {
    const Index entries = rows() * columns();
    if (entries <= kMostPackedEntries &&
        static_cast<double>(stored()) >= kPackDensity * static_cast<double>(entries)) {
      Eigen::MatrixXd dense = -shifts.transpose().replicate(rows(), 1);
      for (Index i = 0; i < rows(); ++i) {
        for_entries(i, [&](Index j, double value) { dense(i, j) += value; });
      }
      return make_matrix(std::move(dense));
    }
    const Vector wanted = std::exchange(shifts, Vector::Zero(columns()));
    for (const Index j : full_columns()) {
      if (variances[j] > 0 && std::abs(wanted[j]) > kFarOff * std::sqrt(variances[j])) {
        shifts[j] = wanted[j];
      }
    }
    if (shifts.isZero(0)) return std::make_shared<SparseMatrix>(*this);
    Storage<Integer> shifted;
    for (Index i = 0; i < rows(); ++i) {
      for_entries(i, [&](Index j, double value) { shifted.add(j, value - shifts[j]); });
      shifted.end_row();
    }
    return own(std::move(shifted), columns());
  }

  [[nodiscard]] MatrixPtr transposed() const override {
    Storage<Integer> result{std::vector<double>(stored()), std::vector<Integer>(stored()),
                            std::vector<Integer>(columns() + 1)};
    for (Index k = starts_[0]; k < starts_[rows()]; ++k) ++result.starts[indices_[k] + 1];
    std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
    std::vector<Integer> next = result.starts;
    for (Index i = 0; i < rows(); ++i) {
      for_entries(i, [&](Index j, double value) {
        result.values[next[j]] = value;
        result.indices[next[j]++] = static_cast<Integer>(i);
      });
    }
    return own(std::move(result), rows());
  }

 private:
  [[nodiscard]] Index stored() const { return starts_[rows()] - starts_[0]; }

  template <class Body>
  void for_entries(Index row, const Body& body) const {
    const Index end = starts_[row + 1];
    for (Index k = starts_[row]; k < end; ++k) body(indices_[k], values_[k]);
  }

  // Where the entry is stored, or -1.
  [[nodiscard]] Index position(Index row, Index column) const {
    const Integer* end = indices_ + starts_[row + 1];
    const Integer* found = std::lower_bound(indices_ + starts_[row], end, column);
    return found != end && *found == column ? found - indices_ : -1;
  }

  [[nodiscard]] Indices full_columns() const {
    Indices full(indices_ + starts_[0], indices_ + starts_[1]);
    for (Index i = 1; i < rows() && !full.empty(); ++i) {
      std::erase_if(full, [&](Index j) { return position(i, j) < 0; });
    }
    return full;
  }

  // Two columns of the triangle at a time share the loads of each later entry.
  void add_outer_product(Index row, double weight, double* sums) const {
    const Index last = columns();
    const Index end = starts_[row + 1];
    for (Index a = starts_[row]; a < end; a += 2) {
      double* const first = sums + indices_[a] * (last + 1);
      const double first_factor = weight * values_[a];
      first[indices_[a]] += first_factor * values_[a];
      first[last] += first_factor;
      if (a + 1 == end) break;
      double* const second = sums + indices_[a + 1] * (last + 1);
      const double second_factor = weight * values_[a + 1];
      second[last] += second_factor;
      for (Index b = a + 1; b < end; ++b) {
        const Index j = indices_[b];
        const double value = values_[b];
        first[j] += first_factor * value;
        second[j] += second_factor * value;
      }
    }
    sums[last * (last + 2)] += weight;
  }

  const Value* values_;
  const Integer* indices_;
  const Integer* starts_;
  std::shared_ptr<const void> owner_;
};

template <class Integer>
MatrixPtr own(Storage<Integer> storage, Index columns) {
  const auto owner = std::make_shared<const Storage<Integer>>(std::move(storage));
  return std::make_shared<SparseMatrix<double, Integer>>(
      SparseView<double, Integer>{owner->values, owner->indices, owner->starts, columns}, owner);
}

// Whether each row's indices ascend strictly. Throws if the arrays are no sparse matrix at all.
template <class Value, class Integer>
bool check_structure(const SparseView<Value, Integer>& view) {
  const auto starts = view.row_starts;
  const auto indices = view.column_indices;
  if (view.columns < 0 || starts.empty() || starts.front() < 0 || !std::ranges::is_sorted(starts) ||
      std::cmp_greater(starts.back(), std::min(view.values.size(), indices.size()))) {
    throw InvalidInput("the sparse features' row starts must ascend within the stored values");
  }
  const Index rows = std::ssize(starts) - 1;
  const double cost = static_cast<double>(starts.back()) / static_cast<double>(rows + 1) + 8;
  const auto [outside, descents] = reduce_blocks(rows, cost, [&](Range block) {
    const Index begin = starts[block.begin];
    const Index end = starts[block.end];
    if (begin == end) return std::array{0.0, 0.0};
    auto [least, most, falls] = simd::vectorised([begin, end, at = indices.data()]<class Pack>() {
      Integer low = at[begin];
      Integer high = at[begin];
      Integer count = 0;
      for (Index k = begin + 1; k < end; ++k) {
        low = at[k] < low ? at[k] : low;
        high = at[k] > high ? at[k] : high;
        count += at[k] <= at[k - 1] ? 1 : 0;
      }
      return std::array{low, high, count};
    });
    for (Index i = block.begin; i < block.end; ++i) {  // a row's first index may fall
      const Index k = starts[i];
      if (k > begin && k < starts[i + 1] && indices[k] <= indices[k - 1]) --falls;
    }
    return std::array{least < 0 || most >= view.columns ? 1.0 : 0.0, static_cast<double>(falls)};
  });
  if (outside > 0) throw InvalidInput("the sparse features have a column index outside the matrix");
  return descents == 0;
}

template <class Value, class Integer>
MatrixPtr sorted_copy(const SparseView<Value, Integer>& view) {
  Storage<Integer> sorted;
  std::vector<std::pair<Integer, double>> entries;
  for (Index i = 0; i + 1 < std::ssize(view.row_starts); ++i) {
    entries.clear();
    for (Index k = view.row_starts[i]; k < view.row_starts[i + 1]; ++k) {
      entries.emplace_back(view.column_indices[k], view.values[k]);
    }
    std::ranges::sort(entries, {}, &std::pair<Integer, double>::first);
    Integer previous = -1;
    for (const auto& [index, value] : entries) {
      if (std::exchange(previous, index) == index) {
        sorted.values.back() += value;
      } else {
        sorted.add(index, value);
      }
    }
    sorted.end_row();
  }
  return own(std::move(sorted), view.columns);
}

}  // namespace

template <class Value, class Integer>
MatrixPtr make_matrix(const SparseView<Value, Integer>& view) {
  if (!check_structure(view)) return sorted_copy(view);
  return std::make_shared<SparseMatrix<Value, Integer>>(view);
}

template MatrixPtr make_matrix(const SparseView<double, std::int32_t>&);
template MatrixPtr make_matrix(const SparseView<double, std::int64_t>&);
template MatrixPtr make_matrix(const SparseView<float, std::int32_t>&);
template MatrixPtr make_matrix(const SparseView<float, std::int64_t>&);

}  // namespace wasserfit
