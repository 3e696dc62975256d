#include "solvers/support/confined_path.hpp"

#include <array>
#include <cmath>

namespace wasserfit {
namespace {

constexpr double kFloorWeight = 0.1;

struct Gait {
  double share_to_edge;
  double laggards;       // as a share of the rows' weight
  double last_laggards;  // once the gap is small enough
  double least_gap;      // that it then aims at, as a share of enough
};

Gait gait_of(ConfinedPath::Stride stride) {
  constexpr std::array<Gait, 4> kGaits{
      {{kShareToEdge, 0, 0, 0}, {0.9, 0.95, 0, 0}, {0.5, 0.5, 0.05, 0.7}, {0.9, 0, 0, 0}}};
  return kGaits.at(static_cast<std::size_t>(stride));
}

// The price at which the adversary would gain the usual amount from its budget, or from a short
// move.
Vector first_variables(const Confined& problem, bool seeks_price) {
  Vector variables = problem.variables;
  const double usual_move = problem.cost_of(problem.spreads.head(problem.moving));
  if (seeks_price)
    variables[problem.width()] = problem.steepest_slope() * problem.size_of(variables) +
                                 usual_gain(problem) / (problem.budget + 0.1 * usual_move);
  return variables;
}

}  // namespace

double usual_gain(const Confined& problem) {
  const auto offsets = std::ranges::minmax(problem.pieces, {}, &RowPiece::offset);
  const double scores = problem.weights.dot(problem.scores(problem.variables).cwiseAbs());
  const double gain = offsets.max.offset - offsets.min.offset + problem.steepest_slope() * scores;
  return gain > 0 ? gain : 1;
}

ConfinedPath::ConfinedPath(const Confined& problem, const Choices& choices, Stride stride)
    : problem_(problem),
      stride_(stride),
      seeks_price_(!problem.unknown.empty() && problem.unknown.back() == problem.width()),
      product_((stride == Stride::careful ? 30 : 3) * usual_gain(problem) /
               (2 + BlockLayout(problem, false).degree)),
      variables_(first_variables(problem, seeks_price_)),
      rows_(problem, choices, BlockLayout(problem, stride == Stride::careful), product_,
            variables_[problem.width()]),
      floor_(variables_.tail(seeks_price_ ? 1 : 0), kFloorWeight, product_),
      resting_slope_(Vector::Zero(variables_.size())),
      estimate_((rows_.degree() + floor_.degree()) * product_) {}

bool ConfinedPath::linearise() {
  rows_.linearise(matrix_);
  floor_.linearise();
  matrix_(problem_.width(), problem_.width()) += floor_.conductances().sum();
  const Picking unknown = picking(problem_.unknown);
  return unknown.size() == 0 || factor_.factor(matrix_(unknown, unknown));
}

Vector ConfinedPath::solve(const Vector& slope) const {
  Vector own = slope(picking(problem_.unknown));
  if (own.size() > 0) factor_.solve(own);
  Vector direction = Vector::Zero(slope.size());
  direction(picking(problem_.unknown)) = -own;
  return direction;
}

void ConfinedPath::find_direction(Aim aim, int refinements) {
  const Index price = problem_.width();
  floor_.aim(aim);
  // A flat set's multipliers stay small only if its excess falls no faster than the gap.
  const double kept = aim.target * (rows_.degree() + floor_.degree()) / estimate_;
  Vector slope =
      rows_.aim(aim, stride_ == Stride::careful ? std::max(0.0, 1 - kept) : 1, variables_);
  direction_.setZero(price + 1);
  for (;; --refinements) {
    slope += resting_slope_;
    slope[price] +=
        problem_.budget - floor_.aimed().sum() + floor_.conductances().sum() * direction_[price];
    direction_ += solve(slope);
    rows_.follow(direction_);
    if (refinements == 0) break;
    slope = rows_.slope_ahead();
  }
  of_floor_ = floor_.follow(direction_.tail(seeks_price_ ? 1 : 0));
}

Step ConfinedPath::longest_step(double share, double laggards) const {
  return of_floor_.within(rows_.longest_step(share, laggards), share);
}

double ConfinedPath::products(Step step, double share) const {
  return rows_.products(step, share) + of_floor_.products(step);
}

bool ConfinedPath::step(double enough) {
  if (!linearise()) return false;
  const double degree = rows_.degree() + floor_.degree();
  const bool is_last = estimate_ < enough;
  const Gait gait = gait_of(stride_);
  const double laggards = is_last ? gait.last_laggards : gait.laggards;
  Aim aim{.target = std::max(0.5 * estimate_, gait.least_gap * enough) / degree};
  if (!is_last) {
    find_direction({}, 0);
    const Step reach = longest_step(1, laggards);
    const double ratio = std::max(0.0, products(reach, 1)) / estimate_;
    aim = {std::max(std::max(1e-4, std::pow(ratio, 3)) * estimate_, enough / 2) / degree,
           std::min(1.0, std::sqrt(reach.primal * reach.dual) / 0.3)};
  }
  find_direction(aim, is_last || stride_ == Stride::careful ? 1 : 0);
  const double share = gait.share_to_edge;
  const Step step = longest_step(share, laggards);
  const double estimate = products(step, share);
  if (!(estimate > 0 && std::isfinite(estimate))) return false;
  rows_.advance(step, share);
  if (is_last && laggards > 0 && step.dual == 1) resting_slope_ += rows_.rest_laggards();
  floor_.advance(step);
  variables_ += step.primal * direction_;
  estimate_ = estimate;
  return true;
}

}  // namespace wasserfit
