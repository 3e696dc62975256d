// The two terms that are second-order cones: the 2-norm penalty and the root mean square.
#include <cmath>

#include "solvers/interior_point/second_order_pair.hpp"
#include "solvers/interior_point/terms.hpp"

namespace wasserfit {
namespace {

// The slack is (price, coefficients, offset).
class TwoNormCone final : public BarrierTerm {
 public:
  TwoNormCone(const Indices& columns, double offset, double weight, Start start)
      : columns_(columns), pair_(gather(start.point, offset), weight, start.product) {}

  [[nodiscard]] double degree() const override { return pair_.degree(); }

  void add_curvature(const Point& /*point*/, Curvature& curvature) override {
    pair_.linearise();
    curvature.diagonal(picking(columns_)).array() += pair_.conductance();
    curvature.diagonal.tail(1)[0] -= pair_.conductance();
    Vector normal = Vector::Zero(curvature.diagonal.size());
    scatter(1, pair_.normal(), normal);
    curvature.rank_ones.push_back({2 * pair_.conductance(), std::move(normal)});
  }

  void add_gradient(const Point& /*point*/, Aim aim, Gradient& gradient) override {
    pair_.aim(aim);
    scatter(-1, pair_.aimed(), gradient.variables);
  }

  Forecast follow(const Point& /*point*/, const Point& direction, Aim /*aim*/) override {
    return pair_.follow(gather(direction, 0));
  }

  void advance(Step step) override { pair_.advance(step); }

 private:
  [[nodiscard]] Vector gather(const Point& point, double offset) const {
    Vector slack(columns_.size() + 2);
    slack << point.price(), point.variables(picking(columns_)), offset;
    return slack;
  }

  void scatter(double factor, const Vector& in_cone, Vector& variables) const {
    variables(picking(columns_)) += factor * in_cone.segment(1, std::ssize(columns_));
    variables.tail(1)[0] += factor * in_cone[0];
  }

  const Indices& columns_;
  SecondOrderPair pair_;
};

// The slack is (bound, roots of the weights x scores). The bound costs 1 and appears nowhere else,
// so it is eliminated here.
class RootMeanSquareCone final : public BarrierTerm {
 public:
  RootMeanSquareCone(const Problem& problem, Start start)
      : problem_(problem),
        roots_(problem.weights.cwiseSqrt()),
        pair_(first_slack(start), 1, start.product) {}

  [[nodiscard]] double degree() const override { return pair_.degree(); }

  void add_curvature(const Point& /*point*/, Curvature& curvature) override {
    pair_.linearise();
    curvature.rows += pair_.conductance() * problem_.weights;
    Vector normal = Vector::Zero(curvature.diagonal.size());
    normal.head(problem_.columns()) =
        problem_.design.multiply_transposed(roots_.cwiseProduct(rows_of(pair_.normal())));
    curvature.rank_ones.push_back({-2 * pair_.conductance() / corner(), std::move(normal)});
  }

  void add_gradient(const Point& /*point*/, Aim aim, Gradient& gradient) override {
    pair_.aim(aim);
    const double pull = 2 * pair_.normal()[0] * (pair_.aimed()[0] - 1) / corner();
    gradient.rows += roots_.cwiseProduct(pull * rows_of(pair_.normal()) - rows_of(pair_.aimed()));
  }

  Forecast follow(const Point& /*point*/, const Point& direction, Aim /*aim*/) override {
    Vector change(roots_.size() + 1);
    change << 0, roots_.cwiseProduct(direction.scores);
    change[0] = ((pair_.aimed()[0] - 1) / pair_.conductance() -
                 2 * pair_.normal()[0] * pair_.normal().dot(change)) /
                corner();
    return pair_.follow(std::move(change));
  }

  void advance(Step step) override { pair_.advance(step); }

  void add_multipliers(Multipliers& multipliers) const override {
    multipliers.kept -= rows_of(pair_.multiplier()).cwiseQuotient(roots_);
  }

 private:
  static Eigen::Ref<const Vector> rows_of(const Vector& in_cone) {
    return in_cone.tail(in_cone.size() - 1);
  }

  [[nodiscard]] double corner() const { return 2 * pair_.normal()[0] * pair_.normal()[0] - 1; }

  // The bound at which the multiplier's first entry is 1.
  [[nodiscard]] Vector first_slack(Start start) const {
    Vector slack(roots_.size() + 1);
    slack << 0, roots_.cwiseProduct(start.point.scores);
    slack[0] = start.product / 2 + std::hypot(start.product / 2, slack.norm());
    return slack;
  }

  const Problem& problem_;
  Vector roots_;
  SecondOrderPair pair_;
};

}  // namespace

std::unique_ptr<BarrierTerm> make_two_norm_cone(const Indices& columns, double offset,
                                                double weight, Start start) {
  return std::make_unique<TwoNormCone>(columns, offset, weight, start);
}

std::unique_ptr<BarrierTerm> make_root_mean_square(const Problem& problem, Start start) {
  return std::make_unique<RootMeanSquareCone>(problem, start);
}

}  // namespace wasserfit
