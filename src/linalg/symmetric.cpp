#include "linalg/symmetric.hpp"

#include <algorithm>
#include <array>

#include "linalg/simd.hpp"

namespace wasserfit {
namespace {

constexpr Index kPanelRows = 256;
constexpr Index kLargeOrder = 320;  // from here on threads share one matrix
constexpr Index kStrip = 96;        // the columns that a thread updates at a time
constexpr Index kTall = 4;          // kTall x kWide sums and their operands fill 16 registers
constexpr Index kWide = 3;

Index round_up(Index value, Index multiple) { return (value + multiple - 1) / multiple * multiple; }

template <class Pack>
void add_column_products(const Patch& panel, Index row, Index column, Symmetric& result) {
  const double* left = panel.values + row * panel.stride;
  const double* right = panel.values + column * panel.stride;
  std::array<std::array<Pack, kWide>, kTall> sums{};
  for (Index i = 0; i < panel.rows; i += simd::kWidth<Pack>) {
#pragma GCC unroll 4
    for (Index a = 0; a < kTall; ++a) {
      const auto value = simd::load<Pack>(left + a * panel.stride + i);
#pragma GCC unroll 4
      for (Index b = 0; b < kWide; ++b) {
        sums[a][b] += value * simd::load<Pack>(right + b * panel.stride + i);
      }
    }
  }
#pragma GCC unroll 4
  for (Index b = 0; b < kWide; ++b) {
#pragma GCC unroll 4
    for (Index a = 0; a < kTall; ++a) {
      if (row + a < panel.columns && column + b < panel.columns) {
        result(row + a, column + b) += simd::sum(sums[a][b]);
      }
    }
  }
}

// Eigen's product spends most of its time packing when there are only a few dozen columns.
void sum_narrow_panels(Range range, const PanelFiller& fill, Symmetric& result) {
  constexpr Index kLine = 8;
  const Index order = result.rows();
  const Index panels = std::max<Index>(1, (range.size() + kPanelRows / 2) / kPanelRows);
  const Index height = round_up((range.size() + panels - 1) / panels, kLine);
  const Index stride = height | kLine;  // an odd number of cache lines spreads over the cache
  Eigen::MatrixXd buffer(stride, order + kTall);
  buffer.rightCols(kTall).setZero();

  for (Index first = range.begin; first < range.end; first += height) {
    checkpoint();
    const Index filled = std::min(height, range.end - first);
    const Patch panel{buffer.data(), round_up(filled, kLine), order, stride};
    fill({first, first + filled}, panel);
    buffer.middleRows(filled, panel.rows - filled).setZero();
    simd::vectorised([&]<class Pack>() {
      for (Index column = 0; column < order; column += kWide) {
        for (Index row = column; row < order; row += kTall) {
          add_column_products<Pack>(panel, row, column, result);
        }
      }
    });
  }
}

// The lower triangle of result += factor panel panel'. Long and short strips are paired so that
// the tasks are alike.
void update_in_strips(double factor, const Patch& panel, const Patch& result) {
  const Index strips = (result.rows + kStrip - 1) / kStrip;
  parallel_for(strips, [&](Index task) {
    checkpoint();
    const Index first = kStrip * (task % 2 == 0 ? task / 2 : strips - 1 - task / 2);
    const Index width = std::min(kStrip, result.rows - first);
    const Index height = result.rows - first;
    eigen_kernels().add_product(
        factor, {panel.values + first, height, panel.columns, panel.stride},
        {panel.values + first, width, panel.columns, panel.stride},
        {result.values + first * (result.stride + 1), height, width, result.stride});
  });
}

void sum_wide_panels(Index count, const PanelFiller& fill, Symmetric& result) {
  const Index order = result.rows();
  Eigen::MatrixXd transposed(order, kPanelRows);
  for (Index first = 0; first < count; first += kPanelRows) {
    const Index filled = std::min(kPanelRows, count - first);
    const Blocks blocks(filled, static_cast<double>(8 * filled * order));
    parallel_for(blocks, [&](Index block) {
      const Range part = blocks[block];
      if (part.size() == 0) return;
      Eigen::MatrixXd panel(part.size(), order);
      fill({first + part.begin, first + part.end}, patch_of(panel, 0, 0, part.size(), order));
      transposed.middleCols(part.begin, part.size()) = panel.transpose();
    });
    update_in_strips(1, patch_of(transposed, 0, 0, order, filled),
                     patch_of(result, 0, 0, order, order));
  }
}

bool factor_in_place(Eigen::MatrixXd& matrix) {
  const EigenKernels& kernels = eigen_kernels();
  const Index order = matrix.rows();
  Index first = 0;
  for (; order - first >= kLargeOrder; first += kStrip) {
    const Index next = first + kStrip;
    const Index rest = order - next;
    const Patch corner = patch_of(matrix, first, first, kStrip, kStrip);
    if (!kernels.cholesky(corner)) return false;
    const Blocks blocks(rest, static_cast<double>(rest * kStrip * kStrip) / 8);
    parallel_for(blocks, [&](Index block) {
      kernels.divide_by_transposed(corner, patch_of(matrix, next + blocks[block].begin, first,
                                                    blocks[block].size(), kStrip));
    });
    update_in_strips(-1, patch_of(matrix, next, first, rest, kStrip),
                     patch_of(matrix, next, next, rest, rest));
  }
  return kernels.cholesky(patch_of(matrix, first, first, order - first, order - first));
}

}  // namespace

void sum_outer_products(Index count, Index order, const PanelFiller& fill, Symmetric& result) {
  result.setZero(order, order);
  if (count == 0) return;
  if (order >= kLargeOrder) return sum_wide_panels(count, fill, result);

  const auto entries = static_cast<double>(order * order);
  const double cost = entries / 4 + static_cast<double>(order);
  const Blocks blocks(count, static_cast<double>(count) * cost, 4 * entries);
  std::vector<Symmetric> parts(blocks.count());
  parallel_for(blocks, [&](Index block) {
    if (block > 0) parts[block].setZero(order, order);
    sum_narrow_panels(blocks[block], fill, block > 0 ? parts[block] : result);
  });
  for (Index block = 1; block < blocks.count(); ++block) result += parts[block];
}

void divide_by_transposed(const Eigen::MatrixXd& lower, Eigen::MatrixXd& matrix) {
  parallel_for((matrix.rows() + kPanelRows - 1) / kPanelRows, [&](Index panel) {
    checkpoint();
    const Index first = panel * kPanelRows;
    eigen_kernels().divide_by_transposed(
        whole(lower),
        patch_of(matrix, first, 0, std::min(kPanelRows, matrix.rows() - first), matrix.cols()));
  });
}

bool Cholesky::factor(const Symmetric& matrix) {
  for (const double shift : {2e-15, 1e-13, 1e-11, 1e-8, 1e-5}) {
    lower_ = matrix;
    for (double& entry : lower_.diagonal()) entry = entry == 0 ? 1 : entry * (1 + shift);
    if (factor_in_place(lower_)) return lower_.diagonal().allFinite();
  }
  return false;
}

void Cholesky::solve(Vector& vector) const {
  eigen_kernels().cholesky_solve(patch_of(lower_, 0, 0, lower_.rows(), lower_.rows()),
                                 vector.data());
}

}  // namespace wasserfit
