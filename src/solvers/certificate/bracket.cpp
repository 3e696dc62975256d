#include "solvers/certificate/bracket.hpp"

#include <cmath>

#include "linalg/parallel.hpp"

namespace wasserfit {

Bracket::Bracket(double simplest, double trivial_bound, bool is_root, double tolerance,
                 StepCounter& steps)
    : tolerance_(tolerance),
      steps_(steps),
      is_root_(is_root),
      objective_(simplest),
      simplest_objective_(simplest),
      trivial_bound_(trivial_bound),
      lower_bound_(trivial_bound) {}

bool Bracket::accept_bound(double bound) {
  if (!(bound > lower_bound_)) return false;
  lower_bound_ = bound;
  return true;
}

bool Bracket::accept_objective(double objective) {
  if (!(objective < objective_ - 1e-14 * std::abs(objective_))) return false;
  objective_ = objective;
  return improved_ = true;
}

bool Bracket::allows_step(double estimated_gap) const {
  checkpoint();
  if (out_of_steps()) return false;
  ++steps_.taken;
  if (steps_.report) steps_.report(steps_.taken, estimated_gap);
  return true;
}

double Bracket::gap_floor() const { return 1e-6 * std::abs(as_loss(simplest_objective_)); }

double Bracket::relative(double difference) const {
  const double loss = as_loss(objective_);
  const double excess = as_loss(objective_ + difference) - loss;
  return excess == 0 ? 0 : excess / std::max(std::abs(loss), gap_floor());
}

double Bracket::gap() const { return 0 - relative(lower_bound() - objective_); }

bool Bracket::fits_perfectly() const { return std::abs(as_loss(objective_)) < gap_floor(); }

Certificate Bracket::certificate(bool is_erased, bool is_endless) const {
  Status status = is_erased && objective_ > trivial_bound_ && !fits_perfectly() ? Status::constant
                                                                                : Status::optimal;
  if (!satisfied()) status = out_of_steps() ? Status::iteration_limit : Status::stalled;
  // Such a loss gets near 0 only by growing coefficients that cost nothing.
  if (is_endless && fits_perfectly() && lower_bound() <= trivial_bound_)
    status = Status::no_minimiser;
  return {as_loss(objective_), as_loss(lower_bound()), gap(), steps_.taken, status};
}

}  // namespace wasserfit
