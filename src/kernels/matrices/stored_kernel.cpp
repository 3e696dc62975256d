#include <algorithm>
#include <cmath>

#include "kernels/matrices/matrices.hpp"
#include "linalg/memory.hpp"
#include "linalg/vectors.hpp"

namespace wasserfit {
namespace {

// A strip of `kLanes` columns is stored line by line, from its first row down.
class StoredKernel final : public KernelMatrix {
 public:
  StoredKernel(const KernelValues& source, Vector diagonal)
      : KernelMatrix(std::move(diagonal), source.dimension()),
        strips_((order() + kLanes - 1) / kLanes),
        values_(large_vector(start_of(strips_))) {
    const Indices all = first_indices(order());
    source.for_each_strip(all, order() / 2, [&](Tiler& tiler, Range strip, Index /*task*/) {
      double* const lines = &values_[start_of(strip.begin / kLanes)];
      tiler.visit(RowList(all).subspan(strip.begin), [&](Range part, const double* values) {
        std::copy_n(values, part.size() * kLanes, lines + part.begin * kLanes);
      });
    });
  }

  [[nodiscard]] Vector multiply(const Vector& vector) const override {
    if (vector.isZero(0)) return vector;
    Vector padded = Vector::Zero(strips_ * kLanes);
    padded.head(order()) = vector;
    const Index tasks =
        std::min(strips_, Blocks(order(), 2 * static_cast<double>(values_.size())).count());
    std::vector<Vector> sums(tasks);
    parallel_for(tasks, [&](Index task) {
      sums[task].setZero(padded.size());
      for (Index strip = task; strip < strips_; strip += tasks)
        add_strip(strip, padded, sums[task]);
    });
    for (Index task = 1; task < tasks; ++task) add_scaled(1, sums[task], sums[0]);
    return sums[0].head(order());
  }

  [[nodiscard]] double length(const Vector& vector) const override {
    return std::sqrt(std::max(0.0, dot(vector, multiply(vector))));
  }

  [[nodiscard]] Eigen::MatrixXd block(const Indices& rows, const Indices& columns) const override {
    Eigen::MatrixXd result(rows.size(), columns.size());
    prefer_huge_pages(result.data(), result.size());
    const Blocks blocks(result.cols(), 8 * static_cast<double>(result.size()));
    parallel_for(blocks, [&](Index block) {
      for (Index j = blocks[block].begin; j < blocks[block].end; ++j) {
        for (Index i = 0; i < result.rows(); ++i) {
          const Index low = std::min(rows[i], columns[j]);
          const Index strip = low / kLanes;
          result(i, j) =
              values_[start_of(strip) +
                      (rows[i] + columns[j] - low - strip * kLanes - strip) * kLanes + low];
        }
      }
    });
    return result;
  }

 private:
  [[nodiscard]] Index start_of(Index strip) const {
    return kLanes * (strip * order() - kLanes * strip * (strip - 1) / 2);
  }

  // Each value below the diagonal's block serves twice.
  void add_strip(Index strip, const Vector& vector, Vector& sums) const {
    const Index first = strip * kLanes;
    const double* const own = &vector[first];
    const double* values = &values_[start_of(strip)];
    add_lines(values, std::min(kLanes, order() - first), own, &sums[first]);
    simd::vectorised([&]<class Pack>() {
      constexpr Index kWidth = simd::kWidth<Pack>;
      std::array<Pack, kLanes / kWidth> across{};
      const double* line = values + kLanes * kLanes;
      for (Index row = first + kLanes; row < order(); ++row, line += kLanes) {
        const double factor = vector[row];
        std::array<Pack, 2> along{};
#pragma GCC unroll 24
        for (Index k = 0; k < kLanes / kWidth; ++k) {
          const Pack value = simd::load<Pack>(line + k * kWidth);
          across[k] += factor * value;
          along[k % 2] += value * simd::load<Pack>(own + k * kWidth);
        }
        sums[row] += simd::sum(along[0] + along[1]);
      }
#pragma GCC unroll 24
      for (Index k = 0; k < kLanes / kWidth; ++k)
        simd::Lanes<Pack>{first + k * kWidth}.add(sums, across[k]);
    });
  }

  Index strips_;
  Vector values_;
};

}  // namespace

std::shared_ptr<KernelMatrix> make_stored_kernel(const KernelValues& values, Vector diagonal) {
  return std::make_shared<StoredKernel>(values, std::move(diagonal));
}

}  // namespace wasserfit
