// With v = A' (weights slopes), the optimum has the coefficients -reach v for some reach > 0. For a
// fixed reach that is the dual of a ridge-penalised model, which is raised one slope at a time.
// Between sweeps the reach moves toward the value at which v uses up the budget. The intercept is
// the multiplier of the dual's one equation, and follows the method of multipliers. So does the
// price where labels can flip, and the reach then moves toward the value at which the coefficients'
// norm is the price. A root mean square is solved as the squared loss, whose slopes and budget are
// its own times their root mean square.
#include "solvers/coordinate/dual_ascent.hpp"

#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "linalg/shuffle.hpp"
#include "linalg/vectors.hpp"
#include "solvers/certificate/spend_budget.hpp"
#include "solvers/coordinate/flip_step.hpp"
#include "solvers/coordinate/momentum.hpp"
#include "solvers/coordinate/reach_control.hpp"

namespace wasserfit {
namespace {

constexpr double kPatience = 40;  // steps in which the estimate must halve
constexpr Index kLookAhead = 4;

const LossFunction& loss_for_sweeps(const Risk& risk) {
  static const LossPtr kHalfSquare = make_piecewise_loss({{-1e150, 1e150}, {0, 0}, 1});
  return loss_of(risk) != nullptr ? *loss_of(risk) : *kHalfSquare;
}

class DualAscent {
 public:
  DualAscent(const Problem& problem, const Judge& judge)
      : problem_(problem),
        loss_(loss_for_sweeps(problem.risk)),
        is_root_(loss_of(problem.risk) == nullptr),
        budget_(problem.penalty.budget),
        lines_(problem.design.matrix().lines()),
        squared_scales_(problem.design.scales().cwiseAbs2()),
        inverse_scales_(
            (squared_scales_.array() > 0).select(problem.design.scales().cwiseInverse(), 0)),
        unscaled_((squared_scales_.array() == 1).all()),
        sums_(Vector::Zero(squared_scales_.size())),
        rows_(problem.rows()),
        all_(problem.rows()),
        flip_cost_(flip_cost(problem.risk)),
        // Without a floor under the norm, an error of the reach costs only its square.
        control_(has_kinks(problem.risk) ? 0.5 : 1.2,
                 0.2 * (problem.penalty.target_size > 0 || flip_cost_ > 0 || is_root_
                            ? judge.tolerance()
                            : std::sqrt(judge.tolerance()))) {
    std::iota(all_.begin(), all_.end(), 0);
    const double mean_square = describe_rows();
    if (problem.design.has_intercept()) {
      intercept_square_ = mean_square / 10;
      intercept_ = judge.coefficients().tail(1)[0];
    }
    // At first a row of average weight can move its own score by about the scores' spread.
    reach_ = 2 * static_cast<double>(problem.rows()) / mean_square *
             (is_root_ ? 1 : judge.scale() / std::pow(loss_.lipschitz(), 2));
    if (judge.has_start() && !is_root_) {
      reach_ = std::max(reach_ / 100,
                        problem.penalty.size(judge.coefficients()) / problem.penalty.budget);
    }
    if (problem.penalty.squared) reach_ = 1 / (2 * problem.penalty.budget);
    least_reach_ = 1e-6 * reach_;
    price_ = judge.has_start() ? problem.best_price(judge.coefficients(), judge.scores())
                               : reach_ * problem.penalty.budget;
    transport_ = problem.penalty.budget;
  }

  /// Returns a number that is roughly in proportion to the gap that it leaves.
  double step() {
    scores_.resize(0);
    if (is_smooth()) return sweep_and_steer(all_) + reach_error();
    if (moving_.empty() || 2 * moving_.size() > all_.size()) {
      sweep_and_steer(all_);
    } else {
      settle_moving_rows();
    }
    const double unrest = find_moving_rows();
    if (!is_root_) return unrest + reach_error();
    // If the rows can be fitted exactly, the reach grows for ever and the residuals vanish.
    return unrest / (slope_size() + std::sqrt(unrest)) +
           slope_size() * std::min(1.0, std::abs(control_.error()));
  }

  /// The reach tends to 0 where the constant model is the best.
  [[nodiscard]] bool has_collapsed() const {
    return !(reach_ > least_reach_ && std::isfinite(reach_));
  }

