#include "audit/worst_case.hpp"

#include <algorithm>
#include <cmath>

#include "audit/moved_rows.hpp"
#include "audit/network_loss.hpp"
#include "fit/risks.hpp"
#include "linalg/memory.hpp"
#include "linalg/vectors.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {

WorstCase::WorstCase(const Subject& subject)
    : subject_(subject), loss_(make_loss(subject.options().loss)) {
  if (subject.model().options.network && !subject.has_output()) {
    JointLoss joint = joint_loss_of(subject);
    slope_ = joint.slope;
    losses_ = std::move(joint.losses);
    regrets_ = std::move(joint.after_flips);
  } else {
    slope_ = (loss_ != nullptr ? loss_->lipschitz() : 1) * subject.size();
    losses_ = losses_at(subject.points());
  }
  mean_ = dot(losses_, subject.weights());
}

void WorstCase::require_no_network() const {
  if (!subject_.model().hidden.empty())
    throw InvalidInput(
        "a network's worst case is only bounded, so there are no rows to give; its worst-case loss "
        "and bounds are available");
}

Vector WorstCase::losses_at(const Vector& points, double sign) const {
  if (loss_ == nullptr) return points.cwiseAbs2();
  Vector losses = large_vector(points.size());
  reduce_expansions(
      *loss_, points.size(), [&](auto at) { return sign * at(points); },
      [&](auto at, auto value, auto /*slope*/, auto /*curvature*/) {
        at.set(losses, value);
        return std::array{value};
      });
  return losses;
}

double WorstCase::with_exact_labels(double radius) const {
  return loss_ != nullptr ? mean_ + radius * slope_
                          : std::pow(std::sqrt(mean_) + radius * slope_, 2);
}

Ladder::Rung WorstCase::best_flips(double radius) {
  const double cost = subject_.options().label_cost;
  if (!subject_.classifies() || cost == infinity) return {0, 0, -infinity};
  if (!flips_) {
    if (regrets_.size() == 0) regrets_ = losses_at(subject_.points(), -1);
    for_rows(regrets_.size(), 4, [&](auto at) {
      const auto gain = at(regrets_) - at(losses_);
      at.set(regrets_, gain > 0 && gain >= cost * slope_ ? -gain : at.all(infinity));
    });
    flips_.emplace(regrets_, subject_.weights());
  }
  return flips_->take_mass(cost > 0 ? radius / cost : infinity);
}

double WorstCase::value(double radius) {
  const Ladder::Rung flips = best_flips(radius);
  const double spent = flips.mass > 0 ? flips.mass * subject_.options().label_cost : 0;
  return with_exact_labels(std::max(0.0, radius - spent)) - flips.total;
}

std::vector<WorstCase::Atom> WorstCase::whole_rows() const {
  std::vector<Atom> atoms;
  for (Index i = 0; i < losses_.size(); ++i) atoms.push_back({i, subject_.weights()[i]});
  return atoms;
}

std::vector<WorstCase::Atom> WorstCase::stretch_residuals(double radius) const {
  std::vector<Atom> atoms = whole_rows();
  for (Atom& atom : atoms)
    atom.move = mean_ > 0 ? radius * subject_.points()[atom.row] / std::sqrt(mean_) : radius;
  return atoms;
}

// Rows that tie share alike, so that their order does not count.
std::vector<WorstCase::Atom> WorstCase::flip(Ladder::Rung flips) const {
  std::vector<Atom> atoms = whole_rows();
  if (flips.mass == 0) return atoms;
  const auto weight_where = [&](const auto& chosen) {
    return chosen.select(subject_.weights().array(), 0).sum();
  };
  const double tied = flips.value < infinity
                          ? (flips.mass - weight_where(regrets_.array() < flips.value)) /
                                weight_where(regrets_.array() == flips.value)
                          : 0;
  for (Index i = 0; i < regrets_.size(); ++i) {
    const double share = regrets_[i] < flips.value    ? 1
                         : regrets_[i] == flips.value ? std::clamp(tied, 0.0, 1.0)
                                                      : 0;
    if (share == 0) continue;
    atoms.push_back({i, share * atoms[i].weight, true});
    atoms[i].weight *= 1 - share;
  }
  return atoms;
}

