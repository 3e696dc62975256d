// The left rows are turned into a panel, with a line of lanes for each feature that they use. A
// right row then meets them all at once, at the cost of its own non-zeros.
#include <algorithm>
#include <cmath>

#include "kernels/rows.hpp"
#include "kernels/values.hpp"
#include "linalg/passes.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

constexpr Index kFewFeatures = 16;  // up to which subtracting them all costs nothing
// A distance that is made from lengths has lost four digits below this share of them.
constexpr double kNear = 1e-4;

constexpr auto kProduct = [](auto left, double right) { return left * right; };
constexpr auto kSquare = [](auto left, double right) { return (left - right) * (left - right); };
constexpr auto kAbsolute = [](auto left, double right) { return simd::abs(left - right); };
constexpr auto kMinimum = [](auto left, double right) { return simd::min(left, right); };
// What a right entry changes in the left row's distance from the origin.
constexpr auto kAbsoluteChange = [](auto left, double right) {
  return simd::abs(left - right) - simd::abs(left);
};

// Each row's pairing with the origin for a distance, and else with itself.
Vector sizes_of(const Rows& rows, Pairing pairing) {
  Vector sizes(rows.count);
  for (Index i = 0; i < rows.count; ++i) {
    const Range range = entries_of(rows, i);
    const auto row = as_vector(std::span(rows.values).subspan(range.begin, range.size()));
    const bool squares = pairing == Pairing::product || pairing == Pairing::squared_distance;
    sizes[i] = squares ? row.squaredNorm() : row.lpNorm<1>();
  }
  if (!(sizes.array() < 1e300).all())
    throw InvalidInput("the features have values too large to square (above 1e150); rescale them");
  return sizes;
}

template <class Term>
double pair_exactly(const Rows& left, Index i, const Rows& right, Index j, Term term) {
  auto [a, a_end] = entries_of(left, i);
  auto [b, b_end] = entries_of(right, j);
  double sum = 0;
  while (a < a_end || b < b_end) {
    const bool dense = !left.is_sparse();
    const bool from_left =
        dense || b == b_end || (a < a_end && left.column_indices[a] <= right.column_indices[b]);
    const bool from_right =
        dense || a == a_end || (b < b_end && right.column_indices[b] <= left.column_indices[a]);
    sum += term(from_left ? left.values[a++] : 0.0, from_right ? right.values[b++] : 0.0);
  }
  return sum;
}

struct Sides {
  FunctionPtr function;
  RowsPtr left;
  RowsPtr right;
  Vector left_sizes;
  Vector right_sizes;
};

class PairTiler final : public Tiler {
 public:
  explicit PairTiler(const Sides& sides) : sides_(sides), left_(*sides.left), right_(*sides.right) {
    if (left_.is_sparse()) {
      lines_.resize(left_.columns);
    } else {
      columns_ = first_indices(left_.columns);
    }
  }

  void set_left(RowList rows) override {
    rows_ = rows;
    if (left_.is_sparse()) number_lines();
    const Index size = kLanes * (std::ssize(columns_) + 1);
    if (panel_.size() < size) panel_.resize(2 * size);
    const bool overwritten = !left_.is_sparse() && std::ssize(rows) == kLanes;
    if (!overwritten) panel_.head(size).setZero();
    sizes_.fill(0);
    for (Index lane = 0; lane < std::ssize(rows); ++lane) {
      const auto [begin, end] = entries_of(left_, rows[lane]);
      double* const first = panel_.data() + lane;
      if (left_.is_sparse()) {
        for (Index k = begin; k < end; ++k)
          first[lines_[left_.column_indices[k]] * kLanes] = left_.values[k];
      } else {
        for (Index k = begin; k < end; ++k) first[(k - begin + 1) * kLanes] = left_.values[k];
      }
      sizes_[lane] = sides_.left_sizes[rows[lane]];
    }
  }

  void fill(RowList right, double* values) override {
    switch (sides_.function->pairing()) {
      case Pairing::product:
        multiply(right, values);
        break;
      case Pairing::squared_distance:
        if (!right_.is_sparse() && right_.columns <= kFewFeatures) {
          pair_dense(right, values, kSquare);
          break;
        }
        multiply(right, values);
        finish_distances(right, values, -2, 1, kSquare);
        break;
      case Pairing::absolute_distance:
        if (!right_.is_sparse()) {
          pair_dense(right, values, kAbsolute);
          break;
        }
        pair_sparse(right, values, kAbsoluteChange);
        finish_distances(right, values, 1, 0, kAbsolute);
        break;
      case Pairing::minimum:
        pair_dense(right, values, kMinimum);
        break;
      case Pairing::largest_distance:
        pair_dense(right, values, kAbsolute,
                   [](auto one, auto other) { return simd::max(one, other); });
    }
    sides_.function->apply(values, std::ssize(right) * kLanes);
  }

 private:
  // Line 0 is all zeros, and stands for the features that no left row uses.
  void number_lines() {
    for (const Index column : columns_) lines_[column] = 0;
    columns_.clear();
    for (const Index row : rows_) {
      for (Index k = left_.row_starts[row]; k < left_.row_starts[row + 1]; ++k) {
        const Index column = left_.column_indices[k];
        if (lines_[column] > 0) continue;
        columns_.push_back(column);
        lines_[column] = static_cast<std::int32_t>(columns_.size());
      }
    }
  }

  void multiply(RowList right, double* values) const {
    right_.is_sparse() ? pair_sparse(right, values, kProduct) : pair_dense(right, values, kProduct);
  }

