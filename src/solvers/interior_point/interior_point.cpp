// Each row's products are aimed at a target in proportion to its weight, and start there. A row
// of weight 2 therefore takes the same steps as two copies of it, not only the same limit.
#include "solvers/interior_point/interior_point.hpp"

#include <cmath>
#include <utility>

#include "linalg/memory.hpp"
#include "linalg/vectors.hpp"
#include "solvers/interior_point/terms.hpp"

namespace wasserfit {
namespace {

constexpr double kCostlyGram = 3e5;
constexpr int kMostSetbacks = 5;
constexpr int kPatience = 60;  // steps without progress before giving up

double first_product(const Problem& problem, const Judge& judge, double start_gap) {
  // Residuals have longer tails than margins, so they start further from the edges.
  if (start_gap == 0) return (problem.targets.size() > 0 ? 3 : 1) * judge.scale();
  // Kinks must be blurred by as much as the scores will move, which is the root of the gap.
  return has_kinks(problem.risk) ? std::sqrt(start_gap * judge.scale()) : start_gap;
}

bool is_softened(const Risk& risk) {
  const LossFunction* loss = loss_of(risk);
  return loss != nullptr && loss->pieces() != nullptr && !loss->is_kinked();
}

Vector cold_scores(const Problem& problem) {
  return problem.targets.size() > 0 ? Vector(-problem.targets) : Vector::Zero(problem.rows());
}

class InteriorPoint {
 public:
  InteriorPoint(const Problem& problem, SystemKind system, Judge& judge, double start_gap,
                Shortcuts shortcuts)
      : problem_(problem),
        shortcuts_(shortcuts),
        judge_(judge),
        system_(make_linear_system(problem.design, system)),
        factorises_(system != SystemKind::iterative),
        curvature_(problem.design),
        gradient_{large_vector(problem.rows()), {}} {
    const double product = first_product(problem, judge, start_gap);
    // The cone's barrier keeps its proportion to that of the rows.
    const double share = shortcuts.flips != nullptr ? shortcuts.flips->undecided_weight() / 2 : 1;
    const double cone_product = share * product;
    point_.variables.setZero(problem.columns() + 1);
    if (start_gap > 0) point_.variables.head(problem.columns()) = judge.coefficients();
    point_.scores = start_gap > 0 ? judge.scores() : cold_scores(problem);
    point_.variables.tail(1)[0] =
        starting_price(problem, point_.variables, point_.scores, cone_product);
    const bool costly_gram = system == SystemKind::column_space &&
                             problem.design.matrix().column_gram_cost() > kCostlyGram;
    add_row_terms(problem, {point_, product, costly_gram, shortcuts.flips}, terms_);
    rows_are_smooth_ = terms_.size() == 1 && terms_[0]->degree() == 0;
    add_penalty_terms(problem.penalty, {point_, product}, share, terms_);
    for (const auto& term : terms_) {
      degree_ += term->degree();
      curved_ = curved_ || term->is_curved();
    }
    estimate_ = (degree_ + share) * product;
  }

  void run() {
    double best = estimate_;
    for (int idle = 0; idle < kPatience && judge_.allows_step(judge_.relative(estimate_)); ++idle) {
      if (!linearise()) break;
      Forecast forecast = find_direction({}, true);
      if (degree_ > 0) forecast = find_direction(aim_after(forecast), false);
      if (!std::isfinite(forecast.products({1, 1}) + forecast.decrement)) break;
      take_step(forecast);
      const double gap = judge_.relative(estimate_);
      // Toward a very tight tolerance the multipliers may get worse again, so show them early.
      if (gap <= std::max(3 * judge_.tolerance(), 1e-8)) certify();
      if (judge_.satisfied()) return;
      if (system_->passes() > shortcuts_.most_passes || has_strayed()) break;
      // Far below the tolerance, only rounding errors can be in the way.
      if (gap < judge_.tolerance() / 1000) {
        idle += kPatience / 8;
      } else if (estimate_ < 0.9 * best) {
        best = estimate_;
        idle = 0;
      }
    }
    certify();
    if (!judge_.satisfied()) judge_.offer(point_.variables.head(problem_.columns()));
  }

 private:
  // Bold steps can make the point zigzag along a cone's edge for ever. Shorter ones, and more
  // barrier, take it away from there.
  [[nodiscard]] bool is_cautious() const { return setbacks_ >= kMostSetbacks; }

