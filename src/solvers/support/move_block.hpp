// One piece of one row has the adversary's variables: a share, and a move times that share. They
// are eliminated here, down to one resistor in the row's star (see largest_piece.cpp).
//
// A step is taken as a stretch of the whole block, plus a change at a fixed share. Along the
// stretch every cone's response is its own multiplier, which spares the cancellation of large
// terms.
#pragma once

#include "problem/confined.hpp"
#include "solvers/support/block_inverse.hpp"
#include "solvers/support/cones.hpp"

namespace wasserfit {

/// Where things are in a block, in packs.
struct BlockLayout {
  /// A cost has a free level, which the price pays for. A limit's level is given, but starts too
  /// high by an excess, so that the start is well inside even a flat set.
  struct Constraint {
    cones::Cone cone;
    const Limit* limit;  ///< null for a cost
    Range coordinates;   ///< of a cost
    Index scalars = 0;
  };

  enum Scalar { kShare, kConductance = 4, kPriceSlope, kCurrent, kConstant, kHead };
  enum Vectors { kMove, kChange, kBase, kResponse, kTilt, kPull, kInverse };
  enum ConeScalar { kExcess, kLevel = 0, kLevelChange, kGive, kPushed, kLift, kCone };

  /// A `careful` one never forms a whole matrix, which loses more to rounding but may be quicker.
  BlockLayout(const Confined& problem, bool careful);

  [[nodiscard]] Index size_of(const RowPiece& piece) const {
    return piece.moves ? size : Index{kHead};
  }
  [[nodiscard]] double degree_of(const RowPiece& piece) const {
    return share.degree() + (piece.moves ? degree : 0);
  }
  [[nodiscard]] Index scratch() const {
    return 3 * longest + 2 * moving + (shape.dense ? moving * moving : 0);
  }

  Index moving;
  cones::Pairs share{1, 3};
  std::vector<Constraint> constraints;  ///< the limits, then the costs
  BlockShape shape;
  Index longest = 0;
  Index size = 0;
  double degree = 0;
};

template <class Pack>
class MoveBlock {  // NOLINT(clang-analyzer-optin.performance.Padding): it lives in registers
 public:
  using L = BlockLayout;

  MoveBlock(const L& layout, const RowPiece& piece, const Pack& sign, Pack* state, Pack* scratch)
      : slope(piece.slope * sign),
        piece(piece),
        sign_(sign),
        layout_(layout),
        size_(piece.moves ? layout.moving : 0),
        state_(state),
        image_(scratch),
        stiffness_(image_ + layout.longest),
        tilt_(stiffness_ + layout.longest),
        first_(tilt_ + layout.longest),
        second_(first_ + layout.moving),
        matrix_(second_ + layout.moving) {}

  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] Pack& operator[](L::Scalar which) const { return state_[which]; }
  [[nodiscard]] Pack* operator[](L::Vectors which) const {
    return state_ + L::kHead + which * size_;
  }
  [[nodiscard]] Pack& share_change() const { return state_[cones::kSlackChanges]; }
  [[nodiscard]] BlockInverse<Pack> inverse() const {
    return {piece.moves ? layout_.shape : BlockShape{}, (*this)[L::kInverse]};
  }

  /// `images(limit, result, level)` gives the rows' images under a limit, and a level well above
  /// them.
  template <class Images>
  void start(double share, double product, double price, const Images& images) const {
    std::fill_n(state_, L::kHead + L::kInverse * size_, Pack{});
    layout_.share.begin(state_, 0, simd::broadcast<Pack>(share), product);
    each([&](const L::Constraint& constraint, const auto& cone, Pack* own) {
      std::fill_n(own, L::kCone, Pack{});
      std::fill_n(image_, cone.size, Pack{});
      Pack level = simd::broadcast<Pack>(cone.degree() * product / price);
      own[L::kLevel] = level;
      if (const Limit* limit = constraint.limit) {
        Pack size{};
        images(*limit, image_, size);
        own[L::kExcess] = share * simd::max(size - limit->bound(), 0.0);
        level = share * limit->bound() + own[L::kExcess];
        for (Index j = 0; j < cone.size; ++j) image_[j] *= share;
      }
      cone.start(own + L::kCone, image_, level, product);
    });
  }

