// The cones that hold one row's move, each saying gauge(image) <= level. A pack has one row in each
// lane, so a move of few coordinates fills the vectors as well as a long one.
//
// A cone keeps its slacks s, its multipliers z and its aim for them. For a step that stretches the
// slacks by a factor, and changes the level by dT and the image by dp beyond that, it answers with
// the quadratic form
//
//     the sum of stiffness[j] dp[j]^2  +  level (dT - tilt . dp)^2  -  (level - bend) (tilt .
//     dp)^2.
#pragma once

#include <array>
#include <variant>

#include "solvers/interior_point/barrier_term.hpp"

namespace wasserfit::cones {

template <class Pack>
struct Shape {
  Pack level;
  Pack bend;
  /// 1 / (level - bend) less the sum of tilt^2 / stiffness, found without cancellation.
  Pack spare;
};

/// What multipliers push with: on the level, and along the present slacks.
template <class Pack>
struct Push {
  Pack level;
  Pack along;
};

/// `Forecast`, lane by lane. The multipliers belong to the primal problem here.
template <class Pack>
struct Outlook {
  Pack primal_pace{};
  Pack dual_pace{};
  Pack now{};
  Pack by_primal{};
  Pack by_dual{};
  Pack by_both{};

  void add(const Pack& slack, const Pack& multiplier, const Pack& slack_change,
           const Pack& multiplier_change) {
    now += slack * multiplier;
    by_primal += slack * multiplier_change;
    by_dual += slack_change * multiplier;
    by_both += slack_change * multiplier_change;
  }
};

/// `Step`, lane by lane.
template <class Pack>
struct Steps {
  Pack primal;
  Pack dual;
};

/// The arrays of a cone's state, one after the other.
enum Array { kSlacks, kMultipliers, kAimed, kSlackChanges, kMultiplierChanges, kNormal };

/// Linear inequalities.
struct Pairs {
  Index count;
  double weight;  ///< of each in the barrier

  [[nodiscard]] Index storage() const { return 4 * count; }
  [[nodiscard]] double degree() const { return weight * static_cast<double>(count); }

  template <class Pack>
  void begin(Pack* state, Index j, const Pack& slack, double product) const {
    state[j] = slack;
    state[kMultipliers * count + j] = weight * product / slack;
    state[kAimed * count + j] = state[kSlackChanges * count + j] = Pack{};
  }

  template <class Pack>
  void aim(Pack* state, Aim aim) const {
    Pack* const aimed = state + kAimed * count;
    for (Index j = 0; j < count; ++j) {
      if (aim.target == 0) {
        aimed[j] = Pack{};
        continue;
      }
      const Pack inverse = 1 / state[j];
      const Pack growth = state[kSlackChanges * count + j] * inverse;
      const Pack change = aimed[j] - state[kMultipliers * count + j] * (1 + growth);
      aimed[j] = weight * aim.target * inverse - aim.correction * growth * change;
    }
  }

  template <class Pack>
  void follow_pair(Pack* state, Index j, const Pack& slack_change, Outlook<Pack>& outlook) const {
    const Pack slack = state[j];
    const Pack multiplier = state[kMultipliers * count + j];
    const Pack inverse = 1 / (slack * multiplier);
    const Pack growth = slack_change * multiplier * inverse;
    const Pack change = state[kAimed * count + j] - multiplier * (1 + growth);
    state[kSlackChanges * count + j] = slack_change;
    outlook.dual_pace = simd::max(outlook.dual_pace, -growth);
    outlook.primal_pace = simd::max(outlook.primal_pace, -change * slack * inverse);
    outlook.add(slack, multiplier, slack_change, change);
  }

  template <class Pack>
  void advance(Pack* state, const Steps<Pack>& step) const {
    for (Index j = 0; j < count; ++j) {
      const Pack change = state[kSlackChanges * count + j];
      Pack& multiplier = state[kMultipliers * count + j];
      multiplier +=
          step.primal * (state[kAimed * count + j] - multiplier * (1 + change / state[j]));
      state[j] += step.dual * change;
    }
  }
};

/// Each entry, and with two sides also its negative, is at most the level.
template <int Sides>
struct Largest : Pairs {
  static constexpr bool kBends = false;
  static constexpr bool kSags = true;

