// The penalties that are linear inequalities.
#include "solvers/interior_point/linear_pairs.hpp"
#include "solvers/interior_point/terms.hpp"

namespace wasserfit {
namespace {

using Array = Eigen::ArrayXd;

double& price_entry(Vector& variables) { return variables[variables.size() - 1]; }

class PriceFloor final : public BarrierTerm {
 public:
  PriceFloor(double floor, double weight, Start start)
      : pair_(Array::Constant(1, start.point.price() - floor), weight, start.product) {}

  [[nodiscard]] double degree() const override { return pair_.degree(); }

  void add_curvature(const Point& /*point*/, Curvature& curvature) override {
    pair_.linearise();
    price_entry(curvature.diagonal) += pair_.conductances()[0];
  }
  void add_gradient(const Point& /*point*/, Aim aim, Gradient& gradient) override {
    pair_.aim(aim);
    price_entry(gradient.variables) -= pair_.aimed()[0];
  }
  Forecast follow(const Point& /*point*/, const Point& direction, Aim /*aim*/) override {
    return pair_.follow(direction.variables.tail(1));
  }
  void advance(Step step) override { pair_.advance(step); }

 private:
  LinearPairs pair_;
};

// bound - coefficient >= 0 for each column, then bound + coefficient >= 0.
class TwoSidedPairs : public LinearPairs {
 public:
  TwoSidedPairs(const Array& bounds, const Array& coefficients, double total_weight, double product)
      : LinearPairs(stack(bounds - coefficients, bounds + coefficients),
                    total_weight / static_cast<double>(2 * bounds.size()), product) {}

  static auto upper(const Array& both) { return both.head(both.size() / 2); }
  static auto lower(const Array& both) { return both.tail(both.size() / 2); }

  Forecast follow(const Array& upper_changes, const Array& lower_changes) {
    return LinearPairs::follow(stack(upper_changes, lower_changes));
  }

 private:
  static Array stack(const Array& upper, const Array& lower) {
    return (Array(2 * upper.size()) << upper, lower).finished();
  }
};

class MaxNormCone final : public BarrierTerm {
 public:
  MaxNormCone(const Indices& columns, double weight, Start start)
      : columns_(columns),
        sides_(Array::Constant(std::ssize(columns), start.point.price()),
               start.point.variables(picking(columns)), weight, start.product) {}

  [[nodiscard]] double degree() const override { return sides_.degree(); }

  void add_curvature(const Point& /*point*/, Curvature& curvature) override {
    sides_.linearise();
    const auto upper = TwoSidedPairs::upper(sides_.conductances());
    const auto lower = TwoSidedPairs::lower(sides_.conductances());
    curvature.diagonal(picking(columns_)).array() += upper + lower;
    curvature.columns_with_price(picking(columns_)).array() += lower - upper;
    price_entry(curvature.diagonal) += sides_.conductances().sum();
  }

  void add_gradient(const Point& /*point*/, Aim aim, Gradient& gradient) override {
    sides_.aim(aim);
    gradient.variables(picking(columns_)).array() +=
        TwoSidedPairs::upper(sides_.aimed()) - TwoSidedPairs::lower(sides_.aimed());
    price_entry(gradient.variables) -= sides_.aimed().sum();
  }

  Forecast follow(const Point& /*point*/, const Point& direction, Aim /*aim*/) override {
    const Array changes = direction.variables(picking(columns_));
    return sides_.follow(direction.price() - changes, direction.price() + changes);
  }

  void advance(Step step) override { sides_.advance(step); }

 private:
  const Indices& columns_;
  TwoSidedPairs sides_;
};

// Each coefficient has a bound of its own, and the bounds add up to at most the price. Eliminating
// them leaves a diagonal plus one rank-one part.
class OneNormCone final : public BarrierTerm {
 public:
  OneNormCone(const Indices& columns, const Array& coefficients, double limit, double weight,
              double product)
      : columns_(columns),
        sides_(first_bounds(coefficients, limit), coefficients, kBoundsShare * weight, product),
        total_(Array::Constant(1, limit - first_bounds(coefficients, limit).sum()),
               (1 - kBoundsShare) * weight, product) {}

