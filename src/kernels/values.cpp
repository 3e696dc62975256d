#include "kernels/values.hpp"

#include <algorithm>

#include "linalg/memory.hpp"
#include "linalg/simd.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {

Vector checked_diagonal(const KernelValues& values) {
  Vector diagonal = values.diagonal();
  if ((diagonal.array() < 1e100).all()) return diagonal;
  throw InvalidInput(
      "the kernel has values above 1e100; standardize the features, or lower gamma or the degree");
}

void add_lines(const double* values, Index lines, const double* factors, double* sums) {
  simd::vectorised([&]<class Pack>() {
    constexpr Index kWidth = simd::kWidth<Pack>;
    constexpr Index kPacks = 6;
    for (Index first = 0; first < kLanes; first += kPacks * kWidth) {
      std::array<Pack, kPacks> parts{};
      for (Index line = 0; line < lines; ++line) {
#pragma GCC unroll 6
        for (Index k = 0; k < kPacks; ++k)
          parts[k] += factors[line] * simd::load<Pack>(values + line * kLanes + first + k * kWidth);
      }
#pragma GCC unroll 6
      for (Index k = 0; k < kPacks; ++k) simd::Lanes<Pack>{first + k * kWidth}.add(sums, parts[k]);
    }
  });
}

// Strips are dealt out in turn, so that tasks are alike even where strips are not.
void KernelValues::for_each_strip(RowList left, Index right_count,
                                  const std::function<void(Tiler&, Range, Index)>& body) const {
  const Index rows = std::ssize(left);
  const Blocks blocks(rows, cost() * static_cast<double>(rows) * static_cast<double>(right_count));
  const Index tasks = std::min(blocks.count(), (rows + kLanes - 1) / kLanes);
  parallel_for(tasks, [&](Index task) {
    const std::unique_ptr<Tiler> tiler = make_tiler();
    for (Index first = task * kLanes; first < rows; first += tasks * kLanes) {
      const Range strip{first, std::min(first + kLanes, rows)};
      tiler->set_left(left.subspan(first, strip.size()));
      body(*tiler, strip, task);
    }
  });
}

Eigen::MatrixXd KernelValues::block(RowList left, RowList right) const {
  Eigen::MatrixXd result(left.size(), right.size());
  prefer_huge_pages(result.data(), result.size());
  for_each_strip(left, result.cols(), [&](Tiler& tiler, Range strip, Index /*task*/) {
    tiler.visit(right, [&](Range lines, const double* values) {
      for (Index j = lines.begin; j < lines.end; ++j, values += kLanes)
        std::copy_n(values, strip.size(), &result(strip.begin, j));
    });
  });
  return result;
}

Eigen::MatrixXd KernelValues::combine(RowList left, RowList right,
                                      const Eigen::Ref<const Eigen::MatrixXd>& factors) const {
  Eigen::MatrixXd result(left.size(), factors.cols());
  for_each_strip(left, std::ssize(right), [&](Tiler& tiler, Range strip, Index /*task*/) {
    Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(kLanes, factors.cols());
    tiler.visit(right, [&](Range lines, const double* values) {
      for (Index k = 0; k < factors.cols(); ++k)
        add_lines(values, lines.size(), factors.col(k).data() + lines.begin, sums.col(k).data());
    });
    result.middleRows(strip.begin, strip.size()) = sums.topRows(strip.size());
  });
  return result;
}

}  // namespace wasserfit
