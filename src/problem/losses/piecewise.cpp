#include <cmath>
#include <limits>
#include <utility>

#include "problem/losses/loss_function.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

// Drops the pieces that are nowhere the largest, and sorts the rest by slope.
Pieces upper_envelope(const Pieces& pieces) {
  using Line = std::pair<double, double>;
  std::vector<Line> lines;
  for (std::size_t j = 0; j < pieces.slopes.size(); ++j) {
    lines.emplace_back(pieces.slopes[j], pieces.offsets[j]);
  }
  std::ranges::sort(lines);
  const auto crossing = [](Line a, Line b) { return (a.second - b.second) / (b.first - a.first); };
  std::vector<Line> kept;
  for (const Line& line : lines) {
    if (!kept.empty() && kept.back().first == line.first) kept.pop_back();
    while (kept.size() > 1 &&
           crossing(kept.back(), line) <= crossing(kept[kept.size() - 2], kept.back())) {
      kept.pop_back();
    }
    kept.push_back(line);
  }
  Pieces envelope{{}, {}, pieces.softening};
  for (const auto& [slope, offset] : kept) {
    envelope.slopes.push_back(slope);
    envelope.offsets.push_back(offset);
  }
  return envelope;
}

// Everything follows from the conjugate, which is q u^2 / 2 plus a piecewise-affine function whose
// slope between two of the loss's slopes is the place of the kink that parts them.
class PiecewiseLoss final : public LossFunction {
 public:
  explicit PiecewiseLoss(Pieces pieces) : pieces_(std::move(pieces)) {
    const auto& [slopes, offsets, softening] = pieces_;
    for (const double place : pieces_.kinks()) {
      const std::size_t j = kinks_.size();
      kinks_.push_back(
          {place, slopes[j], slopes[j + 1], std::clamp(0.0, slopes[j], slopes[j + 1])});
      if (kinks_.back().flattest != 0) continue;
      minimum_ = slopes[j + 1] == 0 ? offsets[j + 1] : slopes[j] * place + offsets[j];
    }
  }

  [[nodiscard]] double least_slope() const override { return pieces_.slopes.front(); }
  [[nodiscard]] double greatest_slope() const override { return pieces_.slopes.back(); }
  [[nodiscard]] const Pieces* pieces() const override { return &pieces_; }
  [[nodiscard]] bool attains_minimum() const override { return true; }

  void expand(const double* points, Index count, Expansion& result) const override {
    const double softening = pieces_.softening;
    const double steepness = softening > 0 ? 1 / softening : std::numeric_limits<double>::max();
    for_rows(Range{0, count}, [&](auto at) {
      auto value = at.all(minimum_);
      auto slope = at.all(0);
      auto curvature = at.all(0);
      for (const Kink& kink : kinks_) {
        const auto distance = at(points) - kink.place;
        const auto taken = simd::clamp(distance * steepness, kink.low, kink.high);
        value += distance * (taken - kink.flattest);
        slope += taken - kink.flattest;
        curvature = taken == distance * steepness ? at.all(steepness) : curvature;
      }
      at.set(result.values, value - softening / 2 * slope * slope);
      at.set(result.slopes, slope);
      at.set(result.curvatures, curvature);
    });
  }

  [[nodiscard]] double proximal_slope(double point, double anchor, double width) const override {
    const double steepness = 1 / (pieces_.softening + width);
    double slope = 0;
    for (const Kink& kink : kinks_) {
      const double wanted = (point - kink.place + width * anchor) * steepness;
      slope += simd::clamp(wanted, kink.low, kink.high) - kink.flattest;
    }
    return slope;
  }

  void conjugate(const double* slopes, Index count, Tile& result) const override {
    for_rows(Range{0, count}, [&](auto at) {
      const auto slope = at(slopes);
      auto value = pieces_.softening / 2 * slope * slope - minimum_;
      for (const Kink& kink : kinks_) {
        value += kink.place * (simd::clamp(slope, kink.low, kink.high) - kink.flattest);
      }
      at.set(result, value);
    });
  }

 private:
  struct Kink {
    double place;
    double low;  // the slopes on its two sides
    double high;
    double flattest;  // of those between them
  };

  Pieces pieces_;
  std::vector<Kink> kinks_;
  double minimum_ = 0;
};

}  // namespace

LossPtr make_piecewise_loss(const Pieces& pieces) {
  const auto finite = [](double value) { return std::isfinite(value); };
  if (pieces.slopes.size() != pieces.offsets.size() ||
      !std::ranges::all_of(pieces.slopes, finite) || !std::ranges::all_of(pieces.offsets, finite)) {
    throw InvalidInput("a piecewise-affine loss needs as many offsets as slopes, all finite");
  }
  if (pieces.slopes.size() > kMostPieces) {
    throw InvalidInput("a piecewise-affine loss may have at most " + std::to_string(kMostPieces) +
                       " pieces, not " + std::to_string(pieces.slopes.size()));
  }
  Pieces envelope = upper_envelope(pieces);
  if (envelope.slopes.size() < 2) {
    throw InvalidInput("a piecewise-affine loss needs at least two different slopes");
  }
  if (envelope.slopes.front() > 0 || envelope.slopes.back() < 0) {
    throw InvalidInput(
        "a piecewise-affine loss whose slopes all have one sign is unbounded below; "
        "add a piece of slope 0");
  }
  return std::make_shared<PiecewiseLoss>(std::move(envelope));
}

}  // namespace wasserfit