// Moves the atoms nearest to a steepest asymptote of the loss along it. If they are not on it, only
// so little of their mass moves that at most `allowance` is lost. Returns whether they are on it.
bool WorstCase::move_steepest(std::vector<Atom>& atoms, double budget, double allowance) const {
  const Vector points = Vector::NullaryExpr(std::ssize(atoms), [&](Index k) {
    return (atoms[k].flipped ? -1 : 1) * subject_.points()[atoms[k].row];
  });
  const Eigen::ArrayXd losses = losses_at(points);
  Eigen::ArrayXd gaps = Eigen::ArrayXd::Constant(points.size(), infinity);
  Eigen::ArrayXd sides = Eigen::ArrayXd::Zero(points.size());
  for (const double slope : {loss_->least_slope(), loss_->greatest_slope()}) {
    if (std::abs(slope) < loss_->lipschitz()) continue;
    Tile conjugate;
    loss_->conjugate(&slope, 1, conjugate);
    const Eigen::ArrayXd gap = losses - (slope * points.array() - conjugate[0]);
    sides = (gap < gaps).select(std::copysign(1, slope), sides);
    gaps = gaps.min((gap > 4e-15 * (losses.abs() + std::abs(conjugate[0]))).select(gap, 0));
  }
  const double least = gaps.minCoeff();
  Indices chosen = nonzeros((gaps == least).cast<double>());
  if (!moves_fit(subject_, std::ssize(chosen))) {
    const double worst = losses(picking(chosen)).maxCoeff();
    std::erase_if(chosen, [&](Index k) { return losses[k] < worst; });
  }
  double mass = 0;
  for (const Index k : chosen) mass += atoms[k].weight;
  const double share = least > 0 ? std::min(1.0, allowance / (least * mass)) : 1;
  for (const Index k : chosen) {
    atoms.push_back({atoms[k].row, share * atoms[k].weight, atoms[k].flipped,
                     sides[k] * budget / (share * mass)});
    atoms[k].weight *= 1 - share;
  }
  return least == 0 && loss_->pieces() != nullptr;
}

Distribution WorstCase::distribution(double radius) {
  require_no_network();
  if (subject_.model().basis) {
    throw InvalidInput(
        "a kernel model's worst case lies in feature space, where most points are no row's image, "
        "so there are no rows to give; its worst-case loss and bounds are available");
  }
  const auto is_empty = [](const Atom& atom) { return atom.weight == 0; };
  const Ladder::Rung flips = best_flips(radius);
  const double worst = value(radius);
  std::vector<Atom> atoms = loss_ == nullptr ? stretch_residuals(radius) : flip(flips);
  std::erase_if(atoms, is_empty);
  const double left = radius - (flips.mass > 0 ? flips.mass * subject_.options().label_cost : 0);
  bool attained = true;
  if (loss_ != nullptr && left > 1e-14 * radius && slope_ > 0) {
    const double scale = worst != 0 ? std::abs(worst) : left * slope_;
    attained = move_steepest(atoms, left, subject_.options().tol * scale / 2);
  }
  std::erase_if(atoms, is_empty);
  std::ranges::stable_sort(atoms, {}, &Atom::row);
  Distribution result = as_rows(atoms);
  result.value = worst;
  result.attained = attained;
  return result;
}

// The loss is convex in a move, so one row gets the whole budget.
RobustLoss WorstCase::with_whole_rows(double radius) const {
  require_no_network();
  const double with_splitting = with_exact_labels(radius);
  RobustLoss result{with_splitting};
  std::vector<Atom> atoms = loss_ == nullptr ? stretch_residuals(radius) : whole_rows();
  if (loss_ != nullptr) {
    const Eigen::ArrayXd weights = subject_.weights();
    const Eigen::ArrayXd moves = (weights > 0).select(radius / weights, 0);
    Atom best{0, 0};
    double most = 0;
    for (const double side : {1.0, -1.0}) {
      const Eigen::ArrayXd gains =
          weights *
          (losses_at(subject_.points().array() + side * subject_.size() * moves) - losses_).array();
      Index row = 0;
      if (gains.maxCoeff(&row) <= most) continue;
      most = gains[row];
      best = {row, weights[row], false, side * moves[row]};
    }
    atoms[best.row].move = best.move;
    result.value = mean_ + most;
  }
  const bool has_asymptotes =
      loss_ == nullptr || loss_->pieces() != nullptr || radius * slope_ == 0;
  result.equals_worst_case =
      has_asymptotes && with_splitting - result.value <= 1e-12 * std::abs(with_splitting);
  if (subject_.model().basis) return result;
  result.rows = as_rows(atoms);
  result.rows->value = result.value;
  return result;
}

Distribution WorstCase::as_rows(const std::vector<Atom>& atoms) const {
  const RowMove unit = steepest_row_move(subject_);
  Distribution result;
  std::vector<double> steps;
  for (const auto& [row, weight, flipped, move] : atoms) {
    const double target = flipped ? subject_.flipped_target(row) : subject_.targets()[row];
    steps.push_back(subject_.classifies() ? subject_.sign_of(target) * move : move);
    result.targets.push_back(target + move * unit.target);
    result.weights.push_back(weight);
    result.origins.push_back(row);
    result.moves.push_back(slope_ > 0 ? std::abs(move) : 0);
  }
  result.features = moved_rows(subject_.matrix(), result.origins, steps, unit.features);
  return result;
}

}  // namespace wasserfit
