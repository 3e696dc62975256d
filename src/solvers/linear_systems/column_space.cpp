#include "solvers/linear_systems/column_space.hpp"

#include "linalg/passes.hpp"
#include "linalg/symmetric.hpp"

namespace wasserfit {
namespace {

constexpr double kRefinedBelow = 1e-5;
constexpr double kNegligibleShare = 0.05;  // of a row's settled curvature

class ColumnSpaceSystem final : public LinearSystem {
 public:
  explicit ColumnSpaceSystem(const Design& design) : design_(design) {}

  bool factor(const Curvature& curvature) override {
    const Index columns = design_.columns();
    curvature_ = &curvature;
    update_gram(curvature);
    matrix_.resize(columns + 1, columns + 1);
    matrix_.topLeftCorner(columns, columns) = gram_;
    matrix_.col(columns).setZero();
    matrix_.row(columns).head(columns) = curvature.columns_with_price;
    if (curvature.rows_with_price.size() > 0) {
      matrix_.row(columns).head(columns) += design_.multiply_transposed(curvature.rows_with_price);
    }
    matrix_.diagonal() += curvature.diagonal;
    for (const auto& [weight, direction] : curvature.rank_ones) {
      for (Index j = 0; j <= columns; ++j) {
        const Index below = columns + 1 - j;
        matrix_.col(j).tail(below) += weight * direction[j] * direction.tail(below);
      }
    }
    return cholesky_.factor(matrix_);
  }

  Vector solve(const Vector& right_side, double accuracy, const Vector* /*guess*/) override {
    Vector solution = right_side;
    cholesky_.solve(solution);
    // Near a tight tolerance, a cone's huge rank-one part has drowned digits of the others.
    for (int round = 0; round < 2 && accuracy < kRefinedBelow; ++round) {
      Vector residual;
      multiply(*curvature_, design_, solution, residual);
      residual = right_side - residual;
      cholesky_.solve(residual);
      solution += residual;
    }
    return solution;
  }

 private:
  void update_gram(const Curvature& curvature) {
    if (curvature.settled_rows == nullptr) return design_.column_gram(curvature.rows, gram_);
    const Vector& settled = *curvature.settled_rows;
    if (curvature.settled_rows_changed) design_.column_gram(settled, settled_gram_);
    Vector added(settled.size());
    const double total = sum_rows(added.size(), 4, [&](auto at) {
      const auto more = at(curvature.rows) - at(settled);
      at.set(added, more > kNegligibleShare * at(settled) ? more : at.all(0));
      return at(added);
    });
    if (total == 0) {
      gram_ = settled_gram_;
      return;
    }
    design_.column_gram(added, gram_);
    gram_ += settled_gram_;
  }

  const Design& design_;
  const Curvature* curvature_ = nullptr;
  Symmetric gram_;
  Symmetric settled_gram_;
  Symmetric matrix_;
  Cholesky cholesky_;
};

}  // namespace

std::unique_ptr<LinearSystem> make_column_space_system(const Design& design) {
  return std::make_unique<ColumnSpaceSystem>(design);
}

}  // namespace wasserfit