  [[nodiscard]] double degree() const override { return sides_.degree() + total_.degree(); }

  void add_curvature(const Point& /*point*/, Curvature& curvature) override {
    sides_.linearise();
    total_.linearise();
    const auto upper = TwoSidedPairs::upper(sides_.conductances());
    const auto lower = TwoSidedPairs::lower(sides_.conductances());
    resistances_ = (upper + lower).inverse();
    signs_ = (upper - lower) * resistances_;
    conductance_ = 1 / (1 / total_.conductances()[0] + resistances_.sum());
    curvature.diagonal(picking(columns_)).array() += 4 * upper * lower * resistances_;
    Vector normal = Vector::Zero(curvature.diagonal.size());
    normal(picking(columns_)) = signs_;
    price_entry(normal) = -1;
    curvature.rank_ones.push_back({conductance_, std::move(normal)});
  }

  void add_gradient(const Point& /*point*/, Aim aim, Gradient& gradient) override {
    sides_.aim(aim);
    total_.aim(aim);
    const auto upper = TwoSidedPairs::upper(sides_.aimed());
    const auto lower = TwoSidedPairs::lower(sides_.aimed());
    aimed_total_ = conductance_ * (total_.aimed()[0] / total_.conductances()[0] +
                                   ((upper + lower) * resistances_).sum());
    gradient.variables(picking(columns_)).array() +=
        upper - lower + signs_ * (aimed_total_ - upper - lower);
    price_entry(gradient.variables) -= aimed_total_;
  }

  Forecast follow(const Point& /*point*/, const Point& direction, Aim /*aim*/) override {
    const Array changes = direction.variables(picking(columns_));
    const double total =
        aimed_total_ + conductance_ * ((signs_ * changes).sum() - direction.price());
    const Array excess =
        TwoSidedPairs::upper(sides_.aimed()) + TwoSidedPairs::lower(sides_.aimed()) - total;
    const auto upper = TwoSidedPairs::upper(sides_.conductances());
    const auto lower = TwoSidedPairs::lower(sides_.conductances());
    Forecast forecast = sides_.follow((excess - 2 * lower * changes) * resistances_,
                                      (excess + 2 * upper * changes) * resistances_);
    return forecast += total_.follow((total_.aimed() - total) / total_.conductances());
  }

  void advance(Step step) override {
    sides_.advance(step);
    total_.advance(step);
  }

 private:
  static constexpr double kBoundsShare = 0.9;

  // Such that each coefficient's two multipliers have the same sum.
  static Array first_bounds(const Array& coefficients, double limit) {
    const double margin = kBoundsShare * (limit - coefficients.abs().sum()) /
                          static_cast<double>(2 * coefficients.size());
    return margin + (margin * margin + coefficients.square()).sqrt();
  }

  const Indices& columns_;
  TwoSidedPairs sides_;
  LinearPairs total_;
  Array resistances_;
  Array signs_;
  double conductance_ = 0;
  double aimed_total_ = 0;
};

}  // namespace

std::unique_ptr<BarrierTerm> make_price_floor(double floor, double weight, Start start) {
  return std::make_unique<PriceFloor>(floor, weight, start);
}

std::unique_ptr<BarrierTerm> make_max_norm_cone(const Indices& columns, double weight,
                                                Start start) {
  return std::make_unique<MaxNormCone>(columns, weight, start);
}

std::unique_ptr<BarrierTerm> make_one_norm_cone(const Indices& columns, double offset,
                                                double weight, Start start) {
  return std::make_unique<OneNormCone>(columns, start.point.variables(picking(columns)),
                                       start.point.price() - offset, weight, start.product);
}

}  // namespace wasserfit
