// Newton systems in the variables (coefficients, price), and the ways of solving them.
#pragma once

#include <memory>

#include "linalg/design.hpp"

namespace wasserfit {

/// A positive semidefinite matrix over the variables, as the sum of its parts.
struct Curvature {
  struct RankOne {
    double weight;
    Vector direction;  ///< over all the variables
  };

  Curvature(Index row_count, Index columns);
  explicit Curvature(const Design& design) : Curvature(design.rows(), design.columns()) {}
  void clear();

  Vector rows;                ///< A' diag(rows) A
  Vector rows_with_price;     ///< empty, or A' times it couples the coefficients with the price
  Vector diagonal;            ///< over all the variables
  Vector columns_with_price;  ///< couples them directly
  std::vector<RankOne> rank_ones;

  /// Null, or the part of `rows` that a smooth loss gave. It seldom changes, so a factorisation may
  /// keep its Gram matrix, and may leave out what other terms add to a row where that is small.
  const Vector* settled_rows = nullptr;
  bool settled_rows_changed = true;
};

/// result = the matrix times `vector`
void multiply(const Curvature& curvature, const Design& design, const Vector& vector,
              Vector& result);

class LinearSystem {
 public:
  virtual ~LinearSystem() = default;

  /// False if the matrix is beyond repair. `curvature` must not change until the last `solve`.
  [[nodiscard]] virtual bool factor(const Curvature& curvature) = 0;
  /// An iterative method may stop at a relative error of `accuracy`, and start from `guess`. An
  /// accuracy of 1 lets a factorisation skip all refinement.
  [[nodiscard]] virtual Vector solve(const Vector& right_side, double accuracy,
                                     const Vector* guess = nullptr) = 0;
  /// The passes over the data that the last `solve` took, if it iterates.
  [[nodiscard]] virtual int passes() const { return 0; }
};

enum class SystemKind {
  column_space,  ///< factors a matrix of columns x columns
  row_space,     ///< factors a matrix of rows x rows
  iterative,     ///< conjugate gradients, with no large matrix
};

/// `design` must outlive the system.
std::unique_ptr<LinearSystem> make_linear_system(const Design& design, SystemKind kind);

/// The rough cost of one factorisation, in the units of `Blocks`; infinite past the memory limit.
double factorisation_cost(const Design& design, SystemKind kind);

/// The cheaper factorisation, or the iterative method if neither fits in memory.
SystemKind cheapest_exact_system(const Design& design);

}  // namespace wasserfit