  Largest(Index entries, double share) : Pairs{Sides * entries, share}, size(entries) {}

  template <class Pack>
  void start(Pack* state, const Pack* image, const Pack& level, double product) const {
    for (Index j = 0; j < count; ++j)
      begin(state, j, j < size ? level - image[j] : level + image[j - size], product);
  }

  template <class Pack>
  Shape<Pack> shape(Pack* state, Pack* stiffness, Pack* tilt) const {
    Pack total{};
    Pack spare{};
    for (Index j = 0; j < size; ++j) {
      const Pack above = state[count + j] / state[j];
      const Pack below = Sides == 2 ? state[count + size + j] / state[size + j] : Pack{};
      total += stiffness[j] = above + below;
      tilt[j] = above - below;
      if constexpr (Sides == 2) spare += 4 * above * below / stiffness[j];
    }
    const Pack inverse = 1 / total;
    for (Index j = 0; j < size; ++j) tilt[j] *= inverse;
    return {total, Pack{}, spare * inverse * inverse};
  }

  template <class Pack>
  Push<Pack> push(const Pack* state, Array which, Pack* on_image) const {
    const Pack* const forces = state + which * count;
    Push<Pack> result{};
    for (Index j = 0; j < size; ++j) {
      const Pack below = Sides == 2 ? forces[size + j] : Pack{};
      on_image[j] = below - forces[j];
      result.level += below + forces[j];
      result.along += forces[j] * state[j];
      if constexpr (Sides == 2) result.along += below * state[size + j];
    }
    return result;
  }

  template <class Pack>
  void follow(Pack* state, const Pack& stretch, const Pack& level, const Pack* image,
              Outlook<Pack>& outlook) const {
    for (Index j = 0; j < size; ++j) {
      follow_pair(state, j, stretch * state[j] + level - image[j], outlook);
      if constexpr (Sides == 2)
        follow_pair(state, size + j, stretch * state[size + j] + level + image[j], outlook);
    }
  }

  Index size;
};

/// Each entry has a bound on its size, and the bounds add up to at most the level. The bounds are
/// eliminated here.
struct OneNorm : Pairs {
  static constexpr bool kBends = true;
  static constexpr bool kSags = false;

  OneNorm(Index entries, double share) : Pairs{2 * entries + 1, share}, size(entries) {}

  [[nodiscard]] Index storage() const { return Pairs::storage() + 2 * size + 1; }

  template <class Pack>
  void start(Pack* state, const Pack* image, const Pack& level, double product) const {
    Pack room = level;
    for (Index j = 0; j < size; ++j) room -= simd::abs(image[j]);
    room /= static_cast<double>(2 * size + 1);
    for (Index j = 0; j < size; ++j) {
      begin(state, j, simd::abs(image[j]) + 2 * room - image[j], product);
      begin(state, size + j, simd::abs(image[j]) + 2 * room + image[j], product);
    }
    begin(state, 2 * size, room, product);
  }

  template <class Pack>
  Shape<Pack> shape(Pack* state, Pack* stiffness, Pack* tilt) const {
    Pack* const kept = state + Pairs::storage();
    Pack total = state[2 * size] / state[count + 2 * size];
    for (Index j = 0; j < size; ++j) {
      const Pack above = state[count + j] * state[size + j];
      const Pack below = state[count + size + j] * state[j];
      const Pack inverse = 1 / (above + below);
      total += kept[j] = state[j] * state[size + j] * inverse;
      tilt[j] = kept[size + j] = (above - below) * inverse;
      stiffness[j] = 4 * state[count + j] * state[count + size + j] * inverse;
    }
    kept[2 * size] = 1 / total;
    return {kept[2 * size], kept[2 * size], Pack{}};
  }

  template <class Pack>
  Push<Pack> push(const Pack* state, Array which, Pack* on_image) const {
    const Pack* const forces = state + which * count;
    const Pack* const tilt = state + Pairs::storage() + size;
    Push<Pack> result{};
    Pack level = state[2 * size];
    on_level(state, forces, result.level);
    for (Index j = 0; j < size; ++j) {
      const Pack both = forces[j] + forces[size + j];
      on_image[j] = forces[size + j] - forces[j] + tilt[j] * (both - result.level);
      result.along += on_image[j] * (state[size + j] - state[j]) / 2;
      level += (state[size + j] + state[j]) / 2;
    }
    result.along += result.level * level;
    return result;
  }

