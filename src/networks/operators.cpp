#include "wasserfit/operators.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "linalg/parallel.hpp"
#include "networks/penalties.hpp"
#include "networks/spectrum.hpp"
#include "problem/require.hpp"
#include "wasserfit/errors.hpp"
#include "wasserfit/options.hpp"

namespace wasserfit {
namespace {

using lipschitz_of::Axis;

constexpr double kSumRounding = 1 + 1e-12;

Index checked_columns(std::span<const double> values, Index rows) {
  if (rows <= 0 || values.empty() || std::ssize(values) % rows != 0)
    throw InvalidInput("the matrix must have at least one row and one column");
  if (!as_vector(values).allFinite())
    throw InvalidInput("the matrix has a NaN or an infinite entry");
  return std::ssize(values) / rows;
}

void require_norm(double norm) {
  require(norm == 1 || norm == 2 || norm == infinity, "norm", "1, 2 or inf", norm);
}

// The most windows that hold one input.
double overlap(std::span<const Axis> axes) {
  double windows = 1;
  for (const auto [length, taps, stride, dilation] : axes) {
    require(std::min({length, taps, stride, dilation}) > 0,
            "each length, window, stride and dilation", "positive", 0);
    const Index period = stride / std::gcd(stride, dilation);
    windows *=
        static_cast<double>((taps + period - 1) / period);  // NOLINT(bugprone-integer-division)
  }
  return windows;
}

// A strided convolution is a plain one of the input's phases: the inputs whose places are alike
// modulo the stride. Each tap reads one phase, at a shift.
struct Phases {
  explicit Phases(std::span<const Axis> axes) {
    Index taps = 1;
    for (const Axis& axis : axes) taps *= axis.taps;
    of_tap.assign(taps, 0);
    shifts.resize(std::ssize(axes), taps);
    Index inner = taps;
    for (Index a = 0; a < std::ssize(axes); ++a) {
      const auto [length, own, stride, dilation] = axes[a];
      inner /= own;
      const Index period = std::min(own, stride / std::gcd(stride, dilation));
      for (Index tap = 0; tap < taps; ++tap) {
        const Index place = tap / inner % own;
        of_tap[tap] += count * (place % period);
        shifts(a, tap) =
            static_cast<double>(place * dilation / stride);  // NOLINT(bugprone-integer-division)
      }
      count *= period;
      grid.push_back((length + stride - 1) / stride + (own - 1) * dilation / stride + 1);
    }
  }