  /// Adds what the block gives at a fixed share to the Newton matrix's diagonal and last column,
  /// times `weight`. The rest of that is in the products of `inverse()`.
  void linearise(const Pack& weight, Pack* diagonal, Pack* with_price, Pack& of_price) const {
    const Pack by_share = 1 / state_[L::kShare];
    Pack resistance = state_[cones::kMultipliers] * by_share;
    state_[L::kPriceSlope] = simd::broadcast<Pack>(piece.flip_cost);
    state_[L::kConstant] = Pack{};
    if (piece.moves) {
      Sums sums{};
      collect(sums);
      const BlockInverse<Pack> matrix = inverse();
      Pack* const response = (*this)[L::kResponse];
      const Pack* const tilt = (*this)[L::kTilt];
      matrix.solve(first_, response);
      resistance +=
          simd::max(sums.stiffness - dot_packs(first_, response, size_), 0.0) * by_share * by_share;
      state_[L::kPriceSlope] += (sums.cost + dot_packs(tilt, response, size_)) * by_share;
      matrix.solve(tilt, second_);
      of_price += weight * (sums.give + dot_packs(tilt, second_, size_));
      for (Index j = 0; j < size_; ++j) {
        diagonal[j] += weight * slope * slope * matrix.diagonal[j];
        with_price[j] -= weight * slope * second_[j];
      }
    }
    state_[L::kConductance] = 1 / resistance;
  }

  /// Sets the aims, and the step's part that needs no change of the coefficients or the price.
  /// A full step is to close that share of the limits' excess. Leaves the piece's potential in
  /// `kCurrent`.
  void aim(Aim aim, double closing, const double* coefficients, double price,
           const Pack& score) const {
    layout_.share.aim(state_, aim);
    Pack extra = closing * state_[L::kConstant];
    for (Index j = 0; j < size_; ++j) first_[j] = closing * (*this)[L::kPull][j];
    const Pack* const tilt = (*this)[L::kTilt];
    each([&](const L::Constraint& constraint, const auto& cone, Pack* own) {
      cone.aim(own + L::kCone, aim);
      if (constraint.limit == nullptr) own[L::kLift] = -price * own[L::kGive];
      if (aim.target == 0) return;
      const auto [level, along] = cone.push(own + L::kCone, cones::kAimed, image_);
      if (constraint.limit != nullptr) {
        extra += along - own[L::kExcess] * level;
        return pull_back(*constraint.limit, simd::broadcast<Pack>(1), image_, first_);
      }
      const Index begin = constraint.coordinates.begin;
      for (Index j = 0; j < cone.size; ++j)
        first_[begin + j] += image_[j] + tilt[begin + j] * level;
      extra += along - own[L::kPushed] * level * own[L::kGive];
      own[L::kLift] += level * own[L::kGive];
    });
    const Pack* const response = (*this)[L::kResponse];
    const Pack* const move = (*this)[L::kMove];
    for (Index j = 0; j < size_; ++j) {
      const Pack gain = slope * coefficients[j];
      extra += response[j] * first_[j] + (move[j] + response[j]) * gain;
      first_[j] += gain - price * tilt[j];
    }
    inverse().solve(first_, (*this)[L::kBase]);
    state_[L::kCurrent] = slope * score + piece.offset - state_[L::kPriceSlope] * price +
                          state_[cones::kAimed] + extra / state_[L::kShare];
  }

  /// Adds the slope by the moving coefficients and the price that it would have after that part.
  void add_slope(const Pack& weight, Pack* slopes, Pack& by_price) const {
    const Pack stretch = state_[L::kCurrent] / state_[L::kShare];
    const Pack* const move = (*this)[L::kMove];
    const Pack* const base = (*this)[L::kBase];
    const Pack* const response = (*this)[L::kResponse];
    for (Index j = 0; j < size_; ++j)
      slopes[j] += weight * slope * (move[j] + base[j] + stretch * (move[j] + response[j]));
    Pack spent = piece.flip_cost * state_[L::kShare] +
                 state_[L::kCurrent] * state_[L::kPriceSlope] +
                 dot_packs((*this)[L::kTilt], base, size_);
    each([&](const L::Constraint& constraint, const auto& /*cone*/, Pack* own) {
      if (constraint.limit == nullptr) spent += own[L::kLevel] + own[L::kLift];
    });
    by_price -= weight * spent;
  }

