// Kernels. Below, z is the Euclidean distance between two rows x and x'.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "wasserfit/data.hpp"

namespace wasserfit {
namespace kernels {

/// Empty: 1 / (features x the variance of all the training data's values).
using Gamma = std::optional<double>;

/// x.x'
struct Linear {
  static constexpr std::string_view name = "linear";
};

/// exp(-gamma z^2)
struct Gaussian {
  static constexpr std::string_view name = "gaussian";
  Gamma gamma = std::nullopt;
};

/// exp(-gamma ||x - x'||_1)
struct Laplacian {
  static constexpr std::string_view name = "laplacian";
  Gamma gamma = std::nullopt;
};

/// (gamma x.x' + coef0)^degree
struct Polynomial {
  static constexpr std::string_view name = "polynomial";
  Gamma gamma = std::nullopt;
  double degree = 3;
  double coef0 = 1;
};

/// Its functions have ceil(nu) - 1 derivatives; an infinite nu gives a Gaussian kernel.
struct Matern {
  static constexpr std::string_view name = "matern";
  double length_scale = 1;
  double nu = 1.5;
};

/// (1 + z^2 / (2 alpha length_scale^2))^-alpha
struct RationalQuadratic {
  static constexpr std::string_view name = "rational_quadratic";
  double length_scale = 1;
  double alpha = 1;
};

/// exp(-(z / length_scale)^power), for a power of up to 2
struct GammaExponential {
  static constexpr std::string_view name = "gamma_exponential";
  double length_scale = 1;
  double power = 1;
};

/// The product over the features of exp(-2 sin^2(pi (x - x') / period) / length_scale^2)
struct Periodic {
  static constexpr std::string_view name = "periodic";
  double length_scale = 1;
  double period = 1;
};

/// min(x, x'), for one feature that is not negative
struct Min {
  static constexpr std::string_view name = "min";
};

/// The features are the kernel's values: a column for each training row.
struct Precomputed {
  static constexpr std::string_view name = "precomputed";
};

using Family = std::variant<Linear, Gaussian, Laplacian, Polynomial, Matern, RationalQuadratic,
                            GammaExponential, Periodic, Min, Precomputed>;
using Parameters = std::map<std::string, double>;

/// Parameters that are left out keep their defaults. Throws InvalidInput.
Family family_from_name(std::string_view name, const Parameters& parameters = {});
std::string_view name_of(const Family& family);
/// Without an empty gamma.
Parameters parameters_of(const Family& family);

}  // namespace kernels

/// A map of the rows that comes before the kernel. A warped model cannot be saved.
struct Warp {
  /// Returns as many rows, one after the other, of any width. May be called on any thread.
  std::function<std::vector<double>(const DenseView<double>&)> function = {};
  /// The most by which it stretches a distance, if that is known.
  std::optional<double> lipschitz = std::nullopt;
};

enum class Approximation {
  none,
  fourier,   ///< random Fourier features, for a kernel that depends on x - x' alone
  nystroem,  ///< the span of the kernel at some of the training rows
};

std::string_view name_of(Approximation approximation);
Approximation approximation_from_name(std::string_view name);

struct Kernel {
  kernels::Family family = kernels::Gaussian{};
  /// For data too large for an exact fit: a linear model on this many features, drawn by `seed`.
  Approximation approximation = Approximation::none;
  Index components = 500;
  std::uint64_t seed = 0;
  Warp warp = {};

  [[nodiscard]] bool is_precomputed() const {
    return std::holds_alternative<kernels::Precomputed>(family);
  }
};

/// The functions that a kernel model's coefficients multiply: the kernel at each support vector, or
/// Fourier features.
struct Basis {
  Kernel kernel = {};  ///< with its gamma settled
  Index features = 0;
  /// The kernel sees mixing (scales (x - shifts)); a part that is empty does nothing. `mixing` is
  /// square, row after row.
  std::vector<double> shifts = {};
  std::vector<double> scales = {};
  std::vector<double> mixing = {};
  /// The support vectors' row numbers in the training data.
  std::vector<Index> support = {};
  /// The support vectors as they were given, or one frequency for each pair of Fourier features.
  /// No rows for a precomputed kernel.
  Rows vectors = {};
  /// For a precomputed kernel: the inner products of the model's functions, outputs x outputs.
  std::vector<double> products = {};

  [[nodiscard]] Index size() const {
    return kernel.approximation == Approximation::fourier ? kernel.components : std::ssize(support);
  }
};

/// Features whose products approximate a kernel.
struct FeatureMap {
  Basis basis = {};
  /// For Nystroem features: the Cholesky factor of the support vectors' kernel matrix, column after
  /// column.
  std::vector<double> factor = {};
  /// Columns beyond the basis's size are zeros.
  Index components = 0;
};

// All of these throw InvalidInput.

/// The exact kernel, rows of `left` x rows of `right`, row after row. An empty gamma follows
/// `right`.
std::vector<double> kernel_matrix(const Kernel& kernel, const Features& left,
                                  const Features& right);

/// Draws the kernel's approximation for this data.
FeatureMap learn_feature_map(const Kernel& kernel, const Features& features);
/// rows x components, column after column.
std::vector<double> transform(const FeatureMap& map, const Features& features);

/// Bounds on how far apart in feature space two rows can be, at each of these distances. The bound
/// is concave in the distance. For a polynomial kernel it holds only for rows that are no longer
/// than the longest of `features`.
std::vector<double> growth(const Kernel& kernel, std::span<const double> distances,
                           const Features& features);

}  // namespace wasserfit
