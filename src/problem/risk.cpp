#include "problem/risk.hpp"

#include <cmath>
#include <limits>

#include "linalg/quantile.hpp"

namespace wasserfit {
namespace {

constexpr double kLossCost = 20;

// Of a slope that must lie in `share` times the loss's range. Leaving any piece's slope has a
// price.
Vector room_within(const LossFunction& loss, const Vector& slopes, const Eigen::ArrayXd& share) {
  const double low = loss.least_slope();
  const double high = loss.greatest_slope();
  Eigen::ArrayXd room = (slopes.array() - low * share).min(high * share - slopes.array()).max(0.0);
  for (std::size_t j = 1; loss.is_kinked() && j + 1 < loss.pieces()->slopes.size(); ++j)
    room = room.min((slopes.array() - loss.pieces()->slopes[j] * share).abs());
  return room;
}

struct PricedValue {
  double price;
  double value;
};

// The adversary flips the rows that gain most, as long as that beats moving features.
PricedValue flip_best_rows(const LossWithFlips& risk, const Vector& scores, const Vector& weights,
                           double budget, double size) {
  const LossFunction* loss = risk.loss.get();
  const double flip_cost = risk.flip_cost;
  Vector gains(scores.size());
  const auto mean = reduce_tiles(scores.size(), 2 * kLossCost, [&](Range tile) {
    Tile negated;
    for_rows(Range{0, tile.size()}, [&](auto at) { at.set(negated, -at(&scores[tile.begin])); });
    Expansion kept;
    Expansion flipped;
    loss->expand(&scores[tile.begin], tile.size(), kept);
    loss->expand(negated.data(), tile.size(), flipped);
    return reduce_rows(Range{0, tile.size()}, [&](auto at) {
      at.set(&gains[tile.begin], at(flipped.values) - at(kept.values));
      return std::array{at(&weights[tile.begin]) * at(kept.values)};
    });
  });
  std::vector<Weighted> worthwhile;
  for (Index i = 0; i < gains.size(); ++i) {
    if (gains[i] > flip_cost * size) worthwhile.push_back({gains[i], weights[i]});
  }
  const double threshold = value_below_top(worthwhile, budget / flip_cost, flip_cost * size);
  const double price = threshold / flip_cost;
  return {price,
          mean[0] + budget * price + weights.dot((gains.array() - threshold).max(0.0).matrix())};
}

}  // namespace

double MeanLoss::worst_case(const Vector& scores, const Vector& weights, double budget,
                            double size) const {
  const auto mean = reduce_expansions(
      *loss, scores.size(), [&](auto at) { return at(scores); },
      [&](auto at, auto value, auto /*slope*/, auto /*curvature*/) {
        return std::array{at(weights) * value};
      });
  return mean[0] + budget * size;
}

void MeanLoss::clip(Multipliers& multipliers, const Vector& /*weights*/) const {
  multipliers.kept =
      multipliers.kept.cwiseMax(loss->least_slope()).cwiseMin(loss->greatest_slope());
}

Multipliers MeanLoss::room(const Multipliers& multipliers) const {
  return {room_within(*loss, multipliers.kept, Eigen::ArrayXd::Ones(multipliers.kept.size()))};
}

double MeanLoss::dual_value(const Multipliers& multipliers, const Vector& weights) const {
  return -reduce_tiles(weights.size(), kLossCost, [&](Range tile) {
    Tile conjugates;
    loss->conjugate(&multipliers.kept[tile.begin], tile.size(), conjugates);
    return reduce_rows(Range{0, tile.size()}, [&](auto at) {
      return std::array{at(&weights[tile.begin]) * at(conjugates)};
    });
  })[0];
}

double LossWithFlips::worst_case(const Vector& scores, const Vector& weights, double budget,
                                 double size) const {
  return flip_best_rows(*this, scores, weights, budget, size).value;
}

double LossWithFlips::best_price(const Vector& scores, const Vector& weights, double budget,
                                 double size) const {
  return flip_best_rows(*this, scores, weights, budget, size).price;
}

void LossWithFlips::clip(Multipliers& multipliers, const Vector& /*weights*/) const {
  const double low = loss->least_slope();
  const double high = loss->greatest_slope();
  for_rows(multipliers.kept.size(), 8, [&](auto at) {
    const auto share = simd::clamp(at(multipliers.shares), 0.0, 1.0);
    at.set(multipliers.shares, share);
    at.set(multipliers.kept,
           simd::clamp(at(multipliers.kept), low * (1 - share), high * (1 - share)));
    at.set(multipliers.flipped, simd::clamp(at(multipliers.flipped), low * share, high * share));
  });
}

Multipliers LossWithFlips::room(const Multipliers& multipliers) const {
  return {room_within(*loss, multipliers.kept, 1 - multipliers.shares.array()),
          room_within(*loss, multipliers.flipped, multipliers.shares.array())};
}

double LossWithFlips::dual_value(const Multipliers& multipliers, const Vector& weights) const {
  const auto branch = [&](const Vector& slopes, const Vector& shares) {
    Multipliers own{slopes.cwiseQuotient(shares.cwiseMax(std::numeric_limits<double>::min()))};
    const MeanLoss plain{loss};
    plain.clip(own, weights);
    return plain.dual_value(own, weights.cwiseProduct(shares));
  };
  return branch(multipliers.kept, 1 - multipliers.shares.array()) +
         branch(multipliers.flipped, multipliers.shares);
}

double RootMeanSquare::worst_case(const Vector& scores, const Vector& weights, double budget,
                                  double size) {
  return std::sqrt(weights.dot(scores.cwiseAbs2())) + budget * size;
}

void RootMeanSquare::clip(Multipliers& multipliers, const Vector& weights) {
  multipliers.kept /= std::max(1.0, std::sqrt(weights.dot(multipliers.kept.cwiseAbs2())));
}

Multipliers RootMeanSquare::room(const Multipliers& multipliers) {
  return {Vector::Ones(multipliers.kept.size())};
}

double RootMeanSquare::dual_value(const Multipliers& /*multipliers*/, const Vector& /*weights*/) {
  return 0;
}

const LossFunction* loss_of(const Risk& risk) {
  return std::visit(
      [](const auto& form) -> const LossFunction* {
        if constexpr (requires { form.loss; }) return form.loss.get();
        return nullptr;
      },
      risk);
}

std::vector<AffinePiece> affine_pieces(const Risk& risk) {
  const auto& [slopes, offsets, softening] = *loss_of(risk)->pieces();
  std::vector<AffinePiece> pieces;
  for (std::size_t j = 0; j < slopes.size(); ++j) {
    pieces.push_back({.slope = slopes[j], .offset = offsets[j], .kept = slopes[j]});
  }
  for (std::size_t j = 0; j < slopes.size() && flip_cost(risk) > 0; ++j) {
    if (slopes[j] == 0 && softening == 0) continue;  // its unflipped twin is larger
    pieces.push_back({-slopes[j], offsets[j], flip_cost(risk), 0, slopes[j], 1});
  }
  return pieces;
}

Multipliers zero_multipliers(const Risk& risk, Index rows) {
  const Index flipping = flip_cost(risk) > 0 ? rows : 0;
  return {Vector::Zero(rows), Vector::Zero(flipping), Vector::Zero(flipping)};
}

double lipschitz(const Risk& risk) {
  return loss_of(risk) != nullptr ? loss_of(risk)->lipschitz() : 1;
}

double flip_cost(const Risk& risk) {
  const auto* flips = std::get_if<LossWithFlips>(&risk);
  return flips != nullptr ? flips->flip_cost : 0;
}

bool is_least_squares(const Risk& risk) {
  return loss_of(risk) == nullptr || loss_of(risk)->is_square();
}

bool has_kinks(const Risk& risk) {
  const LossFunction* loss = loss_of(risk);
  return flip_cost(risk) > 0 || (loss != nullptr && loss->is_kinked());
}

}  // namespace wasserfit
