#pragma once

#include <limits>
#include <memory>
#include <random>

#include "linalg/types.hpp"
#include "wasserfit/kernels.hpp"

namespace wasserfit {

/// What is summed over the features of two rows; the last takes the largest instead, of dense rows.
enum class Pairing { product, squared_distance, absolute_distance, minimum, largest_distance };

/// Where rows may be.
struct Extent {
  Index width;
  double longest;  ///< of their Euclidean lengths; may be infinite
};

/// A kernel: a function of one pairing of two embedded rows.
class KernelFunction {
 public:
  static constexpr Index kMostValues = 1536;

  virtual ~KernelFunction() = default;

  /// Throws InvalidInput for rows outside the kernel's domain.
  [[nodiscard]] virtual Rows embed(Rows rows) const { return rows; }
  /// The farthest apart that rows of this width, at this distance, are once embedded.
  [[nodiscard]] virtual double embedded_distance(double distance, Index /*width*/) const {
    return distance;
  }

  [[nodiscard]] virtual Pairing pairing() const = 0;
  /// Turns up to `kMostValues` pairings into the kernel's values.
  virtual void apply(double* values, Index count) const = 0;

  /// Assumption 25's bound on the distance in feature space, from that of the embedded rows. It is
  /// concave, and so is its square as a function of the squared distance, which carries Theorem 26
  /// over to the type-2 ball. Infinite if there is none.
  [[nodiscard]] virtual double growth(double distance, Extent extent) const = 0;

  /// Of the feature space.
  [[nodiscard]] virtual double dimension(Index /*width*/) const {
    return std::numeric_limits<double>::infinity();
  }

  /// From the spectral measure of Bochner's theorem; nothing unless the kernel is stationary.
  [[nodiscard]] virtual Vector draw_frequency(Index /*width*/, std::mt19937_64& /*random*/) const {
    return {};
  }
};

using FunctionPtr = std::shared_ptr<const KernelFunction>;

/// An empty gamma counts as 1. Null for a precomputed kernel. Throws InvalidInput.
FunctionPtr make_function(const kernels::Family& family);

FunctionPtr function_of(const kernels::Linear& kernel);
FunctionPtr function_of(const kernels::Polynomial& kernel);
FunctionPtr function_of(const kernels::Min& kernel);
FunctionPtr function_of(const kernels::Gaussian& kernel);
FunctionPtr function_of(const kernels::Laplacian& kernel);
FunctionPtr function_of(const kernels::RationalQuadratic& kernel);
FunctionPtr function_of(const kernels::GammaExponential& kernel);
FunctionPtr function_of(const kernels::Periodic& kernel);
FunctionPtr function_of(const kernels::Matern& kernel);

}  // namespace wasserfit
