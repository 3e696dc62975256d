#include "solvers/support/solve_confined.hpp"

#include <cmath>

#include "linalg/vectors.hpp"
#include "problem/box_moves.hpp"
#include "solvers/support/confined_path.hpp"

namespace wasserfit {
namespace {

constexpr int kConfinedPatience = 32;  // steps without progress before giving up
constexpr int kMostChoices = 8;
constexpr double kLargeState = 3e4;  // rows x coordinates
constexpr Index kLeastRowsToChoose = 1000;
constexpr double kRoughGap = 5e-3;

using Stride = ConfinedPath::Stride;

// How far each piece is below the largest of its row, as a share of the pieces' usual difference.
// A flat piece is always chosen, as it keeps the rest bounded below.
Eigen::ArrayXXd regrets_at(const Confined& problem, const Vector& variables) {
  const BoxResponses responses(problem, variables);
  const double price = std::max(variables[problem.width()], responses.least_price());
  const bool has_flat = std::ranges::count(problem.pieces, 0.0, &RowPiece::slope) > 0;
  Eigen::ArrayXXd regrets(problem.piece_count(), problem.rows());
  const Blocks blocks(problem.rows(), 20 * static_cast<double>(problem.points.size()));
  parallel_for(blocks, [&](Index block) {
    for (Index i = blocks[block].begin; i < blocks[block].end; ++i) {
      for (Index k = 0; k < regrets.rows(); ++k)
        regrets(k, i) = -responses.best(i, k, price).profit_at(price);
      regrets.col(i) -= regrets.col(i).minCoeff();
    }
  });
  for (Index k = 0; k < regrets.rows(); ++k) {
    const RowPiece& piece = problem.pieces[k];
    if (piece.slope == 0 || !(has_flat || piece.flipped)) regrets.row(k).setZero();
  }
  return regrets / usual_gain(problem);
}

// Returns the regrets if it stopped because a piece that is not chosen comes near to counting.
std::optional<Eigen::ArrayXXd> follow_path(const Confined& problem, const Choices& choices,
                                           Stride stride, ConfinedJudge& judge) {
  ConfinedPath path(problem, choices, stride);
  const auto certify = [&] {
    judge.offer(path.variables(), path.rows().plan(),
                problem.region.is_box() ? Tolls() : path.rows().tolls());
  };
  double best = path.estimate();
  // A steady path ends with many steps that only remove the slope.
  const int patience = (stride == Stride::steady ? 3 : 1) * kConfinedPatience;
  double next_look = choices.all() ? 0 : kRoughGap;
  for (int idle = 0; idle < patience && judge.allows_step(judge.relative(path.estimate()));) {
    if (!path.step(0.7 * judge.tolerance() / judge.relative(1))) break;
    const double gap = judge.relative(path.estimate());
    if (gap < next_look) {
      judge.offer(path.variables());
      next_look = gap / 10;
      Eigen::ArrayXXd regrets = regrets_at(problem, path.variables());
      if ((!choices && regrets < std::sqrt(gap)).any()) return regrets;
    }
    if (gap <= judge.tolerance()) certify();
    if (judge.satisfied()) return std::nullopt;
    // Far below the tolerance, only rounding errors can be in the way.
    idle += gap < judge.tolerance() / 1000 ? kConfinedPatience / 8 : 1;
    if (gap > judge.tolerance() / 1000 && path.estimate() < 0.9 * best) {
      best = path.estimate();
      idle = 0;
    }
  }
  certify();
  return std::nullopt;
}

// Offers the rough optimum of every fifth row.
void start_from_sample(const Confined& problem, ConfinedJudge& judge) {
  Indices rows;
  for (Index i = 0; i < problem.rows(); i += 5) rows.push_back(i);
  const Confined sample = problem.select_rows(rows);
  ConfinedPath path(sample, Choices::Ones(sample.piece_count(), sample.rows()), Stride::loose);
  for (int step = 0; step < kConfinedPatience && judge.relative(path.estimate()) > 10 * kRoughGap;
       ++step) {
    if (!judge.allows_step(1) || !path.step(0)) break;
  }
  judge.offer(path.variables());
}

// In the max norm all coordinates of a move meet their edges together, and among many rows the
// loose stride then jams.
Stride first_large_stride(const Confined& problem) {
  const bool jams = problem.rows() >= kLeastRowsToChoose &&
                    std::ranges::count(problem.costs, Norm::max, &MoveCost::norm) > 0;
  return jams ? Stride::steady : Stride::loose;
}

}  // namespace

void solve_confined(const Confined& problem, ConfinedJudge& judge) {
  const bool is_large =
      problem.region.is_box() && static_cast<double>(problem.rows() * problem.moving) > kLargeState;
  Choices choices = Choices::Ones(problem.piece_count(), problem.rows());
  const double near = 0.5;
  if (is_large && problem.rows() >= kLeastRowsToChoose && !judge.satisfied()) {
    judge.offer(judge.variables());
    if (judge.scale() < 1.5 * (judge.objective() - judge.trivial_bound()))
      start_from_sample(problem, judge);
    choices = regrets_at(problem, judge.variables()) < near;
  }
  Stride stride = is_large ? first_large_stride(problem) : Stride::bold;
  for (int round = 0; !judge.satisfied() && !judge.out_of_steps(); ++round) {
    if (const auto regrets = follow_path(problem, choices, stride, judge)) {
      choices = *regrets < near ||
                (choices && Choices::Constant(choices.rows(), choices.cols(), round > 0));
      if (round >= kMostChoices) choices.setOnes();
    } else if (stride == Stride::careful) {
      return;
    } else {
      stride = stride == Stride::loose ? Stride::steady : Stride::careful;
    }
  }
}

}  // namespace wasserfit
