#include "solvers/kernel/pair_steps.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/largest.hpp"

namespace wasserfit {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr Index kMostStepsARow = 20;

class Pairs {
 public:
  Pairs(const DualRows& rows, const Block& block, const Vector& values, double reach,
        Vector& slopes)
      : rows_(rows),
        block_(block),
        reach_(reach),
        slopes_(slopes),
        size_(std::ssize(block.rows)),
        positions_(Vector::LinSpaced(size_, 0, static_cast<double>(size_ - 1))),
        zeros_(Vector::Zero(size_)),
        pulls_(-reach * values(picking(block.rows))),
        squares_(reach * block.kernel.diagonal()),
        rising_(size_),
        falling_(size_) {
    for (Index k = 0; k < size_; ++k) {
      const Index row = block.rows[k];
      squares_[k] += rows.softness(row);
      pulls_[k] -= rows.softness(row) * rows.rates()[row] * slopes[row];
      describe(k);
    }
    flattest_ = std::max(1e-14 * squares_.maxCoeff(), 1e-300);
  }

  PairSteps run(bool has_intercept, double enough) {
    Largest up = update(kNobody, kNobody, 0);
    Index taken = 0;
    for (; taken < kMostStepsARow * size_ + 1000; ++taken) {
      if (taken % 1024 == 0) checkpoint();
      // Without an intercept, there is a row of zeros whose amount moves freely.
      if (!has_intercept && up.value < 0) up = {0, kNobody};
      if (taken % 4 == 0 && !(up.value - lowest(has_intercept) > enough)) break;
      Largest down = best_partner(up);
      if (!has_intercept && up.value > 0 &&
          up.value * up.value > down.value * std::max(squares_[up.position], flattest_))
        down = {1, kNobody};
      if (!(down.value > 0)) break;
      up = step(up, down.position);
    }
    return {taken, has_intercept ? intercept(up.value, lowest(true)) : 0};
  }

 private:
  static constexpr Index kNobody = -1;

  static double intercept(double up, double down) {
    if (std::isinf(up)) return std::isinf(down) ? 0 : down;
    return std::isinf(down) ? up : (up + down) / 2;
  }

  [[nodiscard]] const double* column(Index k) const {
    return k == kNobody ? zeros_.data() : block_.kernel.col(k).data();
  }
  [[nodiscard]] double square(Index k) const { return k == kNobody ? 0 : squares_[k]; }

  void describe(Index k) {
    const Index row = block_.rows[k];
    rising_[k] = rows_.move(row, slopes_[row], 1).wanted;
    falling_[k] = rows_.move(row, slopes_[row], -1).wanted;
  }

  [[nodiscard]] double lowest(bool has_intercept) const {
    const double least =
        -find_largest(positions_, [&](auto at) { return -at(falling_) - at(pulls_); }).value;
    return has_intercept ? least : std::min(least, 0.0);
  }

  [[nodiscard]] Largest best_partner(Largest up) const {
    const double* const products = column(up.position);
    const double own = square(up.position);
    const double twice = 2 * reach_;
    return find_largest(positions_, [&](auto at) {
      const auto overlap = simd::max(up.value - at(falling_) - at(pulls_), 0.0);
      return overlap * overlap / simd::max(own + at(squares_) - twice * at(products), flattest_);
    });
  }

  [[nodiscard]] double room(Index k, double direction) const {
    if (k == kNobody) return kInfinity;
    const Index row = block_.rows[k];
    return std::abs((rows_.move(row, slopes_[row], direction).stop - slopes_[row]) *
                    rows_.rates()[row]);
  }

  void shift(Index k, double direction, double amount) {
    if (k == kNobody) return;
    const Index row = block_.rows[k];
    const double stop = rows_.move(row, slopes_[row], direction).stop;
    const double moved = slopes_[row] + direction * amount / rows_.rates()[row];
    slopes_[row] = amount >= (1 - 1e-14) * room(k, direction) ? stop : moved;
    pulls_[k] -= rows_.softness(row) * direction * amount;
    describe(k);
  }

  Largest step(Largest up, Index down) {
    const bool both = down != kNobody;
    const double overlap = up.value - (both ? falling_[down] + pulls_[down] : 0);
    const double curvature =
        square(up.position) + square(down) - (both ? 2 * reach_ * column(up.position)[down] : 0);
    const double amount =
        std::min({overlap / std::max(curvature, flattest_), room(up.position, 1), room(down, -1)});
    shift(up.position, 1, amount);
    shift(down, -1, amount);
    return update(up.position, down, reach_ * amount);
  }

  // Returns the next row to rise.
  Largest update(Index up, Index down, double factor) {
    const double* const risen = column(up);
    const double* const fallen = column(down);
    return find_largest(positions_, [&](auto at) {
      const auto pull = at(pulls_) - factor * (at(risen) - at(fallen));
      at.set(pulls_, pull);
      return pull + at(rising_);
    });
  }

  const DualRows& rows_;
  const Block& block_;
  double reach_;
  Vector& slopes_;
  Index size_;
  Vector positions_;
  Vector zeros_;
  Vector pulls_;    // the derivatives, but for what the kinks want
  Vector squares_;  // the dual's second derivatives
  Vector rising_;
  Vector falling_;
  double flattest_ = 0;
};

}  // namespace

DualRows::DualRows(const Problem& problem)
    : pieces_(*loss_of(problem.risk)->pieces()),
      targets_(problem.targets),
      rates_(-problem.weights.cwiseProduct(problem.signs())),
      kinks_(pieces_.kinks()) {}

DualRows::Move DualRows::move(Index row, double slope, double direction) const {
  const std::vector<double>& slopes = pieces_.slopes;
  const bool slope_rises = direction * rates_[row] > 0;
  if (slope_rises ? slope >= slopes.back() : slope <= slopes.front())
    return {-direction * kInfinity, slope};
  std::size_t kink = 0;
  while (slope_rises ? slope >= slopes[kink + 1] : slope > slopes[kink + 1]) ++kink;
  const double wanted = targets_.size() > 0 ? kinks_[kink] + targets_[row]
                        : rates_[row] < 0   ? kinks_[kink]
                                            : -kinks_[kink];
  return {wanted, slopes[kink + (slope_rises ? 1 : 0)]};
}

PairSteps take_pair_steps(const DualRows& rows, const Block& block, const Vector& values,
                          double reach, bool has_intercept, double enough, Vector& slopes) {
  return Pairs(rows, block, values, reach, slopes).run(has_intercept, enough);
}

}  // namespace wasserfit