  [[nodiscard]] Vector coefficients() const {
    Vector result(problem_.columns());
    result.head(sums_.size()) = -reach_ * sums_.cwiseProduct(inverse_scales_);
    if (problem_.design.has_intercept()) result.tail(1)[0] = intercept_;
    return result;
  }

  [[nodiscard]] const Vector& scores() {
    if (scores_.size() == 0) scores_ = problem_.scores(coefficients());
    return scores_;
  }

  [[nodiscard]] Multipliers multipliers() {
    if (flip_cost_ > 0) return split_by_branch(slopes());
    if (is_root_) return {slopes() / slope_size()};
    return spend_budget(problem_, {slopes(), scores(), intercept_, reach_, transport_, imbalance_});
  }

 private:
  struct Row {
    RowDual dual;
    double signed_weight;
    double square;
    double target;

    [[nodiscard]] double sign() const { return std::copysign(1, signed_weight); }
    [[nodiscard]] double weight() const { return std::abs(signed_weight); }
  };

  [[nodiscard]] Vector slopes() const {
    return Vector::NullaryExpr(problem_.rows(), [&](Index i) { return rows_[i].dual.slope; });
  }

  [[nodiscard]] double slope_size() const { return budget_ / problem_.penalty.budget; }

  [[nodiscard]] bool is_smooth() const { return loss_.pieces() == nullptr && flip_cost_ == 0; }

  // Of the reach, were v to stay as it is.
  [[nodiscard]] double wanted_growth() const {
    if (flip_cost_ > 0) return price_ / (reach_ * transport_);
    return problem_.penalty.reach_shortfall(reach_, transport_, slope_size());
  }

  // Returns their mean square.
  double describe_rows() {
    const Vector& signs = problem_.design.signs();
    const double cost = problem_.design.matrix().pass_cost() / static_cast<double>(problem_.rows());
    return reduce_blocks(problem_.rows(), cost, [&](Range block) {
      double sum = 0;
      for (Index i = block.begin; i < block.end; ++i) {
        rows_[i] = {{},
                    problem_.weights[i] * (signs.size() > 0 ? signs[i] : 1),
                    lines_->square(i, squared_scales_.data()),
                    signs.size() > 0 ? 0 : problem_.targets[i]};
        sum += problem_.weights[i] * rows_[i].square;
      }
      return std::array{sum};
    })[0];
  }

  // How far a unit of its own slope moves a row's score.
  [[nodiscard]] double width_of(const Row& row) const {
    return std::max(reach_ * row.weight() * (row.square + intercept_square_), 1e-100);
  }

  [[nodiscard]] double reach_error() const {
    const double budget = problem_.penalty.budget;
    if (flip_cost_ > 0)
      return price_ * (std::abs(overspent()) + transport_ * std::abs(control_.error()));
    return budget * reach_ * transport_ * std::pow(control_.error(), 2);
  }

  [[nodiscard]] double overspent() const {
    return flip_cost_ * flipped_ + transport_ - problem_.penalty.budget;
  }

  [[nodiscard]] double price_step() const { return price_ / (2 * problem_.penalty.budget); }

  [[nodiscard]] RowDual best_dual(const Row& row, double score, double price) const {
    if (flip_cost_ == 0) return {loss_.proximal_slope(score, row.dual.slope, width_of(row))};
    return flip_step(loss_, row.dual,
                     {score, width_of(row), flip_cost_ * price,
                      price_step() * flip_cost_ * flip_cost_ * row.weight()});
  }

  [[nodiscard]] Multipliers split_by_branch(const Vector& slopes) {
    Multipliers result = zero_multipliers(problem_.risk, problem_.rows());
    for (Index i = 0; i < problem_.rows(); ++i) {
      result.shares[i] = rows_[i].dual.share;
      if (result.shares[i] > 0)
        result.flipped[i] = result.shares[i] * loss_.proximal_slope(-scores()[i], 0, 1e-100);
    }
    result.kept = slopes + result.flipped;
    return result;
  }

