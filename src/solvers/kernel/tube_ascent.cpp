#include "solvers/kernel/tube_ascent.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "solvers/kernel/kink_system.hpp"

namespace wasserfit {
namespace {

constexpr int kMostAscents = 30;
constexpr int kMostNewtonSteps = 25;

// Returns the tube after the first step, or nothing if no more can be done.
std::optional<Tube> take_newton_steps(const Problem& problem, Judge& judge,
                                      const AscentState& state, Tube tube) {
  KinkSystem system(problem, state.slopes, state.values);
  std::optional<Tube> first;
  Index fewest = problem.rows();
  for (int step = 0, setbacks = 0; step < kMostNewtonSteps && setbacks < 2; ++step) {
    if (!judge.has_steps_to_spare() || !judge.allows_step(judge.gap()) || !system.solve(tube))
      break;
    if (!first) first = tube;
    const Index moved = system.revise();
    if (system.is_stationary() && 20 * moved <= problem.rows())
      judge.offer(system.coefficients(), system.multipliers(), &system.margins());
    if (judge.satisfied() || (system.is_stationary() && moved == 0)) return std::nullopt;
    setbacks += moved >= fewest && moved > 0 ? 1 : 0;
    if (step > 0) fewest = std::min(fewest, moved);
  }
  return first;
}

// At a fixed width and reach, the problem is a classical one with another loss. False if ascent is
// too slow for it.
bool ascend(const Problem& problem, Judge& judge, AscentState& state, PartialCholesky& span,
            Tube tube, double aim) {
  Problem fixed = problem;
  fixed.risk = MeanLoss{make_piecewise_loss({{-1, 0, 1}, {1, 0, -1 - tube.width}})};
  fixed.penalty.squared = true;
  fixed.penalty.budget = 1 / (2 * tube.reach);
  Judge part(fixed, Vector::Zero(problem.columns()), aim, judge);
  block_ascent(fixed, part, state, span, aim);
  judge.offer(part.coefficients());
  return part.satisfied();
}

}  // namespace

bool is_tube(const Risk& risk) {
  if (flip_cost(risk) == 0 || !loss_of(risk)->is_kinked()) return false;
  const Pieces& pieces = *loss_of(risk)->pieces();
  return pieces.slopes == std::vector{-1.0, 0.0} && pieces.offsets == std::vector{1.0, 0.0};
}

void tube_ascent(const Problem& problem, Judge& judge, const AscentState& exact,
                 PartialCholesky& span) {
  if (judge.satisfied() || exact.slopes.size() == 0) return;
  // A kernel of low rank has few kinks to solve for, and a small span.
  if (2 * problem.design.kernel()->dimension() < static_cast<double>(problem.rows())) return;
  AscentState state = exact;
  const double price = exact.reach * problem.penalty.budget;
  Tube tube{std::max(0.0, flip_cost(problem.risk) * price - 2), exact.reach};
  double aim = 3e-3;
  for (int round = 0; round < kMostAscents && judge.has_steps_to_spare(); ++round) {
    if (tube.reach < exact.reach / 50) return;  // the constant model seems the best
    if (round > 0 && !ascend(problem, judge, state, span, tube, aim)) return;
    const std::optional<Tube> next = take_newton_steps(problem, judge, state, tube);
    if (!next) return;
    if (round == 0) continue;
    const double move = std::abs(std::log(next->reach / tube.reach)) +
                        std::abs(std::log((2 + next->width) / (2 + tube.width)));
    aim = std::clamp(0.1 * move * move, aim / 100, aim * 0.7);
    tube = *next;
  }
}

}  // namespace wasserfit
