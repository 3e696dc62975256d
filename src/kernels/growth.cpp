#include "kernels/growth.hpp"

#include <cmath>

#include "linalg/matrix.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

// From above, within a per cent or so. The Frobenius norm bounds the spectral norm, and ever more
// tightly for higher powers of the Gram matrix.
double bound_spectral_norm(const Rows& rows) {
  constexpr int kSquarings = 8;
  Eigen::MatrixXd power;
  DenseView<double> view{rows.values.data(), rows.count, rows.columns};
  if (rows.count > rows.columns)
    view = {rows.values.data(), rows.columns, rows.count, 1, rows.columns};
  double logarithm = 0;
  for (int k = 1; k <= kSquarings; ++k) {
    Symmetric gram;
    view_of(view)->row_gram(Vector::Ones(view.columns), gram);
    power = gram.selfadjointView<Eigen::Lower>();
    const double size = power.norm();
    if (size == 0) return 0;
    logarithm += std::ldexp(std::log(size), -k);
    power /= size;
    view = {power.data(), power.rows(), power.cols()};
  }
  return std::exp(logarithm) * (1 + 1e-12);
}

}  // namespace

Growth::Growth(const Basis& basis, Extent seen)
    : function_(make_function(basis.kernel.family)),
      seen_(seen),
      stretch_(basis.kernel.warp.lipschitz.value_or(1)) {
  const auto refuse = [](const std::string& reason) {
    throw InvalidInput("there is no growth function, and so no radius in input space, " + reason);
  };
  if (!function_) refuse("for a precomputed kernel; take radius_space 'feature'");
  if (basis.kernel.warp.function && !basis.kernel.warp.lipschitz)
    refuse("for a warp of unknown slope; give its lipschitz, or take radius_space 'feature'");
  if (basis.kernel.approximation == Approximation::fourier) {
    fourier_slope_ =
        std::sqrt(2 / static_cast<double>(basis.size())) * bound_spectral_norm(basis.vectors);
  }
  if (!std::isfinite((*this)(1))) {
    refuse("for the " + std::string(kernels::name_of(basis.kernel.family)) +
           " kernel, whose slope has no bound where rows may move; take radius_space 'feature'");
  }
}

double Growth::operator()(double distance) const {
  const double embedded = function_->embedded_distance(stretch_ * distance, seen_.width);
  return fourier_slope_ ? *fourier_slope_ * embedded : function_->growth(embedded, seen_);
}

double Growth::lift(double radius, double label_cost) const {
  if (std::isinf(label_cost)) return (*this)(radius);
  const auto worth = [&](double moved) { return (*this)(moved) + (radius - moved); };
  double low = 0;
  double high = radius;
  for (int step = 0; step < 200; ++step) {  // it is concave
    const double third = (high - low) / 3;
    worth(low + third) < worth(high - third) ? low += third : high -= third;
  }
  return std::max({worth(low), worth(radius), radius});
}

double Growth::lower(double lifted, double label_cost) const {
  double low = -300;
  double high = 300;
  lifted = std::min(lifted, 0.99 * lift(std::exp(high), label_cost));
  for (int step = 0; step < 60; ++step) {
    const double middle = (low + high) / 2;
    (lift(std::exp(middle), label_cost) <= lifted ? low : high) = middle;
  }
  return lifted > 0 ? std::exp(low) : 0;
}

}  // namespace wasserfit
