// A floor under the norm is ignored: where it binds the judge is not satisfied, and another method
// takes over.
#include "solvers/coordinate/primal_descent.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/shuffle.hpp"
#include "linalg/vectors.hpp"

namespace wasserfit {
namespace {

constexpr int kMostSteps = 60;
constexpr int kMostSweeps = 100;
constexpr int kMostHalvings = 20;

// Rows' slopes, curvatures and changes are by the prediction, without the label's sign.
class PrimalDescent {
 public:
  PrimalDescent(const Problem& problem, const Judge& judge)
      : problem_(problem),
        loss_(*loss_of(problem.risk)),
        transposed_(problem.design.matrix().sparse_rows()->transposed()),
        lines_(*transposed_->sparse_rows()),
        signs_(problem.signs()),
        thresholds_(Vector::Zero(problem.columns())),
        coefficients_(judge.coefficients()),
        scores_(judge.scores()),
        slopes_(problem.rows()),
        curvatures_(problem.rows()),
        typical_curvature_(std::pow(loss_.lipschitz(), 2) / judge.scale()) {
    thresholds_(picking(problem.penalty.penalised)).setConstant(problem.penalty.budget);
    value_ = expand(Vector::Zero(problem.rows()), 0) + thresholds_.dot(coefficients_.cwiseAbs());
  }

  /// Returns the largest violation of optimality before the step, as a share of the budget.
  double find_direction(double enough) {
    const double violation = choose_columns();
    predicted_ = slopes_;
    const double goal = std::max(enough, std::min(0.1, std::sqrt(violation)) * violation);
    Indices order = first_indices(std::ssize(active_));
    left_ = violation;
    for (int sweeps = 0; sweeps < kMostSweeps && (sweeps == 0 || left_ > goal); ++sweeps) {
      checkpoint();
      shuffle_(order);
      left_ = 0;
      for (const Index k : order) left_ = std::max(left_, descend(active_[k]));
      // Columns that stay at 0 wait for the next step.
      if (sweeps > 0) std::erase_if(order, [&](Index k) { return active_[k].value == 0; });
    }
    return violation;
  }

  /// False if no step lowers the objective.
  bool take_step() {
    Vector direction = Vector::Zero(problem_.columns());
    for (const Column& column : active_)
      direction[column.index] = column.value - coefficients_[column.index];
    const Vector changes = (predicted_ - slopes_).cwiseQuotient(curvatures_).cwiseProduct(signs_);
    const auto penalty = [&](double step) {
      return thresholds_.dot((coefficients_ + step * direction).cwiseAbs());
    };
    const double promised = dot(slopes_.cwiseProduct(signs_), changes) + penalty(1) - penalty(0);
    for (int halvings = 0; halvings < kMostHalvings; ++halvings) {
      const double step = std::ldexp(1.0, -halvings);
      damping_ = std::clamp(damping_ * (step == 1 ? 0.1 : 10), 1e-9, 1.0);
      const double value = expand(changes, step) + penalty(step);
      if (value > value_ + 0.01 * step * promised + 1e-14 * std::abs(value_)) continue;
      value_ = value;
      coefficients_ += step * direction;
      scores_ += step * changes;
      return true;
    }
    return false;
  }

  [[nodiscard]] const Vector& coefficients() const { return coefficients_; }
  /// The violation that the last direction left in the quadratic model.
  [[nodiscard]] double left() const { return left_; }
  [[nodiscard]] Multipliers predicted_multipliers() const {
    return {predicted_.cwiseProduct(signs_).cwiseQuotient(problem_.weights)};
  }

 private:
  struct Column {
    Index index;
    double value;
    double curvature = 0;
  };

  [[nodiscard]] bool is_intercept(Index j) const { return j == problem_.design.scales().size(); }

  [[nodiscard]] double violation(Index j, double value, double gradient) const {
    const double excess = value == 0 ? std::abs(gradient) - thresholds_[j]
                                     : std::abs(gradient + std::copysign(thresholds_[j], value));
    return excess / problem_.penalty.budget;
  }

