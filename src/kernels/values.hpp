// The values of a kernel between two sets of rows, made a tile at a time and never all at once.
#pragma once

#include "kernels/functions/function.hpp"
#include "linalg/matrix.hpp"

namespace wasserfit {

/// A tile pairs up to `kLanes` left rows with up to `kTileLines` right ones.
inline constexpr Index kLanes = 48;
inline constexpr Index kTileLines = KernelFunction::kMostValues / kLanes;
using RowList = std::span<const Index>;

/// One thread's scratch space for tiles.
class Tiler {
 public:
  virtual ~Tiler() = default;

  virtual void set_left(RowList rows) = 0;
  /// Writes `kLanes` values for each right row. Those beyond the left rows are finite, or as large
  /// as the others.
  virtual void fill(RowList right, double* values) = 0;

  /// Calls `use(positions in right, values)` for each tile.
  template <class Use>
  void visit(RowList right, const Use& use) {
    alignas(64) std::array<double, kLanes * kTileLines> values;
    for (Index first = 0; first < std::ssize(right); first += kTileLines) {
      if (first % (64 * kTileLines) == 0) checkpoint();
      const Range lines{first, std::min(first + kTileLines, std::ssize(right))};
      fill(right.subspan(first, lines.size()), values.data());
      use(lines, values.data());
    }
  }
};

class KernelValues {
 public:
  virtual ~KernelValues() = default;

  [[nodiscard]] virtual std::unique_ptr<Tiler> make_tiler() const = 0;
  /// Of one value, in the units of `Blocks`.
  [[nodiscard]] virtual double cost() const = 0;
  /// Of the feature space.
  [[nodiscard]] virtual double dimension() const { return std::numeric_limits<double>::infinity(); }
  /// Where both sides are the same rows.
  [[nodiscard]] virtual Vector diagonal() const { return {}; }

  /// Calls `body(tiler, positions in left, task)` for each `kLanes` of the left rows, which are set
  /// in the tiler. Each of the up to `Blocks::kMost` tasks runs on one thread.
  void for_each_strip(RowList left, Index right_count,
                      const std::function<void(Tiler&, Range, Index)>& body) const;

  /// left x right
  [[nodiscard]] Eigen::MatrixXd block(RowList left, RowList right) const;

  /// That block times `factors`, which has a row for each right row.
  [[nodiscard]] Eigen::MatrixXd combine(RowList left, RowList right,
                                        const Eigen::Ref<const Eigen::MatrixXd>& factors) const;
};

using ValuesPtr = std::shared_ptr<const KernelValues>;
using RowsPtr = std::shared_ptr<const Rows>;

/// Throws InvalidInput if the kernel's values are too large to work with.
Vector checked_diagonal(const KernelValues& values);

/// sums[lane] += the sum over a tile's lines of factors[line] values[line][lane]
void add_lines(const double* values, Index lines, const double* factors, double* sums);

/// The rows are embedded. Both have one layout, unless the pairing is the product and the right
/// ones are dense.
ValuesPtr make_pair_values(FunctionPtr function, RowsPtr left, RowsPtr right);

/// Right row k is this matrix's column `columns[k]`.
ValuesPtr make_precomputed_values(MatrixPtr matrix, Indices columns);

/// Right row k is Fourier feature k of `count`: a cosine and a sine for each frequency.
ValuesPtr make_fourier_values(RowsPtr left, RowsPtr frequencies, Index count);

}  // namespace wasserfit