  /// The same after a step of that length in the last direction.
  void add_slope_ahead(double length, const Pack& weight, Pack* slopes, Pack& by_price) const {
    for (Index j = 0; j < size_; ++j)
      slopes[j] += weight * slope * ((*this)[L::kMove][j] + length * (*this)[L::kChange][j]);
    by_price -= weight * piece.flip_cost * (state_[L::kShare] + length * share_change());
    each([&](const L::Constraint& constraint, const auto& /*cone*/, Pack* own) {
      if (constraint.limit == nullptr)
        by_price -= weight * (own[L::kLevel] + length * own[L::kLevelChange]);
    });
  }

  /// What a direction adds to the potential.
  void set_potential(const double* direction, double price, const Pack& score) const {
    const Pack* const move = (*this)[L::kMove];
    const Pack* const response = (*this)[L::kResponse];
    Pack gain{};
    for (Index j = 0; j < size_; ++j) gain += direction[j] * (move[j] + response[j]);
    share_change() = slope * (score + gain / state_[L::kShare]) - state_[L::kPriceSlope] * price;
  }

  /// Once `share_change()` is known.
  void follow(const double* direction, double price, double closing,
              cones::Outlook<Pack>& outlook) const {
    const Pack stretch = share_change() / state_[L::kShare];
    layout_.share.follow_pair(state_, 0, share_change(), outlook);
    const Pack* const tilt = (*this)[L::kTilt];
    for (Index j = 0; j < size_; ++j) first_[j] = slope * direction[j] - price * tilt[j];
    inverse().solve(first_, second_);
    for (Index j = 0; j < size_; ++j) {
      second_[j] += (*this)[L::kBase][j] + stretch * (*this)[L::kResponse][j];
      (*this)[L::kChange][j] = stretch * (*this)[L::kMove][j] + second_[j];
    }
    each([&](const L::Constraint& constraint, const auto& cone, Pack* own) {
      const Index begin = constraint.coordinates.begin;
      Pack level = -(closing + stretch) * own[L::kExcess];
      own[L::kLevelChange] = -closing * own[L::kExcess];
      if (const Limit* limit = constraint.limit) {
        apply(limit->map, second_, size_, image_);
        for (Index j = 0; j < cone.size && limit->is_signed; ++j) image_[j] *= sign_;
      } else {
        level = dot_packs(tilt + begin, second_ + begin, cone.size) + own[L::kLift] -
                (price + stretch * own[L::kPushed]) * own[L::kGive];
        own[L::kLevelChange] = stretch * own[L::kLevel] + level;
      }
      cone.follow(own + L::kCone, stretch, level,
                  constraint.limit != nullptr ? image_ : second_ + begin, outlook);
    });
  }

  void advance(const cones::Steps<Pack>& step) const {
    layout_.share.advance(state_, step);
    for (Index j = 0; j < size_; ++j) (*this)[L::kMove][j] += step.dual * (*this)[L::kChange][j];
    each([&](const L::Constraint& /*constraint*/, const auto& cone, Pack* own) {
      own[L::kLevel] += step.dual * own[L::kLevelChange];
      cone.advance(own + L::kCone, step);
    });
  }

  /// Calls `use(limit's number, its push on the image)` for each limit.
  template <class Use>
  void read_tolls(const Use& use) const {
    Index number = 0;
    each([&](const L::Constraint& constraint, const auto& cone, Pack* own) {
      if (constraint.limit == nullptr) return;
      if constexpr (std::is_same_v<decltype(cone), const cones::OneNorm&>)
        cone.shape(own + L::kCone, stiffness_, tilt_);
      cone.push(own + L::kCone, cones::kMultipliers, image_);
      use(number++, image_);
    });
  }

  const Pack slope;  ///< the piece's, times the row's sign
  const RowPiece& piece;

 private:
  struct Sums {
    Pack stiffness;  // along the stretch
    Pack cost;
    Pack give;
    Index products;
  };

  template <class Body>
  void each(const Body& body) const {
    if (!piece.moves) return;
    for (const L::Constraint& constraint : layout_.constraints) {
      std::visit([&](const auto& cone) { body(constraint, cone, state_ + constraint.scalars); },
                 constraint.cone);
    }
  }

  void pull_back(const Limit& limit, const Pack& factor, const Pack* image, Pack* vector) const {
    add_transposed(limit.map, limit.is_signed ? factor * sign_ : factor, image, size_, vector);
  }

