#include "fit/messages.hpp"

#include <algorithm>

#include "problem/require.hpp"

namespace wasserfit {
namespace {

std::string explain(Status status, const Model& model, double gap) {
  const std::string missed = "the fit stopped at a duality gap of " + brief(gap) + ", above tol (" +
                             brief(model.options.tol) + "), ";
  const std::optional<Regularization>& classical = model.options.regularization;
  const bool unpenalised = (classical ? classical->alpha : model.radius) == 0;
  switch (status) {
    case Status::constant:
      if (classical)
        return "at alpha " + brief(classical->alpha) +
               " the coefficients are all zero; try a smaller alpha";
      return "at radius " + brief(model.radius) +
             " the best model uses no feature that can move, so those coefficients are all zero; "
             "try a smaller radius" +
             (model.is_classifier() && model.options.label_cost < infinity
                  ? " or a larger label cost"
                  : "");
    case Status::no_minimiser:
      return "the classes are separable, so no minimiser exists: the loss keeps falling as the "
             "coefficients grow; a positive " +
             std::string(classical ? "alpha" : "radius, with finite feature costs,") + " gives one";
    case Status::iteration_limit:
      return missed + "after max_iter (" + std::to_string(model.options.max_iter) +
             ") steps; raise max_iter";
    default:
      if (model.options.kernel && unpenalised)
        return missed + "because without a penalty the kernel must interpolate; take a positive " +
               (classical ? "alpha" : "radius");
      return missed +
             "because rounding errors allow no more; standardize the features or raise tol";
  }
}

}  // namespace

std::vector<Warning> warnings_about(const Model& model,
                                    const std::vector<Certificate>& certificates) {
  std::vector<Warning> warnings;
  for (const Status status :
       {Status::constant, Status::no_minimiser, Status::iteration_limit, Status::stalled}) {
    std::string which;
    double gap = -1;
    for (std::size_t k = 0; k < certificates.size(); ++k) {
      if (certificates[k].status != status) continue;
      gap = std::max(gap, certificates[k].duality_gap);
      if (certificates.size() == 1) break;
      which += (which.empty() ? (model.multi_label ? "for label " : "for class ") : ", ") +
               to_string(model.classes[k]);
    }
    if (gap < 0) continue;
    warnings.push_back({status, (which.empty() ? "" : which + ": ") + explain(status, model, gap)});
  }
  return warnings;
}

bool Summary::converged() const {
  return std::ranges::all_of(certificates, &Certificate::converged);
}

}  // namespace wasserfit
