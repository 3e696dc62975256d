#pragma once

#include "problem/problem.hpp"

namespace wasserfit {

/// A smooth loss with flips is L(m) + max(0, gain), with gain = lipschitz m - flip_cost price. Most
/// rows are far from that kink, and holding them on their side of it leaves a lower bound that is
/// exact unless one of them strays.
class FlipGuess {
 public:
  explicit FlipGuess(const Problem& problem);

  /// Takes the sides from this model, but leaves undecided, for good, the rows that have strayed
  /// and those whose gain is within `width` of 0: the nearest `least` to `most`.
  void revise(const Vector& scores, double price, double width, Index least, Index most);
  /// What the guess leaves out of the objective at this model. Notes the rows that have strayed.
  double find_strays(const Vector& scores, double price);

  [[nodiscard]] const Indices& undecided() const { return undecided_; }
  /// Of all the undecided rows together.
  [[nodiscard]] double undecided_weight() const { return undecided_weight_; }
  /// The rows that are held flipped.
  [[nodiscard]] const Indices& flipped() const { return flipped_; }

 private:
  enum class Side : char { kept, flipped, undecided };

  void list_rows();

  const Problem& problem_;
  std::vector<Side> sides_;
  Indices undecided_;
  Indices flipped_;
  Indices strays_;
  double undecided_weight_ = 0;
};

}  // namespace wasserfit
