#include "output/fit_report.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "input/text.hpp"

namespace wasserfit::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr Index kShownCoefficients = 10;
constexpr Index kMostListedZeros = 100000;

std::span<const double> coefficients_of(const Model& model, Index output) {
  return std::span(model.coefficients).subspan(output * model.features, model.features);
}

std::string describe_task(const Model& model) {
  std::vector<std::string> names;
  for (const Label& label : model.classes) names.push_back(to_string(label));
  if (names.empty()) return "regression";
  if (model.multi_label) return fmt::format("classification with {} labels", names.size());
  if (names.size() == 2)
    return fmt::format("classification of {} against {}", quote(names[1]), quote(names[0]));
  return fmt::format("classification into {} classes, each against the rest", names.size());
}

std::string describe_ball(const Model& model) {
  const Options& options = model.options;
  return fmt::format(
      "{:.4g}{}, norm {}, in {}; {}", model.radius, options.radius ? "" : " (automatic)",
      options.norm, options.standardize ? "standard deviations" : "the data's units",
      options.label_cost == infinity ? "targets are exact"
                                     : fmt::format("label cost {:.4g}", options.label_cost));
}

std::string certificate_table(const Fit& fit) {
  std::string text =
      fmt::format("  {:<16}{:>16}{:>16}{:>14}\n", fit.model.multi_label ? "label" : "class",
                  "worst-case loss", "lower bound", "duality gap");
  for (Index k = 0; k < fit.model.outputs(); ++k) {
    const Certificate& proof = fit.summary.certificates[k];
    text += fmt::format("  {:<16}{:>16.7g}{:>16.7g}{:>14.1e}\n", to_string(fit.model.classes[k]),
                        proof.worst_case_loss, proof.lower_bound, proof.duality_gap);
  }
  return text;
}

std::string largest_coefficients(const Model& model) {
  const auto values = coefficients_of(model, 0);
  const bool scaled = !model.deviations.empty();
  const auto effect = [&](Index j) { return values[j] * (scaled ? model.deviations[j] : 1); };
  std::vector<Index> used;
  for (Index j = 0; j < model.features; ++j) {
    if (values[j] != 0) used.push_back(j);
  }
  std::string text = fmt::format("  {:<16}{:.6g}\n  {:<16}{} of {} are not zero\n", "intercept",
                                 model.intercepts[0], "coefficients", used.size(), model.features);
  if (used.empty()) return text;
  const Index shown = std::min(kShownCoefficients, std::ssize(used));
  std::ranges::partial_sort(used, used.begin() + shown, {},
                            [&](Index j) { return std::pair(-std::abs(effect(j)), j); });
  text += fmt::format("\n  {:<30}{:>14}{}\n", shown < std::ssize(used) ? "largest" : "feature",
                      "coefficient", scaled ? "   per deviation" : "");
  for (const Index j : std::span(used).first(shown)) {
    text += fmt::format("  {:<30}{:>14.6g}{}\n", feature_name(model.schema, j), values[j],
                        scaled ? fmt::format("{:>16.4g}", effect(j)) : "");
  }
  return text;
}

Json number(double value) { return value == infinity ? Json("inf") : Json(value); }

Json named_coefficients(const Model& model, Index output) {
  Json::object_t named;
  const auto values = coefficients_of(model, output);
  for (Index j = 0; j < model.features; ++j) {
    if (values[j] == 0 && model.features > kMostListedZeros) continue;
    named.emplace_back(feature_name(model.schema, j), values[j]);  // no search for the key
  }
  return named;
}

}  // namespace

std::string fit_summary(const Fit& fit, const Examples& examples, const std::string& task_reason) {
  const Model& model = fit.model;
  std::string text = fmt::format("Fitted {} ({} x {} values) in {:.1f} ms.\n\n", examples.path,
                                 examples.rows(), model.features, 1000 * fit.summary.seconds);
  const auto add = [&](std::string_view name, const std::string& value) {
    text += fmt::format("  {:<16}{}\n", name, value);
  };
  if (model.schema.target_column) {
    add("target", model.schema.target_name.value_or(
                      fmt::format("column {}", *model.schema.target_column + 1)));
  }
  add("task", describe_task(model) + (task_reason.empty() ? "" : ", as " + task_reason));
  add("loss", std::string(name_of(model.options.loss)));
  add("radius", describe_ball(model));
  for (const std::string& note : examples.notes) add("note", note);
  text += '\n';
  if (model.outputs() > 1) return text + certificate_table(fit);

  const Certificate& proof = fit.summary.certificates[0];
  add("worst-case loss",
      fmt::format("{:.7g}, over all distributions within the radius", proof.worst_case_loss));
  add("lower bound", fmt::format("{:.7g}, which no linear model can beat", proof.lower_bound));
  add("duality gap", fmt::format("{:.1e}", proof.duality_gap));
  return text + '\n' + largest_coefficients(model);
}

std::string fit_json(const Fit& fit, const Examples& examples) {
  const Model& model = fit.model;
  Json json = {{"rows", examples.rows()},
               {"features", model.features},
               {"task", name_of(model.is_classifier() ? Task::classification : Task::regression)},
               {"loss", name_of(model.options.loss)},
               {"radius", model.radius},
               {"norm", number(model.options.norm)},
               {"label_cost", number(model.options.label_cost)},
               {"standardize", model.options.standardize},
               {"seconds", fit.summary.seconds}};
  for (const Label& label : model.classes) {
    std::visit([&](const auto& value) { json["classes"].push_back(value); }, label);
  }
  for (Index k = 0; k < model.outputs(); ++k) {
    const auto field = [&](const char* key) -> Json& {
      return model.outputs() == 1 ? json[key] : json[key][to_string(model.classes[k])];
    };
    const Certificate& proof = fit.summary.certificates[k];
    field("worst_case_loss") = proof.worst_case_loss;
    field("lower_bound") = proof.lower_bound;
    field("duality_gap") = number(proof.duality_gap);
    field("status") = name_of(proof.status);
    field("intercept") = model.intercepts[k];
    field("coefficients") = named_coefficients(model, k);
  }
  return json.dump(2) + '\n';
}

}  // namespace wasserfit::cli