  template <class Term, class Merge = std::plus<>>
  void pair_dense(RowList right, double* values, Term term, Merge merge = {}) const {
    constexpr Index kRows = 4;  // with kPacks, as many sums as the registers hold
    constexpr Index kPacks = 3;
    const Index count = std::ssize(right);
    const Index used = std::ssize(columns_);
    const Index* const columns = columns_.data();
    simd::vectorised([&]<class Pack>() {
      constexpr Index kWidth = simd::kWidth<Pack>;
      for (Index first = 0; first < count; first += kRows) {
        std::array<const double*, kRows> rows{};
        for (Index r = 0; r < kRows; ++r)
          rows[r] = &right_.values[right[std::min(first + r, count - 1)] * right_.columns];
        for (Index lane = 0; lane < kLanes; lane += kPacks * kWidth) {
          std::array<Pack, kRows * kPacks> sums{};
          const double* line = panel_.data() + kLanes + lane;
          for (Index s = 0; s < used; ++s, line += kLanes) {
#pragma GCC unroll 12
            for (Index k = 0; k < kRows * kPacks; ++k)
              sums[k] = merge(sums[k], term(simd::load<Pack>(line + k % kPacks * kWidth),
                                            rows[k / kPacks][columns[s]]));
          }
#pragma GCC unroll 12
          for (Index k = 0; k < kRows * kPacks; ++k) {
            if (first + k / kPacks < count)
              simd::store(values + (first + k / kPacks) * kLanes + lane + k % kPacks * kWidth,
                          sums[k]);
          }
        }
      }
    });
  }

  template <class Term>
  void pair_sparse(RowList right, double* values, Term term) const {
    simd::vectorised([&]<class Pack>() {
      constexpr Index kWidth = simd::kWidth<Pack>;
      constexpr Index kPacks = std::min<Index>(12, kLanes / kWidth);
      for (Index j = 0; j < std::ssize(right); ++j) {
        const auto [begin, end] = entries_of(right_, right[j]);
        for (Index lane = 0; lane < kLanes; lane += kPacks * kWidth) {
          std::array<Pack, kPacks> sums{};
          for (Index k = begin; k < end; ++k) {
            const double* const line =
                panel_.data() + lines_[right_.column_indices[k]] * kLanes + lane;
            const double value = right_.values[k];
#pragma GCC unroll 12
            for (Index p = 0; p < kPacks; ++p)
              sums[p] += term(simd::load<Pack>(line + p * kWidth), value);
          }
#pragma GCC unroll 12
          for (Index p = 0; p < kPacks; ++p)
            simd::store(values + j * kLanes + lane + p * kWidth, sums[p]);
        }
      }
    });
  }

  // Adds the rows' sizes to `factor` times the values. Near pairs are done again, term by term.
  template <class Term>
  void finish_distances(RowList right, double* values, double factor, double right_share,
                        Term term) const {
    simd::vectorised([&]<class Pack>() {
      for (Index j = 0; j < std::ssize(right); ++j) {
        double* const line = values + j * kLanes;
        const double size = sides_.right_sizes[right[j]];
        Pack doubt{};
        for (Index lane = 0; lane < kLanes; lane += simd::kWidth<Pack>) {
          const simd::Lanes<Pack> at{lane};
          const Pack distance = (at(sizes_) + right_share * size) + factor * at(line);
          at.set(line, distance);
          doubt = simd::max(doubt, kNear * (at(sizes_) + size) - distance);
        }
        if (simd::sum(doubt) == 0) continue;
        for (Index lane = 0; lane < std::ssize(rows_); ++lane) {
          if (kNear * (sizes_[lane] + size) > line[lane])
            line[lane] = pair_exactly(left_, rows_[lane], right_, right[j], term);
        }
      }
    });
  }

  const Sides& sides_;
  const Rows& left_;
  const Rows& right_;
  RowList rows_;
  Vector panel_;
  Indices columns_;                  // of the panel's lines, from the second on
  std::vector<std::int32_t> lines_;  // by column, if the left rows are sparse
  std::array<double, kLanes> sizes_{};
};

class PairValues final : public KernelValues {
 public:
  explicit PairValues(Sides sides) : sides_(std::move(sides)) {}

  [[nodiscard]] std::unique_ptr<Tiler> make_tiler() const override {
    return std::make_unique<PairTiler>(sides_);
  }

  [[nodiscard]] double cost() const override {
    const Rows& right = *sides_.right;
    return 8 +
           0.5 * static_cast<double>(right.values.size()) / static_cast<double>(right.count + 1);
  }

  [[nodiscard]] double dimension() const override {
    return sides_.function->dimension(sides_.left->columns);
  }

  [[nodiscard]] Vector diagonal() const override {
    const Pairing pairing = sides_.function->pairing();
    Vector values = sides_.left_sizes;
    if (pairing == Pairing::squared_distance || pairing == Pairing::absolute_distance)
      values.setZero();
    for (Index i = 0; i < values.size(); i += KernelFunction::kMostValues)
      sides_.function->apply(&values[i], std::min(KernelFunction::kMostValues, values.size() - i));
    return values;
  }

 private:
  Sides sides_;
};

}  // namespace

ValuesPtr make_pair_values(FunctionPtr function, RowsPtr left, RowsPtr right) {
  Vector left_sizes = sizes_of(*left, function->pairing());
  Vector right_sizes = left == right ? left_sizes : sizes_of(*right, function->pairing());
  return std::make_shared<PairValues>(Sides{std::move(function), std::move(left), std::move(right),
                                            std::move(left_sizes), std::move(right_sizes)});
}

}  // namespace wasserfit
