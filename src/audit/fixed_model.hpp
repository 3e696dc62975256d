#pragma once

#include "problem/box_moves.hpp"

namespace wasserfit {

/// The worst case of a `Confined` problem whose coefficients are all given, for any budget: in
/// closed form within a box, and else by the fit's own method.
class FixedModel {
 public:
  struct Outcome {
    double value;  ///< an upper bound
    double price;  ///< its slope by the budget
    bool is_tight = true;
  };

  FixedModel(Confined problem, double tolerance);
  FixedModel(const FixedModel&) = delete;
  FixedModel& operator=(const FixedModel&) = delete;

  [[nodiscard]] const Confined& problem() const { return problem_; }

  /// `ceiling` is a known upper bound. If `plan` is not null, it gets one that comes within the
  /// tolerance.
  Outcome at(double budget, double ceiling, Plan* plan = nullptr);

 private:
  Plan mix(const Bargain& cheap, const Bargain& dear);
  void escape(Plan& plan, const Bargain& last, double allowance);
  Outcome by_interior_point(double ceiling, Plan* plan);

  Confined problem_;
  double tolerance_;
  std::optional<BoxResponses> responses_;
  std::optional<BoxWorstCase> in_box_;
};

/// The least cost at which each row's score reaches 0, or a lower bound within rounding of it.
Vector costs_of_reaching_zero(Confined problem);

}  // namespace wasserfit