  // Inverts the matrix, and leaves the stretch's force on the move in `first_`.
  void collect(Sums& sums) const {
    const BlockInverse<Pack> matrix = inverse();
    for (Pack* vector : {first_, (*this)[L::kTilt], (*this)[L::kPull], matrix.diagonal})
      std::fill_n(vector, size_, Pack{});
    if (layout_.shape.dense) std::fill_n(matrix_, size_ * size_, Pack{});
    each([&](const L::Constraint& constraint, const auto& cone, Pack* own) {
      const auto shape = cone.shape(own + L::kCone, stiffness_, tilt_);
      const auto push = cone.push(own + L::kCone, cones::kMultipliers, image_);
      if (constraint.limit != nullptr) {
        collect_limit(*constraint.limit, cone.kBends, shape, push, own[L::kExcess], sums);
      } else {
        collect_cost(constraint.coordinates, cone.kSags, shape, push, own, sums);
      }
    });
    for (Index j = 0; j < size_; ++j) first_[j] += (*this)[L::kPull][j];
    if (!layout_.shape.dense) return matrix.invert();
    for (Index j = 0; j < size_; ++j) matrix_[j * size_ + j] += matrix.diagonal[j];
    matrix.invert_dense(matrix_);
  }

  void collect_limit(const Limit& limit, bool bends, const cones::Shape<Pack>& shape,
                     const cones::Push<Pack>& push, const Pack& excess, Sums& sums) const {
    const LinearMap& map = limit.map;
    const Pack one = simd::broadcast<Pack>(1);
    pull_back(limit, -one, image_, first_);
    pull_back(limit, -excess * shape.level, tilt_, (*this)[L::kPull]);
    sums.stiffness += push.along - excess * (2 * push.level - excess * shape.level);
    state_[L::kConstant] += excess * (push.level - excess * shape.level);
    for (Index k = 0; k < map.scales.size(); ++k) {
      if (map.columns[k] < size_)
        inverse().diagonal[map.columns[k]] += map.scales[k] * map.scales[k] * stiffness_[k];
    }
    for (Index k = 0; k < map.dense.rows(); ++k) {
      for (Index j = 0; j < size_; ++j) second_[j] = map.dense(k, j) * one;
      add_product(stiffness_[k], sums.products++);
    }
    if (!bends) return;
    std::fill_n(second_, size_, Pack{});
    pull_back(limit, one, tilt_, second_);
    add_product(shape.bend, sums.products++);
  }

  void collect_cost(Range range, bool sags, const cones::Shape<Pack>& shape,
                    const cones::Push<Pack>& push, Pack* own, Sums& sums) const {
    Pack* const diagonal = inverse().diagonal + range.begin;
    Pack pivot = shape.spare;
    for (Index j = 0; j < range.size(); ++j) {
      (*this)[L::kTilt][range.begin + j] = tilt_[j];
      first_[range.begin + j] -= image_[j] + tilt_[j] * push.level;
      const Pack both = stiffness_[j] + diagonal[j];
      if (sags) {
        const Pack square = tilt_[j] * tilt_[j];
        pivot += layout_.shape.dense ? square / stiffness_[j]
                                     : square * diagonal[j] / (stiffness_[j] * both);
      }
      diagonal[j] = both;
    }
    const Pack give = own[L::kGive] = 1 / shape.level;
    own[L::kPushed] = push.level;
    sums.stiffness += push.along - push.level * push.level * give;
    sums.cost += own[L::kLevel] - push.level * give;
    sums.give += give;
    if (!sags) return;
    std::fill_n(second_, size_, Pack{});
    std::copy_n(tilt_, range.size(), second_ + range.begin);
    add_product((layout_.shape.dense ? -1 : 1) / pivot, layout_.shape.raising);
  }

  // Of `second_` with itself.
  void add_product(const Pack& weight, Index place) const {
    if (!layout_.shape.dense) {
      std::copy_n(second_, size_, inverse().vector(place));
      inverse().weight(place) = 1 / weight;
      return;
    }
    for (Index i = 0; i < size_; ++i) {
      const Pack factor = weight * second_[i];
      for (Index j = 0; j <= i; ++j) matrix_[i * size_ + j] += factor * second_[j];
    }
  }

  const Pack sign_;
  const L& layout_;
  Index size_;
  Pack* state_;
  Pack* image_;
  Pack* stiffness_;
  Pack* tilt_;
  Pack* first_;
  Pack* second_;
  Pack* matrix_;
};

}  // namespace wasserfit