  template <class Pack>
  void follow(Pack* state, const Pack& stretch, const Pack& level, const Pack* image,
              Outlook<Pack>& outlook) const {
    const Pack* const give = state + Pairs::storage();
    const Pack* const tilt = give + size;
    const Pack* const aimed = state + kAimed * count;
    const auto whole = [&](Index j) {
      return stretch * (state[size + j] - state[j]) / 2 + image[j];
    };
    Pack room = level + stretch * state[2 * size];
    for (Index j = 0; j < size; ++j)
      room += stretch * (state[size + j] + state[j]) / 2 - tilt[j] * whole(j);
    Pack total{};
    on_level(state, aimed, total);
    total -= give[2 * size] * room;  // the last multiplier after a full step
    for (Index j = 0; j < size; ++j) {
      const Pack change = whole(j);
      const Pack own = give[j] * (aimed[j] + aimed[size + j] - total);
      follow_pair(state, j, own + (tilt[j] - 1) * change, outlook);
      follow_pair(state, size + j, own + (tilt[j] + 1) * change, outlook);
      room -= own;
    }
    follow_pair(state, 2 * size, room, outlook);
  }

  Index size;

 private:
  template <class Pack>
  void on_level(const Pack* state, const Pack* forces, Pack& result) const {
    const Pack* const give = state + Pairs::storage();
    Pack sum = forces[2 * size] * state[2 * size] / state[count + 2 * size];
    for (Index j = 0; j < size; ++j) sum += give[j] * (forces[j] + forces[size + j]);
    result = give[2 * size] * sum;
  }
};

/// The second-order cone, with the scaling of `SecondOrderPair`. The level is the first slack.
struct TwoNorm {
  static constexpr bool kBends = true;
  static constexpr bool kSags = true;

  TwoNorm(Index entries, double share) : size(entries), count(entries + 1), weight(share) {}

  [[nodiscard]] Index storage() const { return 6 * count + 1; }
  [[nodiscard]] double degree() const { return weight; }

  template <class Pack>
  void start(Pack* state, const Pack* image, const Pack& level, double product) const {
    std::fill_n(state, storage(), Pack{});
    state[0] = level;
    std::copy_n(image, size, state + 1);
    const Pack factor = weight * product / minkowski(state, state);
    for (Index j = 0; j < count; ++j) state[count + j] = (j == 0 ? factor : -factor) * state[j];
  }

  template <class Pack>
  Shape<Pack> shape(Pack* state, Pack* stiffness, Pack* tilt) const {
    const Pack* const multipliers = state + count;
    Pack* const normal = state + kNormal * count;
    const Pack by_slack = 1 / simd::sqrt(minkowski(state, state));
    const Pack by_multiplier = 1 / simd::sqrt(minkowski(multipliers, multipliers));
    const Pack product = state[0] * multipliers[0] + tails(state, multipliers);
    const Pack factor = 1 / simd::sqrt(2 + 2 * product * by_slack * by_multiplier);
    const Pack conductance = state[6 * count] = by_slack / by_multiplier;
    const Pack first = normal[0] = factor * (by_multiplier * multipliers[0] + by_slack * state[0]);
    const Pack corner = 2 * first * first - 1;
    const Pack lean = -2 * first / corner;
    for (Index j = 1; j < count; ++j) {
      normal[j] = factor * (by_multiplier * multipliers[j] - by_slack * state[j]);
      stiffness[j - 1] = conductance;
      tilt[j - 1] = lean * normal[j];
    }
    const Pack bend = 2 * conductance / (lean * lean);
    return {conductance * corner, bend, 1 / bend};
  }

  template <class Pack>
  Push<Pack> push(const Pack* state, Array which, Pack* on_image) const {
    const Pack* const forces = state + which * count;
    for (Index j = 0; j < size; ++j) on_image[j] = forces[j + 1];
    return {forces[0], state[0] * forces[0] + tails(state, forces)};
  }

