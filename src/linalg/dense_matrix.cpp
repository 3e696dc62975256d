#include "linalg/dense_matrix.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "linalg/dense_lines.hpp"
#include "linalg/memory.hpp"
#include "linalg/passes.hpp"
#include "linalg/symmetric.hpp"
#include "linalg/vectors.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

constexpr Index kGroup = 4;  // lines handled together, to share loads and hide latencies

// Stored as "lines" of neighbouring values, which are the rows or the columns. The shifts are
// taken off each value as it is read: taken off a sum, they would cancel its digits.
template <class Value, bool RowMajor>
class DenseMatrix final : public Matrix {
 public:
  DenseMatrix(const Value* values, Index rows, Index columns, Index stride, Vector shifts,
              std::shared_ptr<const void> owner = nullptr)
      : Matrix(rows, columns),
        values_(values),
        stride_(stride),
        shifts_(std::move(shifts)),
        owner_(std::move(owner)) {}

  [[nodiscard]] double pass_cost() const override {
    return static_cast<double>(rows() * columns());
  }
  [[nodiscard]] double column_gram_cost() const override {
    return pass_cost() * (2 + static_cast<double>(columns()) / 4);
  }

  void multiply(Range rows, const double* vector, double* result) const override {
    std::fill(result + rows.begin, result + rows.end, 0.0);
    if constexpr (RowMajor) {
      add_dots(rows, all_columns(), vector, result, kIdentity);
    } else {
      for_tiles(rows,
                [&](Range tile) { add_lines(all_columns(), tile, vector, result, kIdentity); });
    }
  }

  void add_transposed(Range rows, const double* vector, double* result) const override {
    add_column_sums(rows, vector, result, kIdentity);
  }

  void column_gram(const Vector& weights, Symmetric& result) const override {
    const bool all =
        sum_rows(rows(), 1, [&](auto at) { return at(weights) > 0 ? at.all(0) : at.all(1); }) == 0;
    const Indices used = all ? Indices() : nonzeros(weights);
    const auto fill = [&](Range range, Patch panel) {
      double* const roots = panel.values + columns() * panel.stride;
      const auto row_at = [&](Index k) { return all ? range.begin + k : used[range.begin + k]; };
      simd::vectorised([&]<class Pack>() {
        for (Index k = 0; k < range.size(); ++k) roots[k] = std::sqrt(weights[row_at(k)]);
        if (RowMajor || !all) return gather_rows(range.size(), row_at, roots, panel);
        for (Index j = 0; j < columns(); ++j) {
          simd::for_lanes<Pack>(0, range.size(), [&](auto at) {
            at.set(panel.values + j * panel.stride,
                   (at(line(j) + range.begin) - shifts_[j]) * at(roots));
          });
        }
      });
    };
    sum_outer_products(all ? rows() : std::ssize(used), columns() + 1, fill, result);
  }

  void row_gram(const Vector& weights, Symmetric& result) const override {
    const Vector roots = weights.cwiseSqrt();
    const auto fill = [&](Range range, Patch panel) {
      for (Index i = 0; i < rows(); ++i) {
        double* const line = panel.values + i * panel.stride;
        if constexpr (RowMajor) {
          for_rows(range, [&](auto at) {
            simd::store(line + (at.first - range.begin), entries(i, at) * at(roots));
          });
        } else {
          for (Index j = range.begin; j < range.end; ++j)
            line[j - range.begin] = entry(i, j) * roots[j];
        }
      }
    };
    sum_outer_products(columns(), rows(), fill, result);
  }

  [[nodiscard]] Vector column_squares(const Vector& weights) const override {
    Vector result(columns());
    sum_over_blocks(
        pass_cost(), columns(),
        [&](Range rows, double* sums) { add_column_sums(rows, weights.data(), sums, kSquare); },
        result.data());
    return result;
  }

  [[nodiscard]] Moments moments(const Vector& weights) const override {
    // Measured from one of the rows, the sums of squares cancel few digits.
    Index heaviest = 0;
    weights.maxCoeff(&heaviest);
    const Vector origin = row(heaviest);
    const DenseMatrix offsets(values_, rows(), columns(), stride_, shifts_ + origin);
    Vector sums(2 * columns());
    const auto add = [&](Range block, double* both) {
      for_tiles(block, [&](Range tile) {
        offsets.add_column_sums(tile, weights.data(), both, kIdentity);
        offsets.add_column_sums(tile, weights.data(), both + columns(), kSquare);
      });
    };
    sum_over_blocks(2 * pass_cost(), sums.size(), add, sums.data());
    const auto means = sums.head(columns());
    return {origin + means, (sums.tail(columns()) - means.cwiseAbs2()).cwiseAbs()};
  }

