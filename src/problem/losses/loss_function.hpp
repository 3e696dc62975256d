#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "linalg/passes.hpp"

namespace wasserfit {

/// P(t) = the largest of slopes[j] t + offsets[j]. A positive softening q rounds the kinks:
/// L(t) = min over e of P(t + e) + e^2 / (2q).
struct Pieces {
  std::vector<double> slopes;
  std::vector<double> offsets;
  double softening = 0;

  /// Where each piece meets the next, if the slopes ascend.
  [[nodiscard]] std::vector<double> kinks() const {
    std::vector<double> places;
    for (std::size_t j = 0; j + 1 < slopes.size(); ++j)
      places.push_back((offsets[j] - offsets[j + 1]) / (slopes[j + 1] - slopes[j]));
    return places;
  }
};

inline constexpr std::size_t kMostPieces = 256;

/// A loss and its first two derivatives at a tile of points.
struct Expansion {
  Tile values;
  Tile slopes;
  Tile curvatures;
};

/// A convex loss of one number, with bounded slopes and bounded below. It works on up to
/// `kTileRows` points a call, so that the virtual call costs nothing.
class LossFunction {
 public:
  virtual ~LossFunction() = default;

  [[nodiscard]] virtual double least_slope() const = 0;
  [[nodiscard]] virtual double greatest_slope() const = 0;
  /// The square has no Lipschitz modulus, and gives the usual size of its slopes instead.
  [[nodiscard]] virtual double lipschitz() const {
    return std::max(-least_slope(), greatest_slope());
  }
  [[nodiscard]] virtual bool is_square() const { return false; }

  /// Null for a smooth loss. A smooth classification loss must have L(-m) - L(m) = lipschitz m.
  [[nodiscard]] virtual const Pieces* pieces() const = 0;
  [[nodiscard]] bool is_kinked() const { return pieces() != nullptr && pieces()->softening == 0; }
  /// False if the loss only approaches its infimum.
  [[nodiscard]] virtual bool attains_minimum() const = 0;

  virtual void expand(const double* points, Index count, Expansion& result) const = 0;
  /// The convex conjugate L*, at slopes between the least and the greatest.
  virtual void conjugate(const double* slopes, Index count, Tile& result) const = 0;

  /// The slope u that maximises u point - L*(u) - width (u - anchor)^2 / 2, for a positive width:
  /// one step of coordinate ascent on the dual. A smooth loss may return it to within a few
  /// hundredths of its distance from the anchor.
  [[nodiscard]] virtual double proximal_slope(double point, double anchor, double width) const = 0;

  [[nodiscard]] double infimum() const {
    const double flat = 0;
    Tile result;
    conjugate(&flat, 1, result);
    return 0 - result[0];
  }
};

/// A pass that expands the loss at each row's `point(at)`, and sums the std::arrays that
/// `use(at, value, slope, curvature)` returns. Both take `simd::Lanes`.
template <class PointOf, class Use>
auto reduce_expansions(const LossFunction& loss, Index rows, const PointOf& point, const Use& use) {
  constexpr double kCost = 25;
  return reduce_tiles(rows, kCost, [&](Range tile) {
    const Range all{0, tile.size()};
    const auto row = [&](auto at) { return decltype(at){tile.begin + at.first}; };
    Tile points;
    for_rows(all, [&](auto at) { at.set(points, point(row(at))); });
    Expansion losses;
    loss.expand(points.data(), tile.size(), losses);
    return reduce_rows(all, [&](auto at) {
      return use(row(at), at(losses.values), at(losses.slopes), at(losses.curvatures));
    });
  });
}

using LossPtr = std::shared_ptr<const LossFunction>;

LossPtr make_logistic_loss();
/// For the classical models alone.
LossPtr make_square_loss(double usual_residual);
/// Throws InvalidInput unless the pieces make a loss that is bounded below and not constant.
LossPtr make_piecewise_loss(const Pieces& pieces);

}  // namespace wasserfit
