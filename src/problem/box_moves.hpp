// Within a box, a row's best move at a given price has a closed form in each norm.
#pragma once

#include "problem/confined.hpp"

namespace wasserfit {

/// The best that can be done at a price.
struct Bargain {
  double price;
  double gain = 0;
  double cost = 0;

  [[nodiscard]] double profit_at(double other) const { return gain - other * cost; }
  /// No plan within that budget gains more.
  [[nodiscard]] double bound_for(double budget) const { return gain + price * (budget - cost); }
};

/// The best gain is concave in the cost. This narrows a stretch of that curve down to a straight
/// one, by asking for the best bargain at the slope of its chord. `is_dear` says which end that
/// replaces.
template <class Best, class IsDear>
void narrow(const Best& best, const IsDear& is_dear, Bargain& cheap, Bargain& dear) {
  constexpr int kMostRounds = 200;
  for (int round = 0; round < kMostRounds && dear.cost > cheap.cost; ++round) {
    const double chord = (dear.gain - cheap.gain) / (dear.cost - cheap.cost);
    const Bargain trial = best(std::max(dear.price, std::min(chord, cheap.price)));
    const double excess = trial.profit_at(trial.price) - cheap.profit_at(trial.price);
    (is_dear(trial) ? dear : cheap) = trial;
    if (!(excess > 1e-13 * (std::abs(cheap.gain) + trial.price * cheap.cost + excess))) return;
  }
}

/// The moves within the problem's box that raise the product with one direction.
class BoxMoves {
 public:
  /// The problem outlives it.
  BoxMoves(const Confined& problem, const Vector& direction);

  /// Below it, the gain has no bound. Infinite if a free move has none.
  [[nodiscard]] double least_price() const { return least_price_; }
  /// A move of cost 1 that gains that much, and may go on for ever.
  [[nodiscard]] const Vector& ray() const { return ray_; }

  /// The price is at least `least_price()`. Writes the move unless that is null.
  Bargain best(Index row, double price, double* move = nullptr) const;
  /// The least cost of that gain; infinite if it is out of reach.
  [[nodiscard]] double cost_of_gain(Index row, double gain) const;

 private:
  struct Part {
    Range range;
    Norm norm;
    double size;  ///< the price from which on nothing moves; infinite for free moves
  };

  template <class Lanes>
  auto room(Lanes at, const double* point) const;
  [[nodiscard]] double reach_in_two_norm(Range range, const double* point, double price) const;
  [[nodiscard]] double reach_in_max_norm(Range range, const double* point, double price) const;

  const Confined& problem_;
  std::vector<Part> parts_;
  Vector sizes_;
  Vector sides_;
  Vector edges_;
  Vector ray_;
  double least_price_ = 0;
};

/// Each piece's best for each row, under one model.
class BoxResponses {
 public:
  BoxResponses(const Confined& problem, const Vector& coefficients);

  [[nodiscard]] double least_price() const;
  /// The moves that raise this piece of this row.
  [[nodiscard]] const BoxMoves& moves(Index row, Index piece) const;
  /// Its gain is the piece's value after the move, and its cost includes a flip's.
  Bargain best(Index row, Index piece, double price, double* move = nullptr) const;
  /// The best piece, the first of equals.
  Index best_piece(Index row, double price, Bargain& bargain) const;
  /// The mean of the rows' best.
  [[nodiscard]] Bargain best(double price) const;

 private:
  const Confined& problem_;
  Vector scores_;
  BoxMoves up_;
  BoxMoves down_;
};

/// One model's worst case within a box, for any budget.
class BoxWorstCase {
 public:
  /// `best` gives the best bargain at any price from `least_price` on.
  BoxWorstCase(std::function<Bargain(double)> best, double least_price);

  /// Saves work if it is near the one that a budget will lead to.
  void try_price(double price);
  /// The worst case mixes these two. If even the second costs less than the budget, the rest goes
  /// along a ray.
  std::pair<Bargain, Bargain> ends(double budget);
  /// The one whose bound is the worst case, up to rounding.
  Bargain best(double budget);

 private:
  Bargain remember(double price);

  std::function<Bargain(double)> best_;
  double least_price_;
  std::vector<Bargain> known_;
};

}  // namespace wasserfit
