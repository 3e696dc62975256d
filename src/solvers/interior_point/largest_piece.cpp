// A row's largest piece is the best mixture of its pieces. Each piece has a share in that mixture
// and a slack, its distance below the largest. A step changes the shares like currents in a star
// of resistors: each piece has the conductance share / slack and a potential, and the currents
// add up to 0. Softening adds a link between the two pieces of a pair.
#include <cmath>
#include <utility>

#include "linalg/memory.hpp"
#include "solvers/interior_point/terms.hpp"

namespace wasserfit {
namespace {

// `Count` is the number of pieces where that is worth knowing at compile time, else 0.
template <int Count, bool Softened>
class LargestPiece final : public BarrierTerm {
 public:
  LargestPiece(const Vector& weights, std::vector<AffinePiece> pieces, double softening,
               double flip_weight, Start start)
      : weights_(weights),
        pieces_(std::move(pieces)),
        softening_(softening),
        flip_weight_(flip_weight),
        priced_(pieces_.back().price_cost != 0),
        stride_(weights.size() | 8),  // keeps the arrays off each other's cache sets
        state_(large_vector(stride_ * kFields * count())) {
    const double blur = start.product + softening_ * std::pow(slope(1) - slope(0), 2) / 2;
    for_rows(rows(), cost(), [&](auto at) {
      auto values = for_pieces(at, [&](int j) { return affine(j, at, start.point, 1); });
      auto largest = values[0];
      each([&](int j) { largest = simd::max(largest, values[j]); });
      auto total = at.all(0);
      each([&](int j) { total += barrier_weight(j) / (largest - values[j] + blur); });
      each([&](int j) {
        const auto slack = largest - values[j] + blur;
        at.set(field(kShare, j), barrier_weight(j) / (slack * total));
        at.set(field(kSlack, j), slack * total * start.product);
        at.set(field(kShareChange, j), at.all(0));
        at.set(field(kSlackChange, j), at.all(0));
      });
    });
  }

  [[nodiscard]] double degree() const override {
    double sum = 0;
    each([&](int j) { sum += barrier_weight(j); });
    return sum;
  }
  [[nodiscard]] bool is_curved() const override { return Softened; }

  void add_curvature(const Point& /*point*/, Curvature& curvature) override {
    if (priced_ && curvature.rows_with_price.size() == 0) curvature.rows_with_price.setZero(rows());
    curvature.diagonal.tail(1)[0] += sum_rows(rows(), cost(), [&](auto at) {
      set_conductances(at);
      const auto weight = at(weights_);
      const auto by_score = currents(at, for_pieces(at, [&](int j) { return at.all(slope(j)); }));
      at.add(curvature.rows, weight * simd::max(along_score(by_score), 0.0));
      if (!priced_) return at.all(0);
      at.add(curvature.rows_with_price, weight * along_price(by_score));
      return weight * along_price(currents(at, for_pieces(at, [&](int j) {
                                             return at.all(-pieces_[j].price_cost);
                                           })));
    });
  }

  void add_gradient(const Point& point, Aim aim, Gradient& gradient) override {
    gradient.variables.tail(1)[0] += sum_rows(rows(), cost(), [&](auto at) {
      auto shares = currents(at, potentials(at, point, target_slacks(at, aim)));
      each([&](int j) { shares[j] += at(field(kShare, j)); });
      at.add(gradient.rows, at(weights_) * along_score(shares));
      return at(weights_) * along_price(shares);
    });
  }

  Forecast follow(const Point& point, const Point& direction, Aim aim) override {
    const auto totals = reduce_rows<2>(rows(), 2 * cost(), [&](auto at) {
      const auto inverses = for_pieces(at, [&](int j) { return 1 / at(field(kShare, j)); });
      const auto targets = for_pieces(at, [&](int j) { return goal(j, at, aim) * inverses[j]; });
      auto moved = potentials(at, point, targets);
      each([&](int j) { moved[j] += affine(j, at, direction, 0); });
      const auto changes = currents(at, moved);
      std::array<decltype(at.all(0)), 6> sums{};
      each([&](int j) {
        const auto share = at(field(kShare, j));
        const auto slack = at(field(kSlack, j));
        const auto growth = changes[j] * inverses[j];
        const auto slack_change = targets[j] - slack - slack * growth;
        at.set(field(kShareChange, j), changes[j]);
        at.set(field(kSlackChange, j), slack_change);
        sums[0] = simd::max(sums[0], -slack_change / slack);
        sums[1] = simd::max(sums[1], -growth);
        sums[2] += share * slack;
        sums[3] += share * slack_change;
        sums[4] += changes[j] * slack;
        sums[5] += changes[j] * slack_change;
      });
      const auto weight = at(weights_);
      return std::array{sums[0],          sums[1],          weight * sums[2],
                        weight * sums[3], weight * sums[4], weight * sums[5]};
    });
    return {totals[0], totals[1], totals[2], totals[3], totals[4], totals[5]};
  }

