#include "solvers/linear_systems/heavy_rows.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "linalg/passes.hpp"
#include "solvers/linear_systems/row_space.hpp"

namespace wasserfit {
namespace {

constexpr int kLongSolve = 60;
constexpr Index kFirstRows = 500;
constexpr Index kMostRows = 4000;

class HeavyRowsPreconditioner final : public Preconditioner {
 public:
  explicit HeavyRowsPreconditioner(const Design& design) : design_(design) {}

  bool factor(const Curvature& curvature, int last_steps) override {
    grow(last_steps);
    if (count_ == 0) {
      const Vector diagonal = diagonal_with(curvature, curvature.rows);
      inverse_ = (diagonal.array() > 0).select(diagonal.cwiseInverse(), 0);
      return inverse_.allFinite();
    }
    const Indices heavy = heaviest(curvature.rows);
    Vector light = curvature.rows;
    light(picking(heavy)).setZero();
    exact_.reset();
    heavy_design_ = design_.select_rows(heavy);
    Curvature part(*heavy_design_);
    part.rows = curvature.rows(picking(heavy));
    part.diagonal.head(design_.columns()) = diagonal_with(curvature, light);
    exact_ = make_row_space_preconditioner(*heavy_design_);
    return exact_->factor(part, 0);
  }

  void apply(const Vector& vector, Vector& result) const override {
    if (exact_) return exact_->apply(vector, result);
    for_rows(inverse_.size(), 2, [&](auto at) { at.set(result, at(inverse_) * at(vector)); });
  }

  [[nodiscard]] bool is_exact() const override { return false; }

 private:
  // As long as factorising costs less than the last solve did.
  void grow(int last_steps) {
    const Index more = std::min({std::max(kFirstRows, 3 * count_ / 2), kMostRows, design_.rows()});
    const double solve_cost = 4 * last_steps * design_.matrix().pass_cost();
    if (last_steps > kLongSolve && std::pow(more, 3) / 12 < solve_cost) count_ = more;
  }

  [[nodiscard]] Vector diagonal_with(const Curvature& curvature, const Vector& rows) const {
    return design_.column_squares(rows) + curvature.diagonal.head(design_.columns());
  }

  [[nodiscard]] Indices heaviest(const Vector& rows) const {
    Indices order(rows.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::nth_element(order, order.begin() + count_, {},
                             [&](Index i) { return std::pair(-rows[i], i); });
    order.resize(count_);
    std::ranges::sort(order);
    return order;
  }

  const Design& design_;
  Index count_ = 0;
  Vector inverse_;
  std::optional<Design> heavy_design_;
  std::unique_ptr<Preconditioner> exact_;
};

}  // namespace

std::unique_ptr<Preconditioner> make_heavy_rows_preconditioner(const Design& design) {
  return std::make_unique<HeavyRowsPreconditioner>(design);
}

}  // namespace wasserfit