  void gather(Index row, std::span<const Index> columns, double* result) const override {
    for (const Index j : columns) *result++ = entry(row, j);
  }

  [[nodiscard]] MatrixPtr select_rows(const Indices& rows,
                                      const Eigen::MatrixXd& more) const override {
    const Index kept = std::ssize(rows);
    return copy(kept + more.cols(), columns(),
                [&](Index i, Index j) { return i < kept ? entry(rows[i], j) : more(j, i - kept); });
  }

  [[nodiscard]] MatrixPtr select_columns(const Indices& columns) const override {
    return copy(rows(), std::ssize(columns),
                [&](Index i, Index j) { return entry(i, columns[j]); });
  }

  [[nodiscard]] MatrixPtr centred(Vector& shifts, const Vector& /*variances*/) const override {
    if (rows() * columns() <= kMostPackedEntries && rows() >= columns()) {
      return copy(rows(), columns(), [&](Index i, Index j) { return entry(i, j) - shifts[j]; });
    }
    return std::make_shared<DenseMatrix>(values_, rows(), columns(), stride_, shifts_ + shifts,
                                         owner_);
  }

  [[nodiscard]] std::shared_ptr<const Lines> lines() const override {
    if constexpr (RowMajor) {
      return std::make_shared<DenseLines<Value>>(values_, stride_, shifts_, owner_);
    } else {
      const auto turned = std::make_shared<const Eigen::MatrixX<Value>>(
          tabulate<Value>(columns(), rows(), [&](Index j, Index i) { return line(j)[i]; }));
      return std::make_shared<DenseLines<Value>>(turned->data(), columns(), shifts_, turned);
    }
  }

 private:
  static constexpr auto kIdentity = [](auto value) { return value; };
  static constexpr auto kSquare = [](auto value) { return value * value; };

  [[nodiscard]] Range all_columns() const { return {0, columns()}; }
  [[nodiscard]] const Value* line(Index index) const { return values_ + index * stride_; }
  [[nodiscard]] double entry(Index i, Index j) const {
    return (RowMajor ? line(i)[j] : line(j)[i]) - shifts_[j];
  }

  template <class Lanes>
  [[nodiscard]] auto entries(Index index, Lanes at) const {
    if constexpr (RowMajor) {
      return at(line(index)) - at(shifts_);
    } else {
      return at(line(index)) - shifts_[index];
    }
  }

  template <class Body>
  void for_tiles(Range rows, const Body& body) const {
    constexpr Index kRows = RowMajor ? 128 : 1024;
    for (Index i = rows.begin; i < rows.end; i += kRows) {
      body(Range{i, std::min(i + kRows, rows.end)});
    }
  }

  // result[l] += the sum over k in `span` of vector[k] map(line l at k)
  template <class Map>
  void add_dots(Range lines, Range span, const double* vector, double* result, Map map) const {
    simd::vectorised([&]<class Pack>() {
      for (Index first = lines.begin; first < lines.end; first += kGroup) {
        std::array<Pack, kGroup> wide{};
        std::array<double, kGroup> rest{};
        simd::for_lanes<Pack>(span.begin, span.end, [&]<class Lanes>(Lanes at) {
#pragma GCC unroll 4
          for (Index g = 0; g < kGroup; ++g) {
            const auto term = map(entries(std::min(first + g, lines.end - 1), at)) * at(vector);
            if constexpr (std::is_same_v<typename Lanes::Pack, Pack>) {
              wide[g] += term;
            } else {
              rest[g] += term;
            }
          }
        });
#pragma GCC unroll 4
        for (Index g = 0; g < kGroup; ++g) {
          if (first + g < lines.end) result[first + g] += simd::sum(wide[g]) + rest[g];
        }
      }
    });
  }

  // result[k] += the sum over l in `lines` of factors[l] map(line l at k), skipping factors of 0
  template <class Map>
  void add_lines(Range lines, Range span, const double* factors, double* result, Map map) const {
    simd::vectorised([&]<class Pack>() {
      for (Index next = lines.begin; next < lines.end;) {
        std::array<Index, kGroup> group{};
        Index found = 0;
        for (; found < kGroup && next < lines.end; ++next) {
          group[found] = next;
          found += RowMajor && factors[next] == 0 ? 0 : 1;
        }
        if (found == 0) break;
        std::array<double, kGroup> factor{};
        for (Index g = 0; g < kGroup; ++g) {
          if (g >= found) group[g] = group[0];
          factor[g] = g < found ? factors[group[g]] : 0.0;
        }
        simd::for_lanes<Pack>(span.begin, span.end, [&](auto at) {
          auto sum = at(result);
#pragma GCC unroll 4
          for (Index g = 0; g < kGroup; ++g) sum += factor[g] * map(entries(group[g], at));
          at.set(result, sum);
        });
      }
    });
  }

