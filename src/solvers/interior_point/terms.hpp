// The terms that there are. A weight is the share of the barrier that a term gets beside the
// rows, whose weights add up to 1.
#pragma once

#include "solvers/interior_point/barrier_term.hpp"

namespace wasserfit {

/// The mean over the rows of the largest piece. With softening, the pieces come in one or two
/// pairs, and each pair is rounded as in `Pieces`. `flip_weight` is the flipped pieces' barrier
/// weight.
std::unique_ptr<BarrierTerm> make_largest_piece(const Vector& weights,
                                                std::vector<AffinePiece> pieces, double softening,
                                                double flip_weight, Start start);
std::unique_ptr<BarrierTerm> make_smooth_loss(const Vector& weights, const LossFunction& loss,
                                              Start start);
/// What flips add to a smooth loss; see `FlipGuess`.
std::unique_ptr<BarrierTerm> make_smooth_flips(const Problem& problem, Start start);
std::unique_ptr<BarrierTerm> make_root_mean_square(const Problem& problem, Start start);

/// price >= floor
std::unique_ptr<BarrierTerm> make_price_floor(double floor, double weight, Start start);
/// price >= offset + the sum of the columns' absolute coefficients
std::unique_ptr<BarrierTerm> make_one_norm_cone(const Indices& columns, double offset,
                                                double weight, Start start);
/// price >= the 2-norm of (the columns' coefficients, offset)
std::unique_ptr<BarrierTerm> make_two_norm_cone(const Indices& columns, double offset,
                                                double weight, Start start);
/// price >= each of the columns' absolute coefficients
std::unique_ptr<BarrierTerm> make_max_norm_cone(const Indices& columns, double weight, Start start);

/// budget times the sum of the columns' squared coefficients
std::unique_ptr<BarrierTerm> make_squared_norm(const Indices& columns, double budget);

/// A price at which the penalty's terms start with multipliers that fit the budget.
double starting_price(const Problem& problem, const Vector& coefficients, const Vector& scores,
                      double product);

void add_row_terms(const Problem& problem, Start start, BarrierTerms& terms);
/// They get `share` of their usual weight.
void add_penalty_terms(const Penalty& penalty, Start start, double share, BarrierTerms& terms);

}  // namespace wasserfit
