// One output's way to its optimum. Each pass gives the tangent of all rows and a sample of them.
// From those come two small problems for the local solver:
//
// - The guide weighs each drawn row by one over its chance, and a tilt makes its tangent the true
//   one. Its optimum is many times nearer the true optimum than the probe was.
// - The relaxation has the drawn rows at their own weights, and all others by their tangent, which
//   lies below them. Its certificate therefore holds for the whole data.
#pragma once

#include "fit/formulation.hpp"
#include "partitions/protocol.hpp"

namespace wasserfit {

class Refinement {
 public:
  /// The census and the options, which have a radius and a task, outlive it.
  Refinement(const Census& census, const Options& options, Index output, Index features);

  [[nodiscard]] bool is_done() const { return is_done_; }
  [[nodiscard]] const Probe& probe() const { return probe_; }
  /// Takes the finding for that probe, and sets the next.
  void advance(const Finding& finding);

  [[nodiscard]] const Probe& best() const { return best_; }
  [[nodiscard]] Certificate certificate() const;

 private:
  class Standing : public Bracket {
   public:
    using Bracket::accept_objective;
    using Bracket::Bracket;
  };
  struct Small {
    Probe optimum;
    double objective;
    double lower_bound;
    Status status;
  };
  enum class Kind { sample, guide, relaxation };

  /// To within `accuracy`, relative to the objective. Empty if the problem cannot be stated.
  std::optional<Small> solve_small(const Finding& finding, Kind kind, double accuracy);
  [[nodiscard]] double change_of_scores(const Finding& finding, const Probe& next) const;
  void draw_more(double factor);

  const Census& census_;
  const Options& options_;
  LossPtr loss_;
  Probe probe_;
  Probe best_;
  StepCounter steps_;
  std::optional<Standing> standing_;
  double budget_ = 0;
  double promised_ = infinity;  ///< the gain that the last guide foresaw
  int passes_ = 0;
  int setbacks_ = 0;
  bool is_erased_ = false;
  bool is_best_erased_ = false;
  bool is_done_ = false;
  std::optional<Certificate> of_all_rows_;
};

}  // namespace wasserfit