  template <class Map>
  void add_column_sums(Range rows, const double* weights, double* result, Map map) const {
    if constexpr (RowMajor) {
      add_lines(rows, all_columns(), weights, result, map);
    } else {
      for_tiles(rows, [&](Range tile) { add_dots(all_columns(), tile, weights, result, map); });
    }
  }

  template <class RowAt>
  void gather_rows(Index count, RowAt row_at, const double* factors, Patch panel) const {
    using Quad = simd::PackOf<double, kGroup>::Type;
    Index k = 0;
    for (; k + kGroup <= count; k += kGroup) {
      const std::array row = {row_at(k), row_at(k + 1), row_at(k + 2), row_at(k + 3)};
      const auto factor = simd::load<Quad>(factors + k);
      for (Index j = 0; j < columns(); ++j) {
        const auto raw = [&](Index g) -> double {
          return RowMajor ? line(row[g])[j] : line(j)[row[g]];
        };
        simd::store(panel.values + j * panel.stride + k,
                    (Quad{raw(0), raw(1), raw(2), raw(3)} - shifts_[j]) * factor);
      }
    }
    for (; k < count; ++k) {
      for (Index j = 0; j < columns(); ++j) {
        panel.values[j * panel.stride + k] = entry(row_at(k), j) * factors[k];
      }
    }
  }

  template <class Entry>
  static MatrixPtr copy(Index rows, Index columns, const Entry& entry) {
    return make_matrix(tabulate<double>(rows, columns, entry));
  }

  template <class Number, class Entry>
  static Eigen::MatrixX<Number> tabulate(Index rows, Index columns, const Entry& entry) {
    constexpr Index kRows = 32;  // few enough to stay in the cache while the layout turns
    Eigen::MatrixX<Number> values(rows, columns);
    if constexpr (std::is_same_v<Number, double>) prefer_huge_pages(values.data(), values.size());
    const Blocks blocks(rows, 4 * static_cast<double>(values.size()));
    parallel_for(blocks, [&](Index block) {
      const Range range = blocks[block];
      for (Index first = range.begin; first < range.end; first += kRows) {
        const Index end = std::min(first + kRows, range.end);
        for (Index j = 0; j < columns; ++j) {
          for (Index i = first; i < end; ++i) values(i, j) = entry(i, j);
        }
      }
    });
    return values;
  }

  const Value* values_;
  Index stride_;
  Vector shifts_;
  std::shared_ptr<const void> owner_;
};

}  // namespace

template <class Value>
MatrixPtr make_matrix(const DenseView<Value>& view) {
  if (view.rows < 0 || view.columns < 0 ||
      (view.values == nullptr && view.rows * view.columns > 0)) {
    throw InvalidInput("the dense features have a negative size or no values");
  }
  Vector no_shifts = Vector::Zero(view.columns);
  if (view.row_stride == 1 && (view.column_stride != 1 || view.columns == 1)) {
    return std::make_shared<DenseMatrix<Value, false>>(view.values, view.rows, view.columns,
                                                       view.column_stride, std::move(no_shifts));
  }
  if (view.column_stride == 1) {
    return std::make_shared<DenseMatrix<Value, true>>(view.values, view.rows, view.columns,
                                                      view.row_stride, std::move(no_shifts));
  }
  return make_matrix(Eigen::MatrixXd::NullaryExpr(view.rows, view.columns, [&](Index i, Index j) {
    return static_cast<double>(view.values[i * view.row_stride + j * view.column_stride]);
  }));
}

template MatrixPtr make_matrix(const DenseView<double>&);
template MatrixPtr make_matrix(const DenseView<float>&);

MatrixPtr make_matrix(Eigen::MatrixXd values) {
  const auto owner = std::make_shared<const Eigen::MatrixXd>(std::move(values));
  return std::make_shared<DenseMatrix<double, false>>(owner->data(), owner->rows(), owner->cols(),
                                                      owner->rows(), Vector::Zero(owner->cols()),
                                                      owner);
}

}  // namespace wasserfit
