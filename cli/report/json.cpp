#include "output/json.hpp"

#include "report/findings.hpp"

namespace wasserfit::cli {

std::string audit_json(const Findings& findings) {
  const Outlook& asked = findings.asked;
  Json json = {{"rows", findings.examples.rows()},
               {"measure", findings.model.is_classifier() ? "error_rate" : "mae"},
               {"error", findings.error},
               {"loss", name_of(findings.options.loss)},
               {"norm", number(findings.options.norm)},
               {"label_cost", number(findings.options.label_cost)},
               {"radius", asked.radii}};
  for (const auto [lower, upper] : asked.bounds) {
    json["lower"].push_back(lower);
    json["upper"].push_back(upper);
  }
  if (!asked.losses.empty()) json["worst_case_loss"] = asked.losses;
  if (findings.model.basis) json["radius_space"] = name_of(findings.options.radius_space);
  if (findings.breaking) json["breaking_radius"] = number(findings.breaking->second);
  if (const auto& shift = findings.shift) {
    json["against"] = {{"distance", number(shift->distance)},
                       {"subsampled", shift->is_estimate},
                       {"lower", shift->bounds.lower},
                       {"upper", number(shift->bounds.upper)},
                       {"error", shift->error}};
    if (shift->root_mean_square)
      json["against"]["distance_of_order_2"] = number(*shift->root_mean_square);
  }
  json["tight"] = findings.is_tight;
  json["notes"] = caveats(findings);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace wasserfit::cli