  // Were the barrier to vanish before a smooth loss has converged, the point would stick to it.
  [[nodiscard]] Aim aim_after(const Forecast& predictor) const {
    Aim aim = predictor.corrector(curved_, degree_, 0.03 * predictor.decrement);
    if (is_cautious()) aim.target = std::max(aim.target, 0.3 * predictor.decrement / degree_);
    return aim;
  }

  bool has_strayed() {
    return shortcuts_.flips != nullptr &&
           shortcuts_.flips->find_strays(point_.scores, point_.price()) > estimate_;
  }

  bool linearise() {
    curvature_.clear();
    for (const auto& term : terms_) term->add_curvature(point_, curvature_);
    return system_->factor(curvature_);
  }

  // Smooth rows have no products. So their gradient serves both directions, and the predictor,
  // which only sets the aim, need not visit them.
  Forecast find_direction(Aim aim, bool predicting) {
    const bool same_gradient = rows_are_smooth_ && !predicting;
    const bool skip_rows = rows_are_smooth_ && predicting && degree_ > 0;
    if (!same_gradient) set_zero(gradient_.rows);
    gradient_.variables.setZero(problem_.columns() + 1);
    gradient_.variables.tail(1)[0] = problem_.penalty.budget;
    for (const auto& term : std::span(terms_).subspan(same_gradient ? 1 : 0))
      term->add_gradient(point_, aim, gradient_);
    if (!same_gradient) pulled_ = problem_.design.multiply_transposed(gradient_.rows);
    gradient_.variables.head(problem_.columns()) += pulled_;
    if (problem_.tilt) gradient_.variables.head(problem_.columns()) += problem_.tilt->slopes;

    const bool only_aims = predicting && degree_ > 0 && factorises_;
    const double accuracy =
        only_aims ? 1 : std::min(0.1 * std::sqrt(judge_.relative(estimate_)), 0.03);
    direction_.variables = system_->solve(-gradient_.variables, accuracy,
                                          predicting ? nullptr : &direction_.variables);
    if (!skip_rows) problem_.design.multiply(direction_.variables, direction_.scores);
    Forecast forecast;
    for (const auto& term : std::span(terms_).subspan(skip_rows ? 1 : 0))
      forecast += term->follow(point_, direction_, aim);
    if (skip_rows)
      forecast.decrement =
          std::max(0.0, -gradient_.variables.dot(direction_.variables) - forecast.now);
    return forecast;
  }

  void take_step(const Forecast& forecast) {
    Step step = forecast.longest_step(is_cautious() ? 0.7 : kShareToEdge, curved_);
    for (const auto& term : terms_) {
      if (!term->is_curved()) continue;
      step.primal = step.dual = term->shorten(point_, direction_, step.primal, 0.1 * forecast.now);
    }
    for (const auto& term : terms_) term->advance(step);
    point_.variables += step.primal * direction_.variables;
    add_scaled(step.primal, direction_.scores, point_.scores);
    // After a full Newton step the decrement is roughly squared.
    const double remaining =
        std::max(std::pow(1 - step.primal, 2), std::min(1.0, judge_.relative(forecast.decrement)));
    const double before =
        std::exchange(estimate_, forecast.products(step) + remaining * forecast.decrement);
    if (curved_ && estimate_ > before) ++setbacks_;
  }

  void certify() {
    Multipliers multipliers = zero_multipliers(problem_.risk, problem_.rows());
    for (const auto& term : terms_) term->add_multipliers(multipliers);
    judge_.offer(point_.variables.head(problem_.columns()), std::move(multipliers), &point_.scores);
  }

  const Problem& problem_;
  Shortcuts shortcuts_;
  Judge& judge_;
  std::unique_ptr<LinearSystem> system_;
  bool factorises_;
  Curvature curvature_;
  Gradient gradient_;
  Point point_;
  Point direction_;
  BarrierTerms terms_;
  double degree_ = 0;
  int setbacks_ = 0;  // steps that raised the estimate
  bool curved_ = false;
  bool rows_are_smooth_ = false;
  Vector pulled_;        // A' times the gradient's rows
  double estimate_ = 0;  // of the absolute gap
};

}  // namespace

void interior_point(const Problem& problem, SystemKind system, Judge& judge, double start_gap,
                    Shortcuts shortcuts) {
  // A rounded kink's multipliers do not start at the loss's slope, so a near point is no help.
  if (is_softened(problem.risk)) start_gap = 0;
  if (!judge.satisfied()) InteriorPoint(problem, system, judge, start_gap, shortcuts).run();
}

}  // namespace wasserfit
