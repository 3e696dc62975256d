// The ridge penalty needs no barrier, and no price: it cancels the price's cost.
#include "solvers/interior_point/terms.hpp"

namespace wasserfit {
namespace {

class SquaredNorm final : public BarrierTerm {
 public:
  SquaredNorm(const Indices& columns, double budget) : columns_(columns), budget_(budget) {}

  [[nodiscard]] double degree() const override { return 0; }
  [[nodiscard]] bool is_curved() const override { return true; }

  void add_curvature(const Point& /*point*/, Curvature& curvature) override {
    curvature.diagonal(picking(columns_)).array() += 2 * budget_;
  }

  void add_gradient(const Point& point, Aim /*aim*/, Gradient& gradient) override {
    gradient.variables(picking(columns_)) += 2 * budget_ * point.variables(picking(columns_));
    gradient.variables.tail(1)[0] -= budget_;
  }

  Forecast follow(const Point& /*point*/, const Point& direction, Aim /*aim*/) override {
    return {.decrement = 2 * budget_ * direction.variables(picking(columns_)).squaredNorm()};
  }

  void advance(Step /*step*/) override {}

 private:
  const Indices& columns_;
  double budget_;
};

}  // namespace

std::unique_ptr<BarrierTerm> make_squared_norm(const Indices& columns, double budget) {
  return std::make_unique<SquaredNorm>(columns, budget);
}

}  // namespace wasserfit