  Index count = 1;
  Indices of_tap;
  Eigen::MatrixXd shifts;
  Indices grid;  // on which the zero-padded convolution is a circular one
};

// `weights` has a column for each output, and runs over the inputs and within them the taps.
double largest_column_sum(const Eigen::MatrixXd& weights, const Phases& phases) {
  const Index taps = std::ssize(phases.of_tap);
  const Vector sizes = weights.cwiseAbs().rowwise().sum();
  Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(phases.count, weights.rows() / taps);
  for (Index k = 0; k < sizes.size(); ++k) sums(phases.of_tap[k % taps], k / taps) += sizes[k];
  return sums.maxCoeff() * kSumRounding;
}

// The Fourier transform makes a circular convolution one small matrix for each frequency. Infinite
// where that would take more than a second or two.
double largest_over_frequencies(const Eigen::MatrixXd& weights, const Phases& phases) {
  const Index taps = std::ssize(phases.of_tap);
  const Index inputs = weights.rows() / taps * phases.count;
  const Index outputs = weights.cols();
  Indices counts = phases.grid;
  counts[0] = counts[0] / 2 + 1;  // the others are their conjugates
  const double frequencies =
      std::accumulate(counts.begin(), counts.end(), 1.0, std::multiplies<double>());
  const auto shorter = static_cast<double>(std::min(inputs, outputs));
  if (frequencies * (1e3 + static_cast<double>(inputs * outputs) * (shorter + 20)) > 2e9)
    return infinity;
  Vector norms(static_cast<Index>(frequencies));
  parallel_for(norms.size(), [&](Index frequency) {
    checkpoint();
    Vector turns(counts.size());
    for (Index a = 0, rest = frequency; a < turns.size(); rest /= counts[a++])
      turns[a] = static_cast<double>(rest % counts[a]) / static_cast<double>(phases.grid[a]);
    const Eigen::ArrayXd angles = 2 * std::numbers::pi * phases.shifts.transpose() * turns;
    const Eigen::ArrayXd cosines = angles.cos();
    const Eigen::ArrayXd sines = angles.sin();
    Eigen::MatrixXd real(2 * inputs, 2 * outputs);  // [re -im; im re] has the same norm
    real.leftCols(outputs).setZero();
    for (Index k = 0; k < weights.rows(); ++k) {
      const Index input = k / taps * phases.count + phases.of_tap[k % taps];
      real.row(input).head(outputs) += cosines[k % taps] * weights.row(k);
      real.row(inputs + input).head(outputs) += sines[k % taps] * weights.row(k);
    }
    real.rightCols(outputs) << -real.bottomLeftCorner(inputs, outputs),
        real.topLeftCorner(inputs, outputs);
    norms[frequency] = spectral_norm(real);
  });
  return norms.maxCoeff();
}

}  // namespace

void prox(LayerPenalty penalty, std::span<double> matrix, Index rows, double eta,
          std::vector<double>* directions) {
  const Index columns = checked_columns(matrix, rows);
  require(eta >= 0 && eta < infinity, "eta", "finite and not negative", eta);
  if (eta == 0) return;
  // Read column after column, it is the transpose.
  Weights<double> transposed(matrix.data(), columns, rows, Eigen::OuterStride<>(columns));
  if (penalty != LayerPenalty::spectral) {
    return shrink(penalty == LayerPenalty::macs   ? LayerPenalty::mars
                  : penalty == LayerPenalty::mars ? LayerPenalty::macs
                                                  : penalty,
                  transposed, eta);
  }
  const Index order = std::min(rows, columns);
  Eigen::MatrixXd guess;
  if (directions != nullptr && std::ssize(*directions) % order == 0 &&
      as_vector(*directions).allFinite())
    guess = as_vector(*directions).reshaped(order, std::ssize(*directions) / order);
  with_threads(0, static_cast<double>(order * rows * columns) / 100, {},
               [&] { cap_singular_values(transposed, eta, guess); });
  if (directions != nullptr) directions->assign(guess.data(), guess.data() + guess.size());
}

double lipschitz_of::matrix(std::span<const double> values, Index rows, double norm) {
  require_norm(norm);
  const Eigen::Map<const Eigen::MatrixXd> transposed(values.data(), checked_columns(values, rows),
                                                     rows);
  if (norm == 2) return spectral_norm(transposed);
  return kSumRounding * (norm == 1 ? transposed.cwiseAbs().rowwise().sum().maxCoeff()
                                   : transposed.cwiseAbs().colwise().sum().maxCoeff());
}

double lipschitz_of::convolution(std::span<const double> weights, Index outputs, Index groups,
                                 std::span<const Axis> axes, double norm) {
  require_norm(norm);
  const Index columns = checked_columns(weights, outputs);
  const double windows = overlap(axes);
  const Phases phases(axes);
  if (axes.empty() || groups <= 0 || outputs % groups != 0 ||
      columns % std::ssize(phases.of_tap) != 0)
    throw InvalidInput("a convolution's weights do not match its outputs, groups and windows");
  if (norm == infinity) return matrix(weights, outputs, norm);
  const Index each = outputs / groups;
  double bound = 0;
  with_threads(0, 100 * static_cast<double>(weights.size()), {}, [&] {
    for (Index group = 0; group < groups; ++group) {
      const Eigen::MatrixXd own =
          as_vector(weights).reshaped(columns, outputs).middleCols(group * each, each);
      const double by_columns = largest_column_sum(own, phases);
      double found = by_columns;
      if (norm == 2) {
        const double by_rows = own.cwiseAbs().colwise().sum().maxCoeff();
        found = std::min(std::sqrt(windows) * spectral_norm(own), std::sqrt(by_columns * by_rows));
        if (found > bound && windows > 1)
          found = std::min(found, largest_over_frequencies(own, phases));
      }
      bound = std::max(bound, found);
    }
  });
  return bound;
}

double lipschitz_of::max_pooling(std::span<const Axis> axes, double norm) {
  require_norm(norm);
  return std::pow(overlap(axes), 1 / norm);
}

// Its column sums are at most the overlap, and its row sums the window, each over the divisor.
double lipschitz_of::average_pooling(std::span<const Axis> axes, double divisor, double norm) {
  require(divisor > 0, "the divisor", "positive", divisor);
  double window = 1;
  for (const Axis& axis : axes) window *= static_cast<double>(axis.taps);
  return max_pooling(axes, norm) * std::pow(window, 1 - 1 / norm) / divisor;
}

}  // namespace wasserfit
