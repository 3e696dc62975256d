#include <cmath>

#include "input/text.hpp"
#include "report/findings.hpp"

namespace wasserfit::cli {

std::string show_error(const Findings& findings, double error) {
  return findings.model.is_classifier() ? fmt::format("{:.1f}%", 100 * error)
                                        : fmt::format("{:.4g}", error);
}

std::string describe_adversary(const Findings& findings) {
  const Options& options = findings.options;
  const std::string units =
      findings.model.basis && options.radius_space == RadiusSpace::feature
          ? "in the kernel's feature space"
          : fmt::format("in {}{}, by the {}-norm",
                        findings.model.deviations.empty()
                            ? "the data's units"
                            : "standard deviations of the training data",
                        options.feature_costs.empty() && options.feature_cost_matrix.empty()
                            ? ""
                            : " times the features' costs",
                        options.norm);
  const std::string targets =
      options.label_cost == infinity
          ? "Targets are taken as exact"
          : fmt::format(
                "{} counts as a move of {:.4g}",
                findings.model.is_classifier() ? "Changing a label" : "Changing a target by 1",
                options.label_cost);
  return fmt::format("The radius is the mean distance that rows move, {}. {}.{}", units, targets,
                     options.support.empty() ? "" : " No row leaves the support set.");
}

std::string describe_shift(const Findings& findings, const Shift& shift) {
  if (shift.distance == infinity) {
    return fmt::format(
        "{} is infinitely far away: it differs in something that cannot move. Its {} is {}.",
        shift.path, findings.measure(), show_error(findings, shift.error));
  }
  return fmt::format(
      "{} lies at a distance of {}{:.4g}. There the {} is bounded by {} and {}; on that data it is "
      "{}.",
      shift.path, shift.is_estimate ? "about " : "", shift.distance, findings.measure(),
      show_error(findings, shift.bounds.lower), show_error(findings, shift.bounds.upper),
      show_error(findings, shift.error));
}

std::vector<std::string> caveats(const Findings& findings) {
  std::vector<std::string> notes;
  if (findings.shift && findings.shift->has_picked_label_cost) {
    notes.push_back(fmt::format(
        "At an infinite label cost two data sets are as a rule infinitely far apart, so it was set "
        "to {:.4g}{}. The worst-case loss allows for it too. --label-cost sets another.",
        findings.options.label_cost,
        findings.model.basis
            ? ""
            : fmt::format(", the least that leaves the bounds on the {} as they were",
                          findings.measure())));
  }
  if (findings.shift && findings.shift->root_mean_square) {
    notes.push_back(fmt::format(
        "For the squared loss, the shift counts as a radius of {:.4g}: its distance of order 2.",
        *findings.shift->root_mean_square));
  }
  if (!findings.label.empty()) {
    notes.push_back(findings.model.multi_label
                        ? fmt::format("All figures are for the label {} alone, which a worst-case "
                                      "file has as its only target, 0 or 1.",
                                      quote(findings.label))
                        : fmt::format("The loss is that of {} against the rest; the error rate is "
                                      "that of the predicted class.",
                                      quote(findings.label)));
  }
  if (findings.shift) {
    notes.emplace_back(
        findings.shift->is_estimate
            ? "The distance comes from a subsample, so it is an estimate, and usually too large."
            : "Two samples of one population are some distance apart too, the more so with many "
              "features, so not all of this distance is drift.");
  }
  if (!findings.blurred_columns.empty()) {
    notes.push_back(
        fmt::format("Categories are treated as numbers, so the worst case has fractions in the "
                    "indicators of {}. To fix a column in place, add --feature-cost {}=inf.",
                    quote_some(findings.blurred_columns), quote(findings.blurred_columns[0])));
  }
  if (findings.model.basis && findings.options.radius_space == RadiusSpace::input)
    notes.emplace_back(
        "The bounds pass through the kernel's growth function, so they hold but need not be "
        "reached.");
  if (!findings.model.hidden.empty())
    notes.emplace_back(
        "The bounds pass through the network's Lipschitz bound, so they hold but need not be "
        "reached.");
  if (!findings.is_tight && !findings.options.support.empty() && findings.model.outputs() == 1)
    notes.emplace_back(
        "Rounding stalled the search within the support set, so the bounds hold but need not be "
        "reached.");
  if (findings.asked.losses.empty())
    notes.emplace_back(
        "With several classes the best case need not be reached. For the worst-case loss, pick a "
        "class with --label.");
  if (!findings.asked.losses.empty() && std::holds_alternative<Squared>(findings.options.loss))
    notes.emplace_back(
        "For the squared loss, the radius is the root of the mean squared distance that rows "
        "move.");
  return notes;
}

std::string audit_summary(const Findings& findings) {
  const Outlook& asked = findings.asked;
  std::string text = fmt::format(
      "Audited {} on {} ({} rows). Its {} there is {}.\n{}\n\n", findings.model_path,
      findings.examples.path, findings.examples.rows(),

      findings.measure(), show_error(findings, findings.error), describe_adversary(findings));
  text += fmt::format("  {:>10}{:>12}{:>12}{}\n", "radius", "best case", "worst case",
                      asked.losses.empty()
                          ? ""
                          : fmt::format("   worst-case {} loss", name_of(findings.options.loss)));
  for (std::size_t k = 0; k < asked.radii.size(); ++k) {
    text += fmt::format("  {:>10.4g}{:>12}{:>12}{}\n", asked.radii[k],
                        show_error(findings, asked.bounds[k].lower),
                        show_error(findings, asked.bounds[k].upper),
                        asked.losses.empty() ? "" : fmt::format("   {:.6g}", asked.losses[k]));
  }
  if (const auto& breaking = findings.breaking) {
    text += fmt::format(
        "\nThe worst case reaches {} at {}.\n", show_error(findings, breaking->first),
        breaking->second < infinity ? fmt::format("radius {:.4g}", breaking->second) : "no radius");
  }
  if (findings.shift) text += '\n' + describe_shift(findings, *findings.shift) + '\n';
  for (const std::string& note : caveats(findings)) text += "\nNote: " + note + '\n';
  return text;
}

}  // namespace wasserfit::cli