  // It uses up the last changes.
  template <class Pack>
  void aim(Pack* state, Aim aim) const {
    Pack* const aimed = state + kAimed * count;
    if (aim.target == 0) return static_cast<void>(std::fill_n(aimed, count, Pack{}));
    Pack* const slack = state + kSlackChanges * count;
    Pack* const multiplier = state + kMultiplierChanges * count;
    const Pack* const normal = state + kNormal * count;
    const Pack shrink = simd::sqrt(state[6 * count]);
    const Pack stretch = 1 / shrink;
    rotate(normal, 1, shrink, slack, slack);
    rotate(normal, -1, stretch, multiplier, multiplier);
    aimed[0] = weight * aim.target -
               aim.correction * (slack[0] * multiplier[0] + tails(slack, multiplier));
    for (Index j = 1; j < count; ++j)
      aimed[j] = -aim.correction * (slack[0] * multiplier[j] + multiplier[0] * slack[j]);
    Pack* const scaled = slack;
    rotate(normal, -1, stretch, state + count, scaled);
    aimed[0] = minkowski(scaled, aimed) / minkowski(scaled, scaled);
    const Pack inverse = 1 / scaled[0];
    for (Index j = 1; j < count; ++j) aimed[j] = (aimed[j] - aimed[0] * scaled[j]) * inverse;
    rotate(normal, 1, shrink, aimed, aimed);
  }

  template <class Pack>
  void follow(Pack* state, const Pack& stretch, const Pack& level, const Pack* image,
              Outlook<Pack>& outlook) const {
    const Pack* const normal = state + kNormal * count;
    Pack* const slack = state + kSlackChanges * count;
    Pack* const multiplier = state + kMultiplierChanges * count;
    Pack across = normal[0] * level;
    for (Index j = 0; j < size; ++j) across += normal[j + 1] * image[j];
    for (Index j = 0; j < count; ++j) {
      const Pack own = j == 0 ? level : image[j - 1];
      slack[j] = stretch * state[j] + own;
      multiplier[j] = state[kAimed * count + j] - (1 + stretch) * state[count + j] -
                      state[6 * count] * (2 * across * normal[j] + (j == 0 ? -own : own));
      outlook.add(state[j], state[count + j], slack[j], multiplier[j]);
    }
    raise_pace(state, slack, outlook.dual_pace);
    raise_pace(state + count, multiplier, outlook.primal_pace);
  }

  template <class Pack>
  void advance(Pack* state, const Steps<Pack>& step) const {
    for (Index j = 0; j < count; ++j) {
      state[j] += step.dual * state[kSlackChanges * count + j];
      state[count + j] += step.primal * state[kMultiplierChanges * count + j];
    }
  }

  Index size;
  Index count;
  double weight;

 private:
  template <class Pack>
  [[gnu::always_inline]] Pack tails(const Pack* left, const Pack* right) const {
    Pack sum{};
    for (Index j = 1; j < count; ++j) sum += left[j] * right[j];
    return sum;
  }

  template <class Pack>
  [[gnu::always_inline]] Pack minkowski(const Pack* left, const Pack* right) const {
    return left[0] * right[0] - tails(left, right);
  }

  template <class Pack>
  void rotate(const Pack* axis, double sign, const Pack& factor, const Pack* from, Pack* to) const {
    const Pack along = sign * tails(axis, from);
    const Pack shift = sign * (from[0] + along / (1 + axis[0]));
    to[0] = factor * (axis[0] * from[0] + along);
    for (Index j = 1; j < count; ++j) to[j] = factor * (from[j] + shift * axis[j]);
  }

  template <class Pack>
  void raise_pace(const Pack* point, const Pack* change, Pack& pace) const {
    const Pack own = minkowski(point, point);
    const Pack mixed = minkowski(point, change);
    const Pack square = mixed * mixed - own * minkowski(change, change);
    pace = simd::max(pace, (simd::sqrt(simd::max(square, 0.0)) - mixed) / own);
  }
};

/// - `kBends`: whether it adds more than its stiffness when the level is given.
/// - `kSags`: whether it adds less when the level is free.
using Cone = std::variant<Largest<1>, Largest<2>, OneNorm, TwoNorm>;

}  // namespace wasserfit::cones
