// The kernels that depend on where the origin is.
#include "kernels/functions/shared.hpp"
#include "kernels/rows.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

class PolynomialFunction final : public KernelFunction {
 public:
  PolynomialFunction(double gamma, int degree, double offset)
      : gamma_(gamma), degree_(degree), offset_(offset) {}

  [[nodiscard]] Pairing pairing() const override { return Pairing::product; }

  void apply(double* values, Index count) const override {
    for_rows(Range{0, count},
             [gamma = gamma_, offset = offset_, degree = degree_, values](auto at) {
               const auto base = gamma * at(values) + offset;
               auto power = base;
               for (int k = 1; k < degree; ++k) power *= base;
               at.set(values, power);
             });
  }

  // The number of monomials.
  [[nodiscard]] double dimension(Index width) const override {
    double count = 1;
    for (int k = 1; k <= degree_; ++k)
      count = count * static_cast<double>(width + k - (offset_ > 0 ? 0 : 1)) / k;
    return count;
  }

  // The slope in the paper's Example 1 is too small; this is the largest in the ball.
  [[nodiscard]] double growth(double distance, Extent extent) const override {
    if (degree_ == 1 || distance == 0) return std::sqrt(gamma_) * distance;
    const double square = gamma_ * extent.longest * extent.longest;
    return distance * std::sqrt(degree_ * gamma_ * std::pow(offset_ + square, degree_ - 2) *
                                (offset_ + degree_ * square));
  }

 private:
  double gamma_;
  int degree_;
  double offset_;
};

class MinFunction final : public KernelFunction {
 public:
  [[nodiscard]] Rows embed(Rows rows) const override {
    require(rows.columns == 1, "the number of features for the min kernel", "1",
            static_cast<double>(rows.columns));
    for (const double value : rows.values)
      require(value >= 0, "each value for the min kernel", "at least 0", value);
    return with_layout(std::move(rows), false);
  }

  [[nodiscard]] Pairing pairing() const override { return Pairing::minimum; }
  void apply(double* /*values*/, Index /*count*/) const override {}

  [[nodiscard]] double growth(double distance, Extent /*extent*/) const override {
    return std::sqrt(distance);
  }
};

}  // namespace

FunctionPtr function_of(const kernels::Linear& /*kernel*/) {
  return std::make_shared<PolynomialFunction>(1, 1, 0);
}

FunctionPtr function_of(const kernels::Polynomial& kernel) {
  const double degree = kernel.degree;
  require(degree >= 1 && degree <= 100 && degree == std::floor(degree), "degree",
          "a whole number from 1 to 100", degree);
  require(kernel.coef0 >= 0 && std::isfinite(kernel.coef0), "coef0",
          "finite and not negative, or the kernel is not positive definite", kernel.coef0);
  return std::make_shared<PolynomialFunction>(checked_scale("gamma", kernel.gamma.value_or(1)),
                                              static_cast<int>(degree), kernel.coef0);
}

FunctionPtr function_of(const kernels::Min& /*kernel*/) { return std::make_shared<MinFunction>(); }

}  // namespace wasserfit
