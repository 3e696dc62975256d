#include "audit/fixed_model.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/vectors.hpp"
#include "solvers/support/confined_path.hpp"
#include "solvers/support/solve_confined.hpp"
#include "wasserfit/errors.hpp"
#include "wasserfit/options.hpp"

namespace wasserfit {
namespace {

double usual_move(const Confined& problem) {
  const double cost = problem.cost_of(problem.spreads.head(problem.moving));
  return cost > 0 ? cost : 1;
}

// Each row stays, on its largest piece that costs nothing.
double stay(const Confined& problem, Plan& plan) {
  const Vector scores = problem.scores(problem.variables);
  double mean = 0;
  for (Index i = 0; i < problem.rows(); ++i) {
    const auto value = [&](const RowPiece& piece) {
      return piece.flip_cost > 0 ? -infinity : piece.slope * scores[i] + piece.offset;
    };
    const auto best = std::ranges::max_element(problem.pieces, {}, value);
    plan.parts.push_back({i, best - problem.pieces.begin(), 1});
    mean += problem.weights[i] * value(*best);
  }
  return mean;
}

// At a price of 1, a row that is offered `reward` for reaching 0 gains that less its cost.
Vector costs_up_to(Confined problem, double reward, double accuracy) {
  constexpr int kMostSteps = 100;
  problem.keep_scores_down();
  problem.variables.setZero().tail(1)[0] = 1;
  problem.unknown.clear();
  problem.pieces = {{0, 0}, {.slope = 0, .offset = reward, .moves = true}};
  problem.weights.setConstant(1 / static_cast<double>(problem.rows()));
  Vector costs = Vector::Zero(problem.rows());
  for (const auto stride : {ConfinedPath::Stride::loose, ConfinedPath::Stride::careful}) {
    ConfinedPath path(problem, Choices::Ones(2, problem.rows()), stride);
    for (int step = 0; step < kMostSteps && path.step(accuracy / 10); ++step) {
      checkpoint();
      if (path.estimate() > 1000 * accuracy) continue;
      const auto [values, price] =
          bound_rows(problem, path.variables(), path.rows().plan(), path.rows().tolls());
      costs = costs.cwiseMax(((reward - values.array()) / price).matrix());
      if (path.estimate() < accuracy && price < 1 + 1e-8) return costs;
    }
  }
  return costs;
}

}  // namespace

FixedModel::FixedModel(Confined problem, double tolerance)
    : problem_(std::move(problem)), tolerance_(tolerance) {
  for (RowPiece& piece : problem_.pieces) piece.moves = piece.moves && problem_.moving > 0;
  if (!problem_.region.is_box()) return;
  if (responses_.emplace(problem_, problem_.variables).least_price() == infinity)
    throw InvalidInput(
        "a feature has a cost of 0, a coefficient and no bound, so the adversary could do anything "
        "for free");
  in_box_.emplace([this](double price) { return responses_->best(price); },
                  responses_->least_price());
}

FixedModel::Outcome FixedModel::at(double budget, double ceiling, Plan* plan) {
  problem_.budget = budget;
  if (!in_box_) return by_interior_point(ceiling, plan);
  const Bargain best = in_box_->best(budget);
  const double value = best.bound_for(budget);
  if (plan != nullptr) {
    const auto [cheap, dear] = in_box_->ends(budget);
    *plan = mix(cheap, dear);
    if (dear.cost < budget && dear.price > 0) escape(*plan, dear, tolerance_ * std::abs(value) / 2);
  }
  return {value, best.price};
}

// A row's two parts are one if they are on the same piece.
Plan FixedModel::mix(const Bargain& cheap, const Bargain& dear) {
  const double bolder =
      dear.cost > cheap.cost ? (problem_.budget - cheap.cost) / (dear.cost - cheap.cost) : 0;
  Plan plan{{}, Eigen::MatrixXd::Zero(problem_.moving, 2 * problem_.rows())};
  Vector move = Vector::Zero(problem_.moving);
  for (Index i = 0; i < problem_.rows(); ++i) {
    for (const auto& [price, share] : {std::pair(cheap.price, 1 - bolder), {dear.price, bolder}}) {
      if (share == 0) continue;
      Bargain bargain{};
      const Index piece = responses_.value().best_piece(i, price, bargain);
      if (plan.parts.empty() || plan.parts.back().row != i || plan.parts.back().piece != piece)
        plan.parts.push_back({i, piece, 0, std::ssize(plan.parts)});
      responses_.value().best(i, piece, price, move.setZero().data());
      plan.parts.back().share += share;
      plan.moves.col(plan.parts.back().column) += share * move;
    }
  }
  return plan;
}

// The rest of the budget goes along a ray, on the pieces that lose least by it. If they lose at
// all, only so little mass goes that at most `allowance` is lost. The plan has one part a row.
void FixedModel::escape(Plan& plan, const Bargain& last, double allowance) {
  const BoxResponses& responses = responses_.value();
  const double price = last.price;
  std::vector<Plan::Part> chosen;
  double least = infinity;
  double mass = 0;
  double extra_cost = 0;
  for (Index i = 0; i < problem_.rows(); ++i) {
    const Bargain own = responses.best(i, plan.parts[i].piece, price);
    for (Index k = 0; k < problem_.piece_count() && problem_.weights[i] > 0; ++k) {
      if (std::abs(problem_.pieces[k].slope) * responses.moves(i, k).least_price() < price)
        continue;
      const Bargain other = responses.best(i, k, price);
      const double regret = own.profit_at(price) - other.profit_at(price);
      if (regret < least) chosen.clear(), least = regret, mass = extra_cost = 0;
      if (regret > least || (!chosen.empty() && chosen.back().row == i)) continue;
      chosen.push_back({i, k, 0});
      mass += problem_.weights[i];
      extra_cost += problem_.weights[i] * (other.cost - own.cost);
    }
  }
  const double left = problem_.budget - last.cost;
  const double share = std::min({1.0, least > 0 ? allowance / (least * mass) : 1,
                                 extra_cost > 0 ? left / (2 * extra_cost) : 1});
  Vector move(problem_.moving);
  for (Plan::Part part : chosen) {
    plan.parts[part.row].share *= 1 - share;
    plan.moves.col(part.row) *= 1 - share;
    part.share = share;
    part.column = std::ssize(plan.parts);
    responses.best(part.row, part.piece, price, move.data());
    plan.moves.col(part.column) = share * move + (left - share * extra_cost) / mass *
                                                     responses.moves(part.row, part.piece).ray();
    plan.parts.push_back(part);
  }
}

FixedModel::Outcome FixedModel::by_interior_point(double ceiling, Plan* plan) {
  Plan staying;
  const double floor = stay(problem_, staying);
  const bool is_free =
      problem_.costs.empty() || problem_.costs.back().coordinates.end < problem_.moving;
  if (problem_.budget == 0 && !is_free) ceiling = floor;
  problem_.budget = std::max(problem_.budget, 1e-12 * usual_move(problem_));
  if (is_free) ceiling = floor + 1e3 * usual_gain(problem_) * (1 + usual_move(problem_));
  StepCounter steps{.limit = 1000};
  ConfinedJudge judge(problem_, problem_.variables, ceiling, floor, tolerance_ / 4, steps);
  solve_confined(problem_, judge);
  if (plan != nullptr) *plan = judge.plan().parts.empty() ? staying : judge.plan();
  const double price = judge.has_start()
                           ? judge.variables().tail(1)[0]
                           : problem_.steepest_slope() * problem_.size_of(problem_.variables);
  return {is_free && !judge.has_start() ? infinity : judge.objective(), price,
          judge.gap() <= tolerance_};
}

Vector costs_of_reaching_zero(Confined problem) {
  const Vector scores = problem.scores(problem.variables);
  const Eigen::ArrayXd gaps = scores.cwiseAbs();
  Vector costs = (gaps > 0).select(Vector::Constant(gaps.size(), infinity), 0);
  if (problem.variables.head(problem.moving).isZero(0)) return costs;
  problem.signs.array() *= scores.cwiseSign().array();
  if (problem.region.is_box()) {
    const std::array sides{BoxMoves(problem, problem.variables),
                           BoxMoves(problem, -problem.variables)};
    const Blocks blocks(problem.rows(), 200 * static_cast<double>(problem.points.size()));
    parallel_for(blocks, [&](Index block) {
      for (Index i = blocks[block].begin; i < blocks[block].end; ++i) {
        if (i % 256 == 0) checkpoint();
        costs[i] = sides[problem.signs[i] > 0 ? 1 : 0].cost_of_gain(i, gaps[i]);
      }
    });
    return costs;
  }

  // A row that turns down the first reward is offered one beyond any cost.
  constexpr Index kBatch = 512;
  const double size = problem.size_of(problem.variables);
  const double usual = std::max(usual_move(problem) / 10, size > 0 ? gaps.mean() / size : 0);
  Indices open = nonzeros(gaps);
  for (const double reward : {100 * usual, 1e9 * usual}) {
    for (auto first = open.begin(); first < open.end();) {
      const Indices rows(first, first + std::min(kBatch, open.end() - first));
      const Vector found = costs_up_to(problem.select_rows(rows), reward, 1e-11 * reward);
      for (Index k = 0; k < found.size(); ++k, ++first) {
        const double known = costs[*first] < infinity ? costs[*first] : 0;
        costs[*first] = found[k] > 5e8 * usual ? infinity : std::max(known, found[k]);
      }
    }
    std::erase_if(open, [&](Index i) { return costs[i] < 0.99 * reward; });
  }
  return costs;
}

}  // namespace wasserfit
