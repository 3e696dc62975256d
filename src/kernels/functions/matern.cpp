// With s the squared distance in length scales, the Matern kernel is the mean of exp(-s / (2 G))
// for a gamma variable G of shape nu and mean 1. The trapezoidal rule in log G gives that to
// rounding for any nu, with none of the Bessel function's overflows, and Chebyshev series in log s
// make it quick.
#include <mutex>
#include <numbers>
#include <utility>

#include "kernels/functions/shared.hpp"

namespace wasserfit {
namespace {

constexpr double kGaussianFrom = 1e12;  // nu
constexpr double kVanishing = 400;      // an exponent beyond what `decay` tells from 0

// The logarithm of the integral over x of exp(nu (x - expm1(x)) - square exp(-x) / 2).
double log_integral(double nu, double square) {
  const auto exponent = [&](double x) {
    return nu * (x - std::expm1(x)) - (square > 0 ? square * std::exp(-x) / 2 : 0);
  };
  const double root = std::sqrt(1 + 2 * square / nu);
  const double mode = std::log((1 + root) / 2);
  const double step = 0.5 / std::sqrt(4 + nu * root);
  const double top = exponent(mode);
  double sum = 1;
  for (const double stride : {-step, step}) {
    double term = 1;
    for (int k = 1; term > 1e-18; ++k) sum += term = std::exp(exponent(mode + k * stride) - top);
  }
  return top + std::log(sum * step);
}

// Minus the kernel's logarithm.
class ExponentTable {
 public:
  explicit ExponentTable(double nu) : nu_(nu) {
    const double whole =
        nu < 10 ? nu + std::lgamma(nu + 1) - (nu + 1) * std::log(nu) : log_integral(nu, 0);
    const double last = std::log(std::max(kVanishing * kVanishing / nu, 8 * kVanishing));
    for (int start = kFirst; start < last; ++start) {
      Series& series = pieces_.emplace_back();
      for (int node = 0; node < kTerms; ++node) {
        const double angle = std::numbers::pi * (node + 0.5) / kTerms;
        const double value = whole - log_integral(nu, std::exp(start + (1 + std::cos(angle)) / 2));
        for (int k = 0; k < kTerms; ++k)
          series[k] += (k == 0 ? 1 : 2) * value * std::cos(k * angle) / kTerms;
      }
    }
  }

  double operator()(double log_square) const {
    const double place = log_square - kFirst;
    // Near 0, what the kernel lacks of 1 is a power of the distance.
    if (place < 0)
      return -std::log1p(std::expm1(-(*this)(kFirst)) * std::exp(std::min(nu_, 1.0) * place));
    if (place >= static_cast<double>(pieces_.size())) return kVanishing;
    const auto piece = static_cast<std::size_t>(place);
    const double x = 2 * (place - static_cast<double>(piece)) - 1;
    double next = 0;
    double sum = 0;
    for (int k = kTerms - 1; k > 0; --k)
      next = std::exchange(sum, pieces_[piece][k] - next + 2 * x * sum);
    return std::max(0.0, pieces_[piece][0] - next + x * sum);
  }

 private:
  static constexpr int kFirst = -36;
  static constexpr int kTerms = 12;
  using Series = std::array<double, kTerms>;

  double nu_;
  std::vector<Series> pieces_;
};

class MaternFunction final : public KernelFunction {
 public:
  MaternFunction(double length, double nu) : length_(length), nu_(nu) {}

  [[nodiscard]] Pairing pairing() const override { return Pairing::squared_distance; }

  void apply(double* values, Index count) const override {
    if (nu_ == 0.5 || nu_ == 1.5 || nu_ == 2.5) return apply_closed_form(values, count);
    std::call_once(tabulated_, [&] { table_.emplace(nu_); });
    const ExponentTable& table = table_.value();
    const double offset = 2 * std::log(length_);
    Pairings logs;
    for_rows(Range{0, count}, [&](auto at) { at.set(logs, simd::max(at(values), 1e-300)); });
    eigen_kernels().log(logs.data(), count);
    for (Index i = 0; i < count; ++i) values[i] = values[i] > 0 ? table(logs[i] - offset) : 0;
    decay(1, values, count);
  }

  // Below nu = 1 the kernel is not Lipschitz. At 1, 1 - exp(-u) <= min(u, 1) under the mean gives
  // 1 - k <= c (1 + log(1 + 1 / c)) with c = s / 2.
  [[nodiscard]] double growth(double distance, Extent /*extent*/) const override {
    const double scaled = distance / length_;
    const double half_square = std::max(scaled * scaled / 2, 1e-300);
    const double bound = nu_ > 1   ? std::sqrt(nu_ / (nu_ - 1)) * scaled
                         : nu_ < 1 ? std::sqrt(2 * std::tgamma(1 - nu_) / std::tgamma(1 + nu_)) *
                                         std::pow(std::sqrt(nu_ / 2) * scaled, nu_)
                                   : scaled * std::sqrt(1 + std::log1p(1 / half_square));
    return std::min(bound, std::numbers::sqrt2);
  }

  [[nodiscard]] Vector draw_frequency(Index width, std::mt19937_64& random) const override {
    const double variance = std::gamma_distribution<double>(nu_, 1 / nu_)(random);
    return tamed(1 / std::sqrt(variance)) / length_ * draw_normal(width, random);
  }

 private:
  void apply_closed_form(double* values, Index count) const {
    const double rate = std::sqrt(2 * nu_) / length_;
    const double linear = nu_ > 1 ? 1 : 0;
    const double quadratic = nu_ > 2 ? 1.0 / 3 : 0;
    simd::vectorised([&]<class Pack>() {
      for (Index i = 0; i < count; ++i) values[i] = std::sqrt(values[i]);
      simd::for_lanes<Pack>(0, count, [&](auto at) {
        const auto t = simd::min(rate * at(values), kVanishing);
        at.set(values, (1 + t * (linear + quadratic * t)) * simd::exp_or_zero(-t));
      });
    });
  }

  double length_;
  double nu_;
  mutable std::once_flag tabulated_;
  mutable std::optional<ExponentTable> table_;
};

}  // namespace

FunctionPtr function_of(const kernels::Matern& kernel) {
  const double length = checked_scale("length_scale", kernel.length_scale);
  require(kernel.nu >= 1e-6, "nu", "positive (at least 1e-6)", kernel.nu);
  if (kernel.nu >= kGaussianFrom) return function_of(kernels::Gaussian{0.5 / (length * length)});
  return std::make_shared<MaternFunction>(length, kernel.nu);
}

}  // namespace wasserfit
