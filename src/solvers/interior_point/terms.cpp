#include "solvers/interior_point/terms.hpp"

namespace wasserfit {
namespace {

// Beside the rows' 1. A linear cone shares its weight among its columns, so many need more.
double barrier_weight(const Penalty& penalty) {
  const auto columns = static_cast<double>(penalty.penalised.size());
  return penalty.norm == Norm::two ? 0.1 : std::clamp(columns / 200 - 0.6, 0.1, 30.0);
}

}  // namespace

void add_row_terms(const Problem& problem, Start start, BarrierTerms& terms) {
  const LossFunction* loss = loss_of(problem.risk);
  if (loss == nullptr) return terms.push_back(make_root_mean_square(problem, start));
  // Little mass can flip. With a full share of the barrier, every row would try to until the end.
  const double cost = flip_cost(problem.risk);
  const double flip_weight =
      cost > 0 ? std::clamp(8 * problem.penalty.budget / cost, 1e-3, 1.0) : 1;
  if (const Pieces* pieces = loss->pieces()) {
    return terms.push_back(make_largest_piece(problem.weights, affine_pieces(problem.risk),
                                              pieces->softening, flip_weight, start));
  }
  if (cost > 0) terms.push_back(make_smooth_flips(problem, start));
  terms.push_back(make_smooth_loss(problem.weights, *loss, start));
}

double starting_price(const Problem& problem, const Vector& coefficients, const Vector& scores,
                      double product) {
  if (problem.penalty.budget == 0 || problem.penalty.squared) return 0;
  return problem.best_price(coefficients, scores) * (1 + 1e-9) +
         barrier_weight(problem.penalty) * product / problem.penalty.budget;
}

void add_penalty_terms(const Penalty& penalty, Start start, double share, BarrierTerms& terms) {
  if (penalty.budget == 0) return;
  if (penalty.squared) return terms.push_back(make_squared_norm(penalty.penalised, penalty.budget));
  const double weight = share * barrier_weight(penalty);
  const Indices& columns = penalty.penalised;
  const bool inside = penalty.joint && penalty.norm != Norm::max;
  if (columns.empty() || (penalty.target_size > 0 && !inside)) {
    terms.push_back(make_price_floor(penalty.target_size, weight, start));
  }
  if (columns.empty()) return;
  const double offset = inside ? penalty.target_size : 0;
  switch (penalty.norm) {
    case Norm::one:
      return terms.push_back(make_one_norm_cone(columns, offset, weight, start));
    case Norm::two:
      return terms.push_back(make_two_norm_cone(columns, offset, weight, start));
    case Norm::max:
      return terms.push_back(make_max_norm_cone(columns, weight, start));
  }
}

}  // namespace wasserfit