  // One pass on all threads finds the rows that a sweep would move, and sums their violations.
  double find_moving_rows() {
    const Vector& current = scores();
    const bool kinked = has_kinks(problem_.risk);
    moving_.clear();
    double unrest = 0;
    for (Index i = 0; i < problem_.rows(); ++i) {
      const Row& row = rows_[i];
      const double width = width_of(row);
      const RowDual best = best_dual(row, current[i], price_);
      const double change = std::abs(best.slope - row.dual.slope);
      const bool coasts = earlier_slopes_.size() > 0 && earlier_slopes_[i] != row.dual.slope;
      if (change == 0 && best.share == row.dual.share && !coasts) continue;
      moving_.push_back(i);
      const double lever = kinked     ? loss_.lipschitz() / 2
                           : is_root_ ? (2 + width) * change
                                      : change;
      unrest += row.weight() * width * change * lever;
    }
    return unrest;
  }

  // Nearly equal rows hand slope to each other for hundreds of sweeps, so the few that move most
  // get sweeps of their own.
  void settle_moving_rows() {
    const double first_reach = reach_;
    const double first = sweep_and_steer(moving_);
    double last = first;
    const auto rounds = std::min<std::size_t>(30, 3 * all_.size() / (2 * moving_.size()));
    for (std::size_t round = 0; round < rounds && last > 0.03 * first; ++round) {
      // These rows alone cannot answer a large change of the reach.
      if (std::abs(std::log(reach_ / first_reach)) > 0.3) break;
      restless_.clear();
      last = sweep_and_steer(moving_, 4 * last / static_cast<double>(moving_.size()));
      const std::size_t repeats =
          std::min<std::size_t>(100, moving_.size() / (2 * restless_.size() + 1));
      for (std::size_t k = 0; k < repeats; ++k)
        sweep(restless_, std::numeric_limits<double>::infinity());
    }
    sweep_and_steer(moving_);
  }

  // Returns the sum of the rows' gains, and notes those that gain more than `restless`.
  double sweep(Indices& order, double restless) {
    checkpoint();
    shuffle_(order);
    double gains = 0;
    for (Index k = 0; k < std::ssize(order); ++k) {
      if (k + 2 * kLookAhead < std::ssize(order)) {
        __builtin_prefetch(&rows_[order[k + 2 * kLookAhead]]);
        lines_->prefetch(order[k + kLookAhead]);
      }
      const Index i = order[k];
      Row& row = rows_[i];
      const double prediction =
          intercept_ - reach_ * (lines_->dot(i, sums_.data()) + intercept_square_ * imbalance_);
      const double width = width_of(row);
      const RowDual best =
          best_dual(row, row.sign() * prediction - row.target, price_ + price_step() * overspent());
      const RowDual old = std::exchange(row.dual, best);
      const double change = best.slope - old.slope;
      flipped_ += row.weight() * (best.share - old.share);
      if (change == 0) continue;
      add_to_sums(i, change);
      imbalance_ += row.signed_weight * change;
      const double gain = row.weight() * width * change * change;
      gains += gain;
      if (gain > restless) restless_.push_back(i);
    }
    return gains;
  }

  // Repeats a share of the changes since the last call, which `order` must cover. The sums follow
  // without a pass, except for the rows that would leave the slopes' range.
  void coast(const Indices& order, double share) {
    if (earlier_slopes_.size() == 0) {
      if (share == 0) return;
      earlier_slopes_ = slopes();
      earlier_sums_ = sums_;
    }
    for_rows(Range{0, sums_.size()}, [&](auto at) {
      const auto sum = at(sums_);
      at.add(sums_, share * (sum - at(earlier_sums_)));
      at.set(earlier_sums_, sum);
    });
    const double least = loss_.least_slope();
    const double greatest = loss_.greatest_slope();
    for (const Index i : order) {
      Row& row = rows_[i];
      const double slope = row.dual.slope;
      const double wanted = slope + share * (slope - std::exchange(earlier_slopes_[i], slope));
      row.dual.slope = std::clamp(wanted, least, greatest);
      imbalance_ += row.signed_weight * (row.dual.slope - slope);
      if (row.dual.slope != wanted) add_to_sums(i, row.dual.slope - wanted);
    }
  }

  void add_to_sums(Index row, double slope) {
    lines_->add(row, rows_[row].signed_weight * slope, unscaled_ ? nullptr : squared_scales_.data(),
                sums_.data());
  }

  // Scales the slopes as they will answer the coming change of the reach. For the squared loss that
  // is a line search.
  void foresee_slopes() {
    const double rows = std::pow(slope_size(), 2);
    const double norm = reach_ * transport_ * transport_;
    const double answer = is_root_ ? (rows + norm) / (rows + reach_factor_ * norm)
                                   : std::pow(reach_factor_, -0.9 / control_.gain());
    for (Vector* part : {&sums_, &earlier_sums_, &earlier_slopes_}) *part *= answer;
    imbalance_ *= answer;
    for (Row& row : rows_) row.dual.slope *= answer;
  }

