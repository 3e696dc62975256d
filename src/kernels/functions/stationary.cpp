// Kernels of the difference of two rows, with elementary formulas.
#include <numbers>

#include "kernels/functions/shared.hpp"
#include "kernels/rows.hpp"

namespace wasserfit {
namespace {

using std::numbers::pi;

class GaussianFunction : public KernelFunction {
 public:
  explicit GaussianFunction(double gamma) : gamma_(gamma) {}

  [[nodiscard]] Pairing pairing() const override { return Pairing::squared_distance; }
  void apply(double* values, Index count) const override { decay(gamma_, values, count); }

  [[nodiscard]] double growth(double distance, Extent /*extent*/) const override {
    return distance_at(gamma_ * distance * distance);
  }

  [[nodiscard]] Vector draw_frequency(Index width, std::mt19937_64& random) const override {
    return std::sqrt(2 * gamma_) * draw_normal(width, random);
  }

 private:
  double gamma_;
};

// The Gaussian kernel of each feature wound around a circle. The periodic kernel of the Euclidean
// distance would not be positive definite for more than one feature.
class PeriodicFunction final : public GaussianFunction {
 public:
  PeriodicFunction(double length, double period)
      : GaussianFunction(0.5 / (length * length)), period_(period) {}

  [[nodiscard]] Rows embed(Rows rows) const override {
    rows = with_layout(std::move(rows), false);
    Rows wound{rows.count, 2 * rows.columns};
    wound.values.reserve(2 * rows.values.size());
    for (const double value : rows.values) {
      const double angle = 2 * pi * (std::remainder(value, period_) / period_);
      wound.values.insert(wound.values.end(), {std::cos(angle), std::sin(angle)});
    }
    return wound;
  }

  [[nodiscard]] double embedded_distance(double distance, Index width) const override {
    return std::min(2 * pi * distance / period_, 2 * std::sqrt(width));
  }

 private:
  double period_;
};

class LaplacianFunction final : public KernelFunction {
 public:
  explicit LaplacianFunction(double gamma) : gamma_(gamma) {}

  [[nodiscard]] Pairing pairing() const override { return Pairing::absolute_distance; }
  void apply(double* values, Index count) const override { decay(gamma_, values, count); }

  [[nodiscard]] double growth(double distance, Extent extent) const override {
    return distance_at(gamma_ * std::sqrt(extent.width) * distance);
  }

  [[nodiscard]] Vector draw_frequency(Index width, std::mt19937_64& random) const override {
    std::cauchy_distribution<double> cauchy(0, gamma_);
    return Vector::NullaryExpr(width, [&] { return cauchy(random); });
  }

 private:
  double gamma_;
};

class RationalQuadraticFunction final : public KernelFunction {
 public:
  RationalQuadraticFunction(double length, double alpha) : length_(length), alpha_(alpha) {}

  [[nodiscard]] Pairing pairing() const override { return Pairing::squared_distance; }

  void apply(double* values, Index count) const override {
    const double rate = 0.5 / (alpha_ * length_ * length_);
    Pairings logs;
    for_rows(Range{0, count}, [&](auto at) {
      at.set(values, simd::min(rate * at(values), 1e300));
      at.set(logs, 1 + at(values));
    });
    eigen_kernels().log(logs.data(), count);
    for_rows(Range{0, count}, [&](auto at) {
      const auto sum = 1 + at(values);
      at.set(values, at(logs) + (at(values) - (sum - 1)) / sum);  // turns the log into log1p
    });
    decay(alpha_, values, count);
  }

  [[nodiscard]] double growth(double distance, Extent /*extent*/) const override {
    return std::min(distance / length_, std::numbers::sqrt2);
  }

  [[nodiscard]] Vector draw_frequency(Index width, std::mt19937_64& random) const override {
    const double precision = std::gamma_distribution<double>(alpha_, 1 / alpha_)(random);
    return std::sqrt(precision) / length_ * draw_normal(width, random);
  }

 private:
  double length_;
  double alpha_;
};

class GammaExponentialFunction final : public KernelFunction {
 public:
  GammaExponentialFunction(double length, double power) : length_(length), power_(power) {}

  [[nodiscard]] Pairing pairing() const override { return Pairing::squared_distance; }

  void apply(double* values, Index count) const override {
    const double offset = std::log(length_);
    Pairings logs;
    for_rows(Range{0, count}, [&](auto at) { at.set(logs, simd::max(at(values), 1e-300)); });
    eigen_kernels().log(logs.data(), count);
    for_rows(Range{0, count}, [&](auto at) {
      const auto power = simd::exp_or_zero(simd::min(power_ * (at(logs) / 2 - offset), 10.0));
      at.set(values, at(values) > 0 ? simd::exp_or_zero(-power) : at.all(1));
    });
  }

  [[nodiscard]] double growth(double distance, Extent /*extent*/) const override {
    return distance_at(std::pow(distance / length_, power_));
  }

  // A normal vector whose variance is a positive stable number, by Kanter's formula.
  [[nodiscard]] Vector draw_frequency(Index width, std::mt19937_64& random) const override {
    const double half = power_ / 2;
    const double angle = std::uniform_real_distribution<double>(1e-12, pi - 1e-12)(random);
    const double wait = std::exponential_distribution<double>()(random);
    const double log_variance =
        half == 1 ? 0
                  : std::log(std::sin(half * angle)) - std::log(std::sin(angle)) / half +
                        std::log(std::sin((1 - half) * angle) / wait) * (1 - half) / half;
    return tamed(std::sqrt(2 * std::exp(log_variance))) / length_ * draw_normal(width, random);
  }

 private:
  double length_;
  double power_;
};

}  // namespace

FunctionPtr function_of(const kernels::Gaussian& kernel) {
  const double gamma = kernel.gamma.value_or(1);
  require(gamma > 0 && std::isfinite(gamma), "gamma", "positive and finite", gamma);
  return std::make_shared<GaussianFunction>(gamma);
}

FunctionPtr function_of(const kernels::Laplacian& kernel) {
  const double gamma = kernel.gamma.value_or(1);
  require(gamma > 0 && std::isfinite(gamma), "gamma", "positive and finite", gamma);
  return std::make_shared<LaplacianFunction>(gamma);
}

FunctionPtr function_of(const kernels::RationalQuadratic& kernel) {
  return std::make_shared<RationalQuadraticFunction>(
      checked_scale("length_scale", kernel.length_scale), checked_scale("alpha", kernel.alpha));
}

FunctionPtr function_of(const kernels::GammaExponential& kernel) {
  require(kernel.power > 0 && kernel.power <= 2, "power",
          "above 0 and at most 2, or the kernel is not positive definite", kernel.power);
  return std::make_shared<GammaExponentialFunction>(
      checked_scale("length_scale", kernel.length_scale), kernel.power);
}

FunctionPtr function_of(const kernels::Periodic& kernel) {
  return std::make_shared<PeriodicFunction>(checked_scale("length_scale", kernel.length_scale),
                                            checked_scale("period", kernel.period));
}

}  // namespace wasserfit