  void advance(Step step) override {
    for_rows(rows(), cost(), [&](auto at) {
      each([&](int j) {
        at.add(field(kShare, j), step.dual * at(field(kShareChange, j)));
        at.add(field(kSlack, j), step.primal * at(field(kSlackChange, j)));
      });
    });
  }

  void add_multipliers(Multipliers& multipliers) const override {
    for (int j = 0; j < count(); ++j) {
      const Eigen::Map<const Vector> shares(&state_[(j * kFields + kShare) * stride_], rows());
      if (pieces_[j].kept != 0) multipliers.kept += pieces_[j].kept * shares;
      if (pieces_[j].share == 0) continue;
      multipliers.flipped += pieces_[j].flipped * shares;
      multipliers.shares += shares;
    }
  }

 private:
  enum Field { kShare, kSlack, kShareChange, kSlackChange, kConductance, kLink };
  static constexpr int kFields = Softened ? 6 : 5;
  template <class Pack>
  using PerPiece = std::array<Pack, Count == 0 ? 2 * kMostPieces : Count>;

  [[nodiscard]] int count() const { return Count == 0 ? static_cast<int>(pieces_.size()) : Count; }
  [[nodiscard]] Index rows() const { return weights_.size(); }
  [[nodiscard]] double cost() const { return 8.0 * count(); }
  [[nodiscard]] double slope(int j) const { return pieces_[j].slope; }
  [[nodiscard]] double barrier_weight(int j) const {
    return pieces_[j].share > 0 ? flip_weight_ : 1;
  }
  double* field(Field which, int j) { return state_.data() + (j * kFields + which) * stride_; }

  template <class Body>
  void each(const Body& body) const {
    if constexpr (Count == 0) {
      for (int j = 0; j < count(); ++j) body(j);
    } else {
      [&]<int... J>(std::integer_sequence<int, J...>) { (body(J), ...); }
      (std::make_integer_sequence<int, Count>{});
    }
  }

  template <class Lanes, class Body>
  [[nodiscard]] auto for_pieces(Lanes /*at*/, const Body& body) const {
    PerPiece<typename Lanes::Pack> result;
    result[0] = typename Lanes::Pack{};
    each([&](int j) { result[j] = body(j); });
    return result;
  }

  template <class Pack>
  [[nodiscard]] Pack along_score(const PerPiece<Pack>& amounts) const {
    Pack sum{};
    each([&](int j) { sum += slope(j) * amounts[j]; });
    return sum;
  }

  template <class Pack>
  [[nodiscard]] Pack along_price(const PerPiece<Pack>& amounts) const {
    Pack sum{};
    each([&](int j) { sum -= pieces_[j].price_cost * amounts[j]; });
    return sum;
  }

  // `origin` is 1 for a point and 0 for a direction.
  template <class Lanes>
  [[nodiscard]] auto affine(int j, Lanes at, const Point& point, double origin) const {
    const AffinePiece& piece = pieces_[j];
    return piece.slope * at(point.scores) +
           (origin * piece.offset - piece.price_cost * point.price());
  }

  template <class Lanes>
  auto goal(int j, Lanes at, Aim aim) {
    return barrier_weight(j) * aim.target -
           aim.correction * at(field(kSlackChange, j)) * at(field(kShareChange, j));
  }

  template <class Lanes>
  auto target_slacks(Lanes at, Aim aim) {
    return for_pieces(at, [&](int j) { return goal(j, at, aim) / at(field(kShare, j)); });
  }

