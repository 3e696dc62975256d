#include "solvers/kernel/growing_span.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/dense_matrix.hpp"
#include "linalg/vectors.hpp"
#include "problem/constant_model.hpp"

namespace wasserfit {
namespace {

constexpr Index kFewRows = 120;
constexpr Index kMostEntries = Index{1} << 26;  // of the basis's values
constexpr int kMostRounds = 200;
constexpr double kUndecided = 1e-3;  // a slope's room, as a share of the largest slope

class GrowingSpan {
 public:
  GrowingSpan(const Problem& problem, Judge& judge, PartialCholesky& span)
      : problem_(problem),
        judge_(judge),
        span_(span),
        kernel_(*problem.design.kernel()),
        rows_(problem.rows()),
        kinked_(loss_of(problem.risk) != nullptr && loss_of(problem.risk)->is_kinked()),
        multipliers_(judge.multipliers()) {
    if (rows_ <= kFewRows || problem.penalty.budget == 0) {
      add_rows(rows_);
    } else if (span.rank() == 0 || kinked_) {
      add_rows(std::max(undecided_rows(), static_cast<Index>(2.0 * std::sqrt(rows_))));
    }
    const Vector start = judge.coefficients().head(rows_);
    if (judge.has_start() && !span.is_complete()) span.add_function(start);
    weights_ = span.project(start);
    if (problem.design.has_intercept()) intercept_ = judge.coefficients()[rows_];
  }

  void run(const Method& inner) {
    double gap = judge_.has_start() ? std::min(judge_.gap(), 0.1) : 1;
    double earlier_gap = 1;
    for (int round = 1; round <= kMostRounds && !judge_.out_of_steps(); ++round) {
      const bool complete = span_.is_complete();
      const double rough = complete ? 0 : std::min(0.01 * gap, 1e-3);
      const double tolerance = std::max(rough, judge_.tolerance() / (complete ? 2 : 10));
      const Index rank = span_.rank();
      const double inner_gap = solve_in_span(inner, tolerance, gap);
      gap = complete ? 0 : inner_gap + add_gradient();
      const bool stuck = span_.rank() == rank && tolerance < judge_.tolerance();
      if (gap <= judge_.tolerance() || stuck) offer();
      if (judge_.satisfied() || complete) return;

      const Index undecided = kinked_ ? undecided_rows() : 0;
      const bool slow = stuck || (round % 4 == 0 && gap > 0.01 * std::exchange(earlier_gap, gap));
      add_rows(slow ? std::max(undecided, rank / 2) : undecided);
      if (stuck && span_.rank() == rank) return;
    }
    offer();
  }

 private:
  [[nodiscard]] Vector rooms() const {
    const Multipliers room =
        std::visit([&](const auto& form) { return form.room(multipliers_); }, problem_.risk);
    if (room.flipped.size() == 0) return room.kept / lipschitz(problem_.risk);
    const auto shares = multipliers_.shares.array();
    return (room.kept + room.flipped).array() / lipschitz(problem_.risk) + shares * (1 - shares);
  }

  [[nodiscard]] Index undecided_rows() const {
    return kinked_ ? (rooms().array() > kUndecided && span_.residuals().array() > 0).count() : 0;
  }

  void add_rows(Index count) {
    count = std::min(count, std::max<Index>(kMostEntries / rows_, 500) - span_.rank());
    if (count <= 0) return;
    const bool informed = !multipliers_.kept.isZero(0) && !is_least_squares(problem_.risk);
    const Vector priorities =
        informed ? problem_.weights.cwiseProduct(rooms().cwiseMax(1e-12)) : problem_.weights;
    span_.add_rows(count, priorities, count >= rows_ - span_.rank() || (informed && kinked_));
  }

  // Returns the gap that is left within the span.
  double solve_in_span(const Method& inner, double tolerance, double gap) {
    const Problem small = problem_.on_orthonormal_features(make_matrix(span_.factor()));
    Vector start = Vector::Zero(small.columns());
    start.head(weights_.size()) = weights_;
    if (problem_.design.has_intercept()) start.tail(1)[0] = intercept_;
    Judge part(small, best_constant_model(small), tolerance, judge_);
    part.offer(start);
    inner(small, part, part.has_start() ? gap * std::abs(part.objective()) : 0);
    weights_ = part.coefficients().head(span_.rank());
    if (problem_.design.has_intercept()) intercept_ = part.coefficients().tail(1)[0];
    multipliers_ = part.multipliers();
    objective_ = part.objective();
    // A norm that is taken from K has only half the digits near 0, but a full basis has them all.
    if (spans_exactly()) judge_.accept_bound(part.lower_bound());
    return part.gap();
  }

  // All of feature space, with no direction that rounding has blurred.
  [[nodiscard]] bool spans_exactly() const {
    if (static_cast<double>(span_.rank()) < std::min<double>(kernel_.dimension(), rows_))
      return false;
    return span_.triangle().diagonal().cwiseAbs2().minCoeff() >
           1e-8 * kernel_.diagonal().maxCoeff();
  }

  // Returns the relative gap that the gradient's part outside the span makes.
  double add_gradient() {
    const Penalty& penalty = problem_.penalty;
    const Vector gradient =
        problem_.weights.cwiseProduct(multipliers_.slopes()).cwiseProduct(problem_.signs());
    const double inside = span_.project(gradient).norm();
    const double all = std::hypot(inside, span_.add_function(gradient));
    const double share = penalty.feasible_share(all - inside, spent(inside));
    const double lost = penalty.dual_value(inside) - penalty.dual_value(share * all);
    return judge_.relative((1 - share) * objective_ + std::max(0.0, lost)) * ratio();
  }

  // The judge has not seen the latest model, so its objective is too large a yardstick.
  [[nodiscard]] double ratio() const {
    return objective_ > 0 ? std::max(1.0, judge_.objective() / objective_) : 1;
  }

  [[nodiscard]] double spent(double transport) const {
    const double flipped =
        multipliers_.shares.size() > 0 ? problem_.weights.dot(multipliers_.shares) : 0;
    return std::min(problem_.penalty.budget, transport + flip_cost(problem_.risk) * flipped);
  }

  void offer() {
    weights_.conservativeResizeLike(Vector::Zero(span_.rank()));
    Vector coefficients = Vector::Constant(problem_.columns(), intercept_);
    coefficients.head(rows_) = span_.coefficients(weights_);
    judge_.offer(coefficients, multipliers_);
  }

  const Problem& problem_;
  Judge& judge_;
  PartialCholesky& span_;
  const KernelMatrix& kernel_;
  Index rows_;
  bool kinked_;
  Multipliers multipliers_;
  Vector weights_;  // in the basis
  double intercept_ = 0;
  double objective_ = 0;
};

}  // namespace

void solve_in_growing_span(const Problem& problem, Judge& judge, PartialCholesky& span,
                           const Method& inner) {
  GrowingSpan(problem, judge, span).run(inner);
}

}  // namespace wasserfit
