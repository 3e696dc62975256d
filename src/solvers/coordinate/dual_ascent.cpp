// With v = A' (weights slopes), the optimum has the coefficients -reach v for some reach > 0. For a
// fixed reach that is the dual of a ridge-penalised model, which is raised one slope at a time.
// Between sweeps the reach moves toward the value at which v uses up the budget. The intercept is
// the multiplier of the dual's one equation, and follows the method of multipliers.
#include "solvers/coordinate/dual_ascent.hpp"

#include <Eigen/LU>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "linalg/vectors.hpp"
#include "solvers/coordinate/shuffle.hpp"

namespace wasserfit {
namespace {

constexpr int kPatience = 40;  // steps in which the estimate must halve
constexpr Index kLookAhead = 4;

// Steers the reach by the logarithm of the factor by which it seems too small.
class ReachControl {
 public:
  ReachControl(double least_gain, double negligible)
      : least_gain_(least_gain), negligible_(negligible), gain_(least_gain) {}

  // The slopes answer a change only in part. While the error keeps its sign and falls slowly,
  // overshoot more and more. But each change disturbs every score, so leave a small error alone.
  double factor(double error) {
    const bool same_sign = error * error_ > 0;
    creeping_ = same_sign && std::abs(error) > std::max(negligible_, std::abs(error_) / 2)
                    ? creeping_ + 1
                    : 0;
    gain_ = std::clamp(gain_ * (creeping_ > 2 ? 1.4 : same_sign ? 1 : 0.5), least_gain_, 30.0);
    error_ = error;
    return std::abs(error) > negligible_ ? std::exp(std::clamp(gain_ * error, -1.0, 1.0)) : 1;
  }

  [[nodiscard]] double error() const { return error_; }
  [[nodiscard]] double gain() const { return gain_; }

 private:
  double least_gain_;
  double negligible_;
  double gain_;
  double error_ = 0;
  int creeping_ = 0;
};

class DualAscent {
 public:
  DualAscent(const Problem& problem, const Judge& judge)
      : problem_(problem),
        loss_(*loss_of(problem.risk)),
        lines_(*problem.design.matrix().sparse_rows()),
        squared_scales_(problem.design.scales().cwiseAbs2()),
        inverse_scales_(
            (squared_scales_.array() > 0).select(problem.design.scales().cwiseInverse(), 0)),
        unscaled_((squared_scales_.array() == 1).all()),
        sums_(Vector::Zero(squared_scales_.size())),
        rows_(problem.rows()),
        all_(problem.rows()),
        // Without a floor under the norm, an error of the reach costs only its square.
        control_(loss_.is_kinked() ? 0.5 : 1.2,
                 0.2 * (problem.penalty.target_size > 0 ? judge.tolerance()
                                                        : std::sqrt(judge.tolerance()))) {
    std::iota(all_.begin(), all_.end(), 0);
    const double mean_square = describe_rows();
    if (problem.design.has_intercept()) {
      intercept_square_ = mean_square / 10;
      intercept_ = judge.coefficients().tail(1)[0];
    }
    // At first a row of average weight can move its own score by about the scores' spread.
    reach_ = 2 * static_cast<double>(problem.rows()) * judge.scale() /
             (mean_square * std::pow(loss_.lipschitz(), 2));
    if (judge.has_start()) {
      reach_ = std::max(reach_ / 100,
                        problem.penalty.size(judge.coefficients()) / problem.penalty.budget);
    }
    least_reach_ = 1e-6 * reach_;
  }

