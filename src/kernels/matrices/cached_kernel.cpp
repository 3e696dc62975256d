#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "kernels/matrices/matrices.hpp"
#include "linalg/memory.hpp"
#include "linalg/vectors.hpp"

namespace wasserfit {
namespace {

// Many columns are used once. Below this cost of a value, keeping those would cost more than it
// saves.
constexpr double kDearValue = 30;
constexpr std::size_t kGroup = 6;  // columns that are added at once

class CachedKernel final : public KernelMatrix {
 public:
  CachedKernel(ValuesPtr source, Vector diagonal, Index most_values)
      : KernelMatrix(std::move(diagonal), source->dimension()),
        source_(std::move(source)),
        all_(first_indices(order())),
        capacity_(std::min(order(), most_values / order())),
        values_(large_vector(capacity_ * order())),
        slots_(order(), kNone),
        last_uses_(order(), 0) {}

  [[nodiscard]] bool is_shareable() const override { return false; }

  [[nodiscard]] Vector multiply(const Vector& vector) const override {
    const Indices used = nonzeros(vector);
    const Indices kept = those(used, true);
    const Indices missing = those(used, false);
    Vector result = Vector::Zero(order());
    add_kept(kept, vector, result);
    ++clock_;
    for (const Index column : kept) last_uses_[column] = clock_;
    if (missing.empty()) return result;

    const Vector factors = vector(picking(missing));
    const std::vector<double*> homes = make_room(missing);
    source_->for_each_strip(all_, factors.size(), [&](Tiler& tiler, Range strip, Index /*task*/) {
      std::array<double, kLanes> sums{};
      tiler.visit(missing, [&](Range lines, const double* values) {
        add_lines(values, lines.size(), &factors[lines.begin], sums.data());
        for (Index j = lines.begin; j < lines.end; ++j, values += kLanes) {
          if (homes[j] != nullptr) std::copy_n(values, strip.size(), homes[j] + strip.begin);
        }
      });
      result.segment(strip.begin, strip.size()) += as_vector(sums).head(strip.size());
    });
    return result;
  }

  // Only the rows of the non-zeros count, and each pair of them once.
  [[nodiscard]] double length(const Vector& vector) const override {
    const Indices used = nonzeros(vector);
    const Indices kept = those(used, true);
    const Indices missing = those(used, false);
    Vector doubled = vector;
    doubled(picking(missing)) *= 2;
    const bool is_dense = 8 * std::ssize(used) > order();
    const Vector weights = is_dense ? doubled : Vector(doubled(picking(used)));
    const auto product = [&](Index index) {
      const double* const values = column(index).data();
      return is_dense
                 ? reduce_rows(Range{0, order()},
                               [&](auto at) { return std::array{at(values) * at(weights)}; })[0]
                 : column(index)(picking(used)).dot(weights);
    };
    const double square =
        reduce_blocks(std::ssize(kept), 8.0 * static_cast<double>(used.size()), [&](Range part) {
          double sum = 0;
          for (Index k = part.begin; k < part.end; ++k) sum += vector[kept[k]] * product(kept[k]);
          return std::array{sum};
        })[0];
    return std::sqrt(std::max(0.0, square + computed_square(missing, vector(picking(missing)))));
  }

  [[nodiscard]] Eigen::MatrixXd block(const Indices& rows, const Indices& columns) const override {
    return source_->block(rows, columns);
  }

 private:
  static constexpr Index kNone = -1;

  [[nodiscard]] Eigen::Map<const Vector> column(Index index) const {
    return {&values_[slots_[index] * order()], order()};
  }

  [[nodiscard]] Indices those(Indices columns, bool kept) const {
    std::erase_if(columns, [&](Index index) { return (slots_[index] != kNone) != kept; });
    return columns;
  }

  void add_kept(const Indices& columns, const Vector& vector, Vector& result) const {
    const Blocks blocks(order(), static_cast<double>(order()) *
                                     std::min(50.0, static_cast<double>(columns.size())));
    parallel_for(blocks, [&](Index block) {
      for (std::size_t first = 0; first < columns.size(); first += kGroup) {
        std::array<const double*, kGroup> lines{};
        std::array<double, kGroup> factors{};
        for (std::size_t k = 0; k < kGroup; ++k) {
          const bool is_there = first + k < columns.size();
          lines[k] = column(columns[is_there ? first + k : first]).data();
          factors[k] = is_there ? vector[columns[first + k]] : 0;
        }
        for_rows(blocks[block], [lines, factors, sums = result.data()](auto at) {
          auto sum = at(sums);
#pragma GCC unroll 6
          for (std::size_t k = 0; k < kGroup; ++k) sum += factors[k] * at(lines[k]);
          at.set(sums, sum);
        });
      }
    });
  }

  // Where each column is to be kept, or null. It displaces the one that was used longest ago.
  std::vector<double*> make_room(const Indices& columns) const {
    Indices stale;
    std::ranges::copy_if(owners_, std::back_inserter(stale),
                         [&](Index owner) { return last_uses_[owner] + 1 < clock_; });
    std::ranges::sort(stale, std::greater(),
                      [&](Index owner) { return std::pair(last_uses_[owner], owner); });
    std::vector<double*> homes;
    for (const Index index : columns) {
      const bool wanted =
          std::exchange(last_uses_[index], clock_) > 0 || source_->cost() > kDearValue;
      if (wanted && std::ssize(owners_) < capacity_) {
        slots_[index] = std::ssize(owners_);
        owners_.push_back(index);
      } else if (wanted && !stale.empty()) {
        slots_[index] = std::exchange(slots_[stale.back()], kNone);
        owners_[slots_[index]] = index;
        stale.pop_back();
      }
      homes.push_back(slots_[index] == kNone ? nullptr : &values_[slots_[index] * order()]);
    }
    return homes;
  }

  [[nodiscard]] double computed_square(const Indices& rows, const Vector& factors) const {
    std::array<double, Blocks::kMost> parts{};
    source_->for_each_strip(rows, factors.size() / 2, [&](Tiler& tiler, Range strip, Index task) {
      Vector weights = 2 * factors.tail(factors.size() - strip.begin);
      weights.head(strip.size()) /= 2;
      std::array<double, kLanes> sums{};
      tiler.visit(RowList(rows).subspan(strip.begin), [&](Range lines, const double* values) {
        add_lines(values, lines.size(), &weights[lines.begin], sums.data());
      });
      parts[task] += as_vector(sums).head(strip.size()).dot(weights.head(strip.size()));
    });
    return std::accumulate(parts.begin(), parts.end(), 0.0);
  }

  ValuesPtr source_;
  Indices all_;
  Index capacity_;
  mutable Vector values_;
  mutable Indices slots_;      // by column
  mutable Indices last_uses_;  // by column
  mutable Indices owners_;     // by slot
  mutable Index clock_ = 0;
};

}  // namespace

std::shared_ptr<KernelMatrix> make_cached_kernel(ValuesPtr values, Vector diagonal,
                                                 Index most_values) {
  return std::make_shared<CachedKernel>(std::move(values), std::move(diagonal), most_values);
}

}  // namespace wasserfit
