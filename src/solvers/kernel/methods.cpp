#include "solvers/kernel/methods.hpp"

#include "solvers/kernel/growing_span.hpp"
#include "solvers/kernel/tube_ascent.hpp"
#include "solvers/reductions/exact_labels.hpp"

namespace wasserfit {
namespace {

// Up to here the last digits cost nothing, and make weighted and repeated rows predict alike.
constexpr Index kTinyRows = 100;

PartialCholesky& span_of(const Problem& problem, KernelMemory& memory) {
  return memory.span ? *memory.span : memory.span.emplace(*problem.design.kernel());
}

void solve_quickly(const Problem& problem, Judge& judge, KernelMemory& memory) {
  const double aim = problem.rows() <= kTinyRows ? 1e-14 : judge.tolerance();
  if (is_least_squares(problem.risk)) {
    if (!memory.ridge) memory.ridge.emplace(problem);
    memory.ridge->solve(problem, judge, aim);
  } else if (loss_of(problem.risk)->pieces() != nullptr) {
    memory.ascent.work = 0;
    block_ascent(problem, judge, memory.ascent, span_of(problem, memory), aim);
  }
}

}  // namespace

bool needs_whole_kernel(const LossFunction* loss) {
  return loss == nullptr || loss->pieces() == nullptr;
}

void solve_with_kernel(const Problem& problem, Judge& judge, KernelMemory& memory,
                       const Method& linear) {
  if (judge.satisfied()) return;
  const auto quickly = [&](const Problem& exact, Judge& part, double /*start_gap*/) {
    solve_quickly(exact, part, memory);
  };
  if (flip_cost(problem.risk) == 0) {
    if (problem.penalty.budget > 0) quickly(problem, judge, 0);
  } else if (loss_of(problem.risk)->pieces() != nullptr) {
    solve_with_exact_labels(problem, judge, 0, quickly);
    if (is_tube(problem.risk)) tube_ascent(problem, judge, memory.ascent, span_of(problem, memory));
  }
  if (!judge.satisfied() && !judge.out_of_steps())
    solve_in_growing_span(problem, judge, span_of(problem, memory), linear);
}

}  // namespace wasserfit