  /// Returns a number that is roughly in proportion to the gap that it leaves.
  double step() {
    scores_.resize(0);
    if (loss_.pieces() == nullptr) return sweep_and_steer(all_) + reach_error();
    if (moving_.empty() || 2 * moving_.size() > all_.size()) {
      sweep_and_steer(all_);
    } else {
      settle_moving_rows();
    }
    return find_moving_rows() + reach_error();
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

  // Moves the slopes that have room so that v balances and uses up the budget, to first order.
  // That costs the dual only the square of the errors, where rescaling would cost them in full.
  [[nodiscard]] Multipliers multipliers() {
    const Index rows = problem_.rows();
    Multipliers result{Vector::NullaryExpr(rows, [&](Index i) { return rows_[i].slope; })};
    Eigen::MatrixX2d effects(rows, 2);  // of a slope on the transport and on the imbalance
    effects.col(1) = Vector::NullaryExpr(rows, [&](Index i) { return rows_[i].sign(); });
    effects.col(0) = intercept_ * effects.col(1) - scores();
    if (problem_.targets.size() > 0) effects.col(0) -= problem_.targets;
    effects.col(0) /= reach_ * transport_;
    const Eigen::Vector2d used(problem_.penalty.target_size == 0 ? 1 : 0,
                               problem_.design.has_intercept() ? 1 : 0);
    effects *= used.asDiagonal();
    const Eigen::MatrixX2d moves =
        std::get<MeanLoss>(problem_.risk).room(result).kept.asDiagonal() * effects;
    Eigen::Matrix2d response =
        effects.transpose().lazyProduct(problem_.weights.asDiagonal() * moves);
    response.diagonal().array() += 1 - used.array();
    const Eigen::Vector2d amounts =
        response.inverse() * Eigen::Vector2d(problem_.penalty.budget - transport_, -imbalance_);
    if (amounts.allFinite()) result.kept += moves * amounts;
    return result;
  }

 private:
  struct Row {
    double slope;
    double signed_weight;
    double square;
    double target;

    [[nodiscard]] double sign() const { return std::copysign(1, signed_weight); }
    [[nodiscard]] double weight() const { return std::abs(signed_weight); }
  };

  // Returns their mean square.
  double describe_rows() {
    const Vector& signs = problem_.design.signs();
    const double cost = problem_.design.matrix().pass_cost() / static_cast<double>(problem_.rows());
    return reduce_blocks(problem_.rows(), cost, [&](Range block) {
      double sum = 0;
      for (Index i = block.begin; i < block.end; ++i) {
        rows_[i] = {0, problem_.weights[i] * (signs.size() > 0 ? signs[i] : 1),
                    lines_.square(i, squared_scales_.data()),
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
    return problem_.penalty.budget * reach_ * transport_ * std::pow(control_.error(), 2);
  }

  // One pass on all threads finds the rows that a sweep would move, and sums their violations.
  double find_moving_rows() {
    const Vector& current = scores();
    const bool kinked = loss_.is_kinked();
    moving_.clear();
    double unrest = 0;
    for (Index i = 0; i < problem_.rows(); ++i) {
      const Row& row = rows_[i];
      const double width = width_of(row);
      const double change =
          std::abs(loss_.proximal_slope(current[i], row.slope, width) - row.slope);
      if (change == 0) continue;
      moving_.push_back(i);
      unrest += row.weight() * width * change * (kinked ? loss_.lipschitz() / 2 : change);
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
    const double* scales = unscaled_ ? nullptr : squared_scales_.data();
    double gains = 0;
    for (Index k = 0; k < std::ssize(order); ++k) {
      if (k + 2 * kLookAhead < std::ssize(order)) {
        __builtin_prefetch(&rows_[order[k + 2 * kLookAhead]]);
        lines_.prefetch(order[k + kLookAhead]);
      }
      const Index i = order[k];
      Row& row = rows_[i];
      const double prediction =
          intercept_ - reach_ * (lines_.dot(i, sums_.data()) + intercept_square_ * imbalance_);
      const double width = width_of(row);
      const double slope =
          loss_.proximal_slope(row.sign() * prediction - row.target, row.slope, width);
      const double change = slope - std::exchange(row.slope, slope);
      if (change == 0) continue;
      lines_.add(i, row.signed_weight * change, scales, sums_.data());
      imbalance_ += row.signed_weight * change;
      const double gain = row.weight() * width * change * change;
      gains += gain;
      if (gain > restless) restless_.push_back(i);
    }
    return gains;
  }

  double sweep_and_steer(Indices& order,
                         double restless = std::numeric_limits<double>::infinity()) {
    reach_ *= reach_factor_;
    if (loss_.pieces() == nullptr && reach_factor_ != 1) {  // foresee the slopes' answer
      const double answer = std::pow(reach_factor_, -0.9 / control_.gain());
      sums_ *= answer;
      imbalance_ *= answer;
      for (Row& row : rows_) row.slope *= answer;
    }
    const double gains = sweep(order, restless);
    intercept_ -= reach_ * intercept_square_ * imbalance_;

    const Penalty& penalty = problem_.penalty;
    transport_ = std::sqrt(sum_rows(sums_.size(), 3, [&](auto at) {
      const auto entry = at(sums_) * at(inverse_scales_);
      return entry * entry;
    }));
    const double spent = transport_ / penalty.budget;
    const double floor =
        penalty.target_size / (reach_ * (penalty.joint ? penalty.budget : transport_));
    const double wanted = penalty.joint ? std::hypot(spent, floor) : floor > spent ? floor : spent;
    reach_factor_ = control_.factor(std::log(std::clamp(wanted, 0.1, 10.0)));
    return gains;
  }

  const Problem& problem_;
  const LossFunction& loss_;
  const SparseLines& lines_;
  Vector squared_scales_;
  Vector inverse_scales_;
  bool unscaled_;
  Vector sums_;  // v times the scales, so that a score is one product with a row of X
  std::vector<Row> rows_;
  Indices all_;
  Indices moving_;
  Indices restless_;
  Vector scores_;  // empty unless they are up to date
  Shuffler shuffle_;
  ReachControl control_;
  double reach_ = 0;
  double reach_factor_ = 1;  // for the next sweep
  double least_reach_ = 0;
  double transport_ = 0;
  double intercept_ = 0;
  double intercept_square_ = 0;  // as if each row had an entry of this square
  double imbalance_ = 0;         // the intercept's entry of v
};

}  // namespace

bool allows_dual_ascent(const Problem& problem) {
  const Penalty& penalty = problem.penalty;
  return problem.design.matrix().sparse_rows() != nullptr &&
         std::holds_alternative<MeanLoss>(problem.risk) && penalty.norm == Norm::two &&
         !penalty.penalised.empty() && !problem.has_free_features();
}

void dual_ascent(const Problem& problem, Judge& judge, double enough) {
  enough = std::max(enough, judge.tolerance());
  DualAscent method(problem, judge);
  double estimate = 1;
  double calibration = 1;
  double best = std::numeric_limits<double>::infinity();
  for (int idle = 0; idle < kPatience && judge.has_steps_to_spare() && judge.allows_step(estimate);
       ++idle) {
    const double unrest = method.step();
    estimate = calibration * judge.relative(unrest);
    if (method.has_collapsed()) break;
    if (unrest < best / 2) {
      best = unrest;
      idle = 0;
    }
    if (estimate > enough) continue;
    judge.offer(method.coefficients(), method.multipliers(), &method.scores());
    if (judge.gap() <= enough) return;
    calibration = std::min(judge.gap() / judge.relative(unrest), 3 * calibration);
  }
  judge.offer(method.coefficients(), method.multipliers(), &method.scores());
}

}  // namespace wasserfit
