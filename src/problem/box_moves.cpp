#include "problem/box_moves.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/passes.hpp"
#include "wasserfit/options.hpp"

namespace wasserfit {
namespace {

constexpr double kEndless = 1e100;  // stands for infinity, and can be squared or multiplied by 0
constexpr int kMostNewtonSteps = 100;

}  // namespace

BoxMoves::BoxMoves(const Confined& problem, const Vector& direction)
    : problem_(problem),
      sizes_(direction.head(problem.moving).cwiseAbs()),
      sides_(direction.head(problem.moving).cwiseSign()),
      edges_((sides_.array() > 0)
                 .select(problem.region.upper.head(problem.moving),
                         problem.region.lower.head(problem.moving))
                 .cwiseMin(kEndless)
                 .cwiseMax(-kEndless)),
      ray_(Vector::Zero(problem.moving)) {
  const Vector open = (edges_.array().abs() == kEndless).select(direction.head(problem.moving), 0);
  Index costed = 0;
  for (const auto& [range, norm] : problem.costs) {
    parts_.push_back({range, norm, length(sizes_.segment(range.begin, range.size()), dual(norm))});
    costed = range.end;
    const Vector own = open.segment(range.begin, range.size());
    // At the very price, the 2-norm's best move is endless.
    const double price = length(own, dual(norm)) * (1 + 1e-11);
    if (price <= least_price_) continue;
    least_price_ = price;
    ray_.setZero().segment(range.begin, range.size()) = steepest_direction(own, norm);
  }
  if (costed < problem.moving) parts_.push_back({{costed, problem.moving}, Norm::one, infinity});
  if (!open.tail(problem.moving - costed).isZero(0)) least_price_ = infinity;
}

template <class Lanes>
[[gnu::always_inline]] inline auto BoxMoves::room(Lanes at, const double* point) const {
  return simd::max(at(sides_) * (at(edges_) - at(point)), 0.0);
}

// The move is min(room, reach size), where the sum of min(room / reach, size)^2 is price^2. That is
// concave and piecewise linear in 1 / reach^2, so Newton's method ends on the root.
double BoxMoves::reach_in_two_norm(Range range, const double* point, double price) const {
  double closeness = 0;
  for (int step = 0; step < kMostNewtonSteps; ++step) {
    const auto [open, blocked] = reduce_rows(range, [&](auto at) {
      const auto space = room(at, point) * room(at, point);
      const auto size = at(sizes_) * at(sizes_);
      const auto reached = space < kEndless ? space * closeness : size;
      return std::array{reached < size ? at.all(0) : size, reached < size ? space : at.all(0)};
    });
    if (blocked == 0) return closeness == 0 && open > price * price ? kEndless : 0;
    const double next = (price * price - open) / blocked;
    if (!(next > closeness * (1 + 1e-14))) break;
    closeness = next;
  }
  return closeness > 0 ? 1 / std::sqrt(closeness) : kEndless;
}

// The move is min(room, reach), where the sizes that still have room add up to the price. The
// profit's tangents at two reaches cross between them.
double BoxMoves::reach_in_max_norm(Range range, const double* point, double price) const {
  struct Tangent {
    double reach;
    double slope;
    double offset;
  };
  double farthest = 0;
  const auto tangent = [&](double reach) {
    const auto sums = reduce_rows<1>(range, [&](auto at) {
      const auto space = room(at, point);
      return std::array{space < kEndless / 2 ? space : at.all(0),
                        space > reach ? at(sizes_) : at.all(0),
                        space > reach ? at.all(0) : at(sizes_) * space};
    });
    farthest = sums[0];
    return Tangent{reach, sums[1] - price, sums[2]};
  };
  Tangent near = tangent(0);
  if (near.slope <= 0) return 0;
  Tangent far = tangent(farthest);
  for (int step = 0; step < kMostNewtonSteps; ++step) {
    const double reach = (far.offset - near.offset) / (near.slope - far.slope);
    if (!(reach > near.reach && reach < far.reach))
      return reach > near.reach ? far.reach : near.reach;
    const Tangent trial = tangent(reach);
    if (trial.slope == near.slope || trial.slope == far.slope) return reach;
    (trial.slope > 0 ? near : far) = trial;
  }
  return far.reach;
}

Bargain BoxMoves::best(Index row, double price, double* move) const {
  const double* const point = problem_.points.col(row).data();
  if (move != nullptr) std::fill_n(move, problem_.moving, 0);
  Bargain bargain{price};
  for (const Part& part : parts_) {
    if (price >= part.size) continue;
    const bool is_free = part.size == infinity;
    const Norm norm = part.norm;
    const double reach = norm == Norm::two   ? reach_in_two_norm(part.range, point, price)
                         : norm == Norm::max ? reach_in_max_norm(part.range, point, price)
                                             : infinity;
    const double least = norm == Norm::one && !is_free ? price : 0;
    const auto [largest, gain, sum, squares] = reduce_rows<1>(part.range, [&](auto at) {
      const auto most = norm == Norm::two ? reach * at(sizes_) : at.all(reach);
      const auto step = at(sizes_) > least ? simd::min(room(at, point), most) : at.all(0);
      if (move != nullptr) at.set(move, at(sides_) * step);
      return std::array{step, at(sizes_) * step, step, step * step};
    });
    bargain.gain += gain;
    if (!is_free)
      bargain.cost += norm == Norm::one ? sum : norm == Norm::two ? std::sqrt(squares) : largest;
  }
  return bargain;
}

double BoxMoves::cost_of_gain(Index row, double gain) const {
  if (least_price_ == infinity) return 0;
  Bargain cheap = best(row, kEndless);
  if (cheap.gain >= gain) return 0;
  Bargain dear = best(row, least_price_);
  if (dear.gain < gain) return dear.cost + (gain - dear.gain) / least_price_;
  narrow([&](double price) { return best(row, price); },
         [&](const Bargain& trial) { return trial.gain >= gain; }, cheap, dear);
  return cheap.cost + (dear.cost - cheap.cost) * (gain - cheap.gain) / (dear.gain - cheap.gain);
}

BoxResponses::BoxResponses(const Confined& problem, const Vector& coefficients)
    : problem_(problem),
      scores_(problem.scores(coefficients)),
      up_(problem, coefficients),
      down_(problem, -coefficients) {}

double BoxResponses::least_price() const {
  double price = 0;
  for (const double sign : {problem_.signs.minCoeff(), problem_.signs.maxCoeff()}) {
    for (const RowPiece& piece : problem_.pieces) {
      if (piece.slope == 0) continue;
      price = std::max(
          price, std::abs(piece.slope) * (sign * piece.slope > 0 ? up_ : down_).least_price());
    }
  }
  return price;
}

const BoxMoves& BoxResponses::moves(Index row, Index piece) const {
  return problem_.signs[row] * problem_.pieces[piece].slope > 0 ? up_ : down_;
}

Bargain BoxResponses::best(Index row, Index piece, double price, double* move) const {
  const RowPiece& own = problem_.pieces[piece];
  const double steepness = std::abs(own.slope);
  const Bargain moved =
      steepness > 0 ? moves(row, piece).best(row, price / steepness, move) : Bargain{};
  return {price, own.slope * scores_[row] + own.offset + steepness * moved.gain,
          own.flip_cost + moved.cost};
}

Index BoxResponses::best_piece(Index row, double price, Bargain& bargain) const {
  Index chosen = 0;
  bargain = best(row, 0, price);
  for (Index k = 1; k < problem_.piece_count(); ++k) {
    const Bargain other = best(row, k, price);
    if (other.gain - bargain.gain <= price * (other.cost - bargain.cost)) continue;
    bargain = other;
    chosen = k;
  }
  return chosen;
}

Bargain BoxResponses::best(double price) const {
  const auto cost = static_cast<double>((100 + 10 * problem_.moving) * problem_.piece_count());
  const auto [gain, spent] = reduce_blocks(problem_.rows(), cost, [&](Range rows) {
    checkpoint();
    std::array<double, 2> sums{};
    for (Index i = rows.begin; i < rows.end; ++i) {
      Bargain bargain{};
      best_piece(i, price, bargain);
      sums[0] += problem_.weights[i] * bargain.gain;
      sums[1] += problem_.weights[i] * bargain.cost;
    }
    return sums;
  });
  return {price, gain, spent};
}

BoxWorstCase::BoxWorstCase(std::function<Bargain(double)> best, double least_price)
    : best_(std::move(best)), least_price_(least_price) {}

Bargain BoxWorstCase::remember(double price) { return known_.emplace_back(best_(price)); }

void BoxWorstCase::try_price(double price) { remember(std::max(price, least_price_)); }

std::pair<Bargain, Bargain> BoxWorstCase::ends(double budget) {
  const auto is_dear = [&](const Bargain& bargain) { return bargain.cost > budget; };
  const auto knows = [&](double price) {
    return std::ranges::count(known_, price, &Bargain::price) > 0;
  };
  if (std::ranges::all_of(known_, is_dear)) remember(kEndless);
  if (std::ranges::none_of(known_, is_dear) && !knows(least_price_)) remember(least_price_);
  Bargain cheap{infinity};
  Bargain dear{-infinity};
  for (const Bargain& bargain : known_) {
    if (is_dear(bargain) && bargain.price > dear.price) dear = bargain;
    if (!is_dear(bargain) && bargain.price < cheap.price) cheap = bargain;
  }
  if (dear.price < 0) return {cheap, cheap};
  narrow([&](double price) { return remember(price); }, is_dear, cheap, dear);
  return {cheap, dear};
}

Bargain BoxWorstCase::best(double budget) {
  ends(budget);
  return std::ranges::min(known_, {}, [&](const Bargain& one) { return one.bound_for(budget); });
}

}  // namespace wasserfit
