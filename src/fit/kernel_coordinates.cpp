#include <cmath>
#include <limits>

#include "fit/coordinates.hpp"

namespace wasserfit {
namespace {

class KernelCoordinates final : public Coordinates {
 public:
  KernelCoordinates(KernelMatrixPtr kernel, Vector weights, bool intercept)
      : kernel_(std::move(kernel)), weights_(std::move(weights)), intercept_(intercept) {}

  [[nodiscard]] bool has_intercept() const override { return intercept_; }
  [[nodiscard]] Index width() const override { return kernel_->order(); }

  [[nodiscard]] double pass_cost() const override {
    return kernel_->is_shareable() ? std::pow(width(), 2) / 2
                                   : std::numeric_limits<double>::infinity();
  }

  [[nodiscard]] Design design(Vector signs) const override {
    return {kernel_, intercept_, std::move(signs)};
  }

  // No entry of the dual's gradient is a sum, so none has a rounding error to forgive.
  [[nodiscard]] Vector column_sizes() const override {
    Vector sizes = Vector::Ones(width() + (intercept_ ? 1 : 0));
    sizes.head(width()).setZero();
    return sizes;
  }

  [[nodiscard]] Penalty penalty(bool /*any_moves*/) const override {
    return {.penalised = first_indices(width()),
            .free = Indices(intercept_ ? 1 : 0, width()),
            .kernel = kernel_.get()};
  }

  // One for all of feature space, from evenly spaced rows. A nearly constant kernel has too few
  // digits for a radius in proportion to its spread.
  [[nodiscard]] Vector spreads() const override {
    constexpr Index kMostRows = 400;
    if (!intercept_) return Vector::Constant(1, std::sqrt(weights_.dot(kernel_->diagonal())));
    Indices rows = first_indices(std::min(width(), kMostRows));
    for (Index& row : rows) row = row * width() / std::ssize(rows);
    const Vector shares = weights_(picking(rows)) / weights_(picking(rows)).sum();
    const Eigen::MatrixXd block = kernel_->block(rows, rows);
    const double square = shares.dot(block.diagonal());
    return Vector::Constant(
        1, std::sqrt(std::max(1e-6 * square, square - shares.dot(block * shares))));
  }

  double to_data_units(const Vector& solved, double offset,
                       std::span<double> coefficients) const override {
    std::copy_n(solved.data(), width(), coefficients.data());
    return intercept_ ? solved[width()] + offset : 0;
  }

 private:
  KernelMatrixPtr kernel_;
  Vector weights_;
  bool intercept_;
};

}  // namespace

std::unique_ptr<Coordinates> make_kernel_coordinates(KernelMatrixPtr kernel, Vector weights,
                                                     bool intercept) {
  return std::make_unique<KernelCoordinates>(std::move(kernel), std::move(weights), intercept);
}

}  // namespace wasserfit
