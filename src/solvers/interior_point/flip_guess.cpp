#include "solvers/interior_point/flip_guess.hpp"

#include <algorithm>
#include <cmath>

namespace wasserfit {

FlipGuess::FlipGuess(const Problem& problem) : problem_(problem), sides_(problem.rows()) {}

void FlipGuess::revise(const Vector& scores, double price, double width, Index least, Index most) {
  const Vector gains = lipschitz(problem_.risk) * scores.array() - flip_cost(problem_.risk) * price;
  const Index within = (gains.array().abs() <= width).count();
  if (within < least || within > most) {
    Vector distances = gains.cwiseAbs();
    const auto place =
        distances.begin() + std::min(std::clamp(within, least, most), gains.size() - 1);
    std::nth_element(distances.begin(), place, distances.end());
    width = *place;
  }
  for (const Index i : strays_) sides_[i] = Side::undecided;
  for (Index i = 0; i < gains.size(); ++i) {
    if (sides_[i] == Side::undecided) continue;
    sides_[i] = gains[i] > width ? Side::flipped : gains[i] < -width ? Side::kept : Side::undecided;
  }
  list_rows();
}

double FlipGuess::find_strays(const Vector& scores, double price) {
  if (std::ssize(undecided_) == problem_.rows()) return 0;
  const double steepest = lipschitz(problem_.risk);
  const double kink = flip_cost(problem_.risk) * price / steepest;
  double neglected = 0;
  strays_.clear();
  for (Index i = 0; i < scores.size(); ++i) {
    if (sides_[i] != (scores[i] > kink ? Side::kept : Side::flipped)) continue;
    strays_.push_back(i);
    neglected += problem_.weights[i] * std::abs(scores[i] - kink);
  }
  return steepest * neglected;
}

void FlipGuess::list_rows() {
  undecided_.clear();
  flipped_.clear();
  for (Index i = 0; i < problem_.rows(); ++i) {
    if (sides_[i] != Side::kept) (sides_[i] == Side::flipped ? flipped_ : undecided_).push_back(i);
  }
  undecided_weight_ = problem_.weights(picking(undecided_)).sum();
}

}  // namespace wasserfit
