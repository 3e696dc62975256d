#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wasserfit {

enum class Status {
  optimal,          ///< the duality gap is at most `tol`
  constant,         ///< optimal, and the radius is so large that every coefficient is 0
  no_minimiser,     ///< the loss falls for ever as the coefficients grow
  iteration_limit,  ///< `max_iter` was reached before `tol`
  stalled,          ///< rounding errors kept the gap above `tol`
};

std::string_view name_of(Status status);
Status status_from_name(std::string_view name);

/// What is proven about one function, whatever its status. For a classical model, the loss is its
/// objective.
struct Certificate {
  double worst_case_loss = 0;  ///< of the function returned
  double lower_bound = 0;      ///< no function of its kind has a smaller worst-case loss
  double duality_gap = 0;      ///< their difference, relative to `worst_case_loss`
  int iterations = 0;
  Status status = Status::optimal;

  [[nodiscard]] bool converged() const {
    return status == Status::optimal || status == Status::constant;
  }
};

struct Warning {
  Status status;
  std::string message;
};

struct Summary {
  /// One for each of the model's outputs. A network has none, since its problem is not convex.
  std::vector<Certificate> certificates;
  /// What to tell the user about every status but `optimal`.
  std::vector<Warning> warnings;
  double seconds = 0;
  /// A network's mean loss plus its penalty, over each epoch.
  std::vector<double> loss_curve = {};

  [[nodiscard]] bool converged() const;
};

}  // namespace wasserfit