  // Each piece's value plus its target slack. A softened pair is evaluated where its mean slope
  // says that it should be.
  template <class Lanes, class Targets>
  auto potentials(Lanes at, const Point& point, const Targets& targets) {
    return for_pieces(at, [&](int j) {
      const auto value = affine(j, at, point, 1) + targets[j];
      if constexpr (Softened) {
        const auto first = at(field(kShare, j & ~1));
        const auto second = at(field(kShare, j | 1));
        const auto sum = first * slope(j & ~1) + second * slope(j | 1);
        const auto mean = Count == 2 ? sum : sum / (first + second);
        return value + softening_ * mean * (mean / 2 - slope(j));
      } else {
        return value;
      }
    });
  }

  template <class Lanes>
  void set_conductances(Lanes at) {
    if constexpr (Count == 2) {  // two resistors in a row are one
      const auto first = at(field(kShare, 0));
      const auto second = at(field(kShare, 1));
      const double bend = softening_ * (slope(1) - slope(0)) * (slope(1) - slope(0));
      at.set(field(kConductance, 0), first * second /
                                         (at(field(kSlack, 0)) * second +
                                          at(field(kSlack, 1)) * first + bend * first * second));
    } else if constexpr (Softened) {
      each([&](int j) {
        const int other = j ^ 1;
        const auto total = at(field(kShare, j)) + at(field(kShare, other));
        const auto own = at(field(kShare, j)) / total;
        const auto rest = at(field(kShare, other)) / total;
        const auto bend =
            softening_ * (slope(j) - slope(other)) * (slope(j) - slope(other)) / total;
        const auto near = at(field(kSlack, j)) / at(field(kShare, j));
        const auto far = at(field(kSlack, other)) / at(field(kShare, other));
        const auto inverse = 1 / (near * far + bend * (near * own * own + far * rest * rest));
        at.set(field(kConductance, j), (far + bend * own) * inverse);
        at.set(field(kLink, j), 1 / (near + far + bend));
      });
    } else {
      each([&](int j) {
        at.set(field(kConductance, j), at(field(kShare, j)) / at(field(kSlack, j)));
      });
    }
  }

  template <class Lanes, class Pack>
  PerPiece<Pack> currents(Lanes at, const PerPiece<Pack>& potentials) {
    if constexpr (Count == 2) {
      const Pack current = at(field(kConductance, 0)) * (potentials[1] - potentials[0]);
      return {-current, current};
    } else if constexpr (Softened) {  // within each pair, and between the two pairs as wholes
      const auto own = for_pieces(at, [&](int j) { return at(field(kConductance, j)); });
      const auto resistance = for_pieces(at, [&](int j) { return 1 / (own[j & ~1] + own[j | 1]); });
      const auto mean = [&](int j) {
        return (own[j] * potentials[j] + own[j + 1] * potentials[j + 1]) * resistance[j];
      };
      const Pack between = (mean(0) - mean(2)) / (resistance[0] + resistance[2]);
      return for_pieces(at, [&](int j) {
        return own[j] * resistance[j] * (j < 2 ? between : -between) +
               at(field(kLink, j)) * (potentials[j] - potentials[j ^ 1]);
      });
    } else {
      Pack total{};
      each([&](int j) { total += at(field(kConductance, j)); });
      const Pack inverse = 1 / total;
      auto drops = for_pieces(at, [&](int j) { return potentials[j]; });
      // Centred twice: the largest conductance would magnify the first round's error.
      for (int round = 0; round < 2; ++round) {
        Pack sum{};
        each([&](int j) { sum += at(field(kConductance, j)) * drops[j]; });
        each([&](int j) { drops[j] -= sum * inverse; });
      }
      return for_pieces(at, [&](int j) { return at(field(kConductance, j)) * drops[j]; });
    }
  }

  const Vector& weights_;
  std::vector<AffinePiece> pieces_;
  double softening_;
  double flip_weight_;
  bool priced_;
  Index stride_;
  Vector state_;
};

}  // namespace

std::unique_ptr<BarrierTerm> make_largest_piece(const Vector& weights,
                                                std::vector<AffinePiece> pieces, double softening,
                                                double flip_weight, Start start) {
  const std::size_t count = pieces.size();
  const auto make = [&]<int Count, bool Softened>() -> std::unique_ptr<BarrierTerm> {
    return std::make_unique<LargestPiece<Count, Softened>>(weights, std::move(pieces), softening,
                                                           flip_weight, start);
  };
  if (softening > 0) return count == 2 ? make.operator()<2, true>() : make.operator()<4, true>();
  if (count == 2) return make.operator()<2, false>();
  return count == 3 ? make.operator()<3, false>() : make.operator()<0, false>();
}

}  // namespace wasserfit