  double sweep_and_steer(Indices& order,
                         double restless = std::numeric_limits<double>::infinity()) {
    if (reach_ > 1e20 * least_reach_) reach_factor_ = std::min(1.0, reach_factor_);
    if (reach_factor_ != 1 && (is_smooth() || is_root_)) foresee_slopes();
    reach_ *= reach_factor_;
    const double coasting = momentum_.share();
    coast(order, coasting);
    const double gains = sweep(order, restless);
    if (!is_smooth() && flip_cost_ == 0) momentum_.record(gains);
    // Momentum multiplies the slopes' answer to any steering, so the steering is gentler.
    intercept_ -= (1 - coasting) * reach_ * intercept_square_ * imbalance_;

    transport_ = std::sqrt(sum_rows(sums_.size(), 3, [&](auto at) {
      const auto entry = at(sums_) * at(inverse_scales_);
      return entry * entry;
    }));
    if (is_root_)
      budget_ = problem_.penalty.budget * std::sqrt(problem_.weights.dot(slopes().cwiseAbs2()));
    if (flip_cost_ > 0)
      price_ = std::clamp(price_ + price_step() * overspent(), price_ / 2, 2 * price_);
    reach_factor_ =
        std::pow(control_.factor(std::log(std::clamp(wanted_growth(), 0.1, 10.0))), 1 - coasting);
    return gains;
  }

  const Problem& problem_;
  const LossFunction& loss_;
  bool is_root_;
  double budget_;
  std::shared_ptr<const Lines> lines_;
  Vector squared_scales_;
  Vector inverse_scales_;
  bool unscaled_;
  Vector sums_;  // v times the scales, so that a score is one product with a row of X
  std::vector<Row> rows_;
  Indices all_;
  double flip_cost_;
  Indices moving_;
  Indices restless_;
  Vector scores_;  // empty unless they are up to date
  Shuffler shuffle_;
  Momentum momentum_;
  Vector earlier_slopes_;  // before the last sweep; empty until there is momentum
  Vector earlier_sums_;
  ReachControl control_;
  double reach_ = 0;
  double reach_factor_ = 1;  // for the next sweep
  double least_reach_ = 0;
  double transport_ = 0;
  double price_ = 0;    // only with flips
  double flipped_ = 0;  // the mass
  double intercept_ = 0;
  double intercept_square_ = 0;  // as if each row had an entry of this square
  double imbalance_ = 0;         // the intercept's entry of v
};

}  // namespace

bool allows_dual_ascent(const Problem& problem) {
  const Penalty& penalty = problem.penalty;
  return penalty.norm == Norm::two && !penalty.penalised.empty() && !problem.has_free_features();
}

void dual_ascent(const Problem& problem, Judge& judge, AscentLimits limits) {
  const double enough = std::max(limits.enough, judge.tolerance());
  DualAscent method(problem, judge);
  double estimate = 1;
  double calibration = 1;
  double best = std::numeric_limits<double>::infinity();
  int halved_at = 0;
  int counted_to = 0;
  for (int step = 0; step < limits.most_steps; ++step) {
    // A sublinear method needs longer and longer to halve its error.
    const double patience = std::max(kPatience, step / 2.0);
    if (step - halved_at > std::min(patience, 4 + limits.most_steps / 10)) break;
    // Later steps are counted in ever larger batches, which leaves some for the sure method.
    if (step == counted_to) {
      if (!judge.has_steps_to_spare() || !judge.allows_step(estimate)) break;
      counted_to += 1 + step / 50;
    }
    const double unrest = method.step();
    estimate = calibration * judge.relative(unrest);
    if (method.has_collapsed()) break;
    if (unrest < best / 2) {
      best = unrest;
      halved_at = step;
    }
    if (estimate > enough) continue;
    judge.offer(method.coefficients(), method.multipliers(), &method.scores());
    if (judge.gap() <= enough) return;
    calibration = std::min(judge.gap() / judge.relative(unrest), 3 * calibration);
  }
  judge.offer(method.coefficients(), method.multipliers(), &method.scores());
}

}  // namespace wasserfit