  double choose_columns() {
    const Vector gradient = problem_.design.multiply_transposed(slopes_.cwiseProduct(signs_));
    std::vector<std::pair<double, Index>> wanting;
    double worst = 0;
    active_.clear();
    for (Index j = 0; j < problem_.columns(); ++j) {
      const double excess = violation(j, coefficients_[j], gradient[j]);
      worst = std::max(worst, excess);
      if (coefficients_[j] != 0) {
        active_.push_back({j, coefficients_[j]});
      } else if (excess > -0.02 && gradient[j] != 0) {
        wanting.emplace_back(-excess, j);
      }
    }
    const Index admitted = std::min(std::ssize(wanting), std::max<Index>(100, std::ssize(active_)));
    std::ranges::partial_sort(wanting, wanting.begin() + admitted);
    for (Index k = 0; k < admitted; ++k) active_.push_back({wanting[k].second, 0});
    for (Column& column : active_) {
      const Index j = column.index;
      column.curvature = is_intercept(j) ? curvatures_.sum()
                                         : lines_.square(j, curvatures_.data()) *
                                               std::pow(problem_.design.scales()[j], 2);
    }
    return worst;
  }

  // Minimises the quadratic model over one coefficient, and returns the violation that it found.
  double descend(Column& column) {
    const Index j = column.index;
    const double scale = is_intercept(j) ? 1 : problem_.design.scales()[j];
    const double gradient =
        is_intercept(j) ? predicted_.sum() : scale * lines_.dot(j, predicted_.data());
    const double found = violation(j, column.value, gradient);
    const double free = column.value - gradient / column.curvature;
    const double value =
        std::copysign(std::max(0.0, std::abs(free) - thresholds_[j] / column.curvature), free);
    const double change = value - std::exchange(column.value, value);
    if (is_intercept(j)) {
      predicted_ += change * curvatures_;
    } else if (change != 0) {
      lines_.add(j, scale * change, curvatures_.data(), predicted_.data());
    }
    return found;
  }

  // The damping gives rows on a straight part of the loss some curvature.
  double expand(const Vector& changes, double step) {
    const double least = damping_ * typical_curvature_;
    return reduce_expansions(
        loss_, problem_.rows(), [&](auto at) { return at(scores_) + step * at(changes); },
        [&](auto at, auto value, auto slope, auto curvature) {
          const auto weight = at(problem_.weights);
          at.set(slopes_, weight * at(signs_) * slope);
          at.set(curvatures_, weight * (curvature + least));
          return std::array{weight * value};
        })[0];
  }

  const Problem& problem_;
  const LossFunction& loss_;
  MatrixPtr transposed_;
  const SparseLines& lines_;
  Vector signs_;
  Vector thresholds_;
  Vector coefficients_;
  Vector scores_;
  Vector slopes_;  // weighted, like the next two
  Vector curvatures_;
  Vector predicted_;  // the quadratic model's slopes at the direction so far
  std::vector<Column> active_;
  Shuffler shuffle_;
  double typical_curvature_;
  double damping_ = 1e-3;
  double value_ = 0;
  double left_ = 0;
};

}  // namespace

bool allows_primal_descent(const Problem& problem) {
  return problem.design.matrix().sparse_rows() != nullptr &&
         std::holds_alternative<MeanLoss>(problem.risk) && !has_kinks(problem.risk) &&
         problem.penalty.norm == Norm::one && !problem.penalty.penalised.empty();
}

void primal_descent(const Problem& problem, Judge& judge) {
  PrimalDescent method(problem, judge);
  // A violation costs the dual about that share of the penalty.
  double enough = judge.tolerance();
  double violation = 1;
  for (int step = 0; step < kMostSteps && judge.allows_step(violation); ++step) {
    violation = method.find_direction(enough);
    const bool moved = method.take_step();
    if (moved && method.left() > enough) continue;
    judge.offer(method.coefficients(), method.predicted_multipliers());
    if (judge.satisfied() || !moved || violation < judge.tolerance() / 100) return;
    enough /= 2;
  }
  judge.offer(method.coefficients(), method.predicted_multipliers());
}

}  // namespace wasserfit
