#include <algorithm>
#include <cmath>

#include "commands/fit_options.hpp"
#include "commands/loss_flags.hpp"
#include "commands/support_flags.hpp"
#include "input/text.hpp"
#include "output/streams.hpp"
#include "report/findings.hpp"
#include "wasserfit/model_file.hpp"

namespace wasserfit::cli {
namespace {

constexpr int kCurvePoints = 150;

// A file as the model's audit takes it.
struct Labelled {
  Labelled(const ReadOptions& options, const Model& model)
      : examples(read_examples(options, &model)),
        targets(require_target(examples, model), model.options.task.value(), &model) {
    write_remarks(examples.notes, examples.warnings);
  }

  [[nodiscard]] Dataset dataset() const { return targets.dataset(examples); }

  Examples examples;
  Targets targets;
};

Options adversary_for(const AuditCommand& command, const Model& model, const Labelled& data) {
  const Examples& examples = data.examples;
  Options options = model.options;
  options.norm = command.norm.value_or(options.norm);
  options.label_cost = command.label_cost.value_or(options.label_cost);
  options.tol = command.tol;
  if (!command.metric.empty()) options.metric = metric_from_name(command.metric);
  if (!command.against.empty()) options.radius_space = RadiusSpace::input;
  if (!command.radius_space.empty())
    options.radius_space = radius_space_from_name(command.radius_space);
  if (!command.feature_costs.empty()) {
    options.feature_costs =
        feature_costs(command.feature_costs, examples, model.schema, options.feature_costs);
    options.feature_cost_matrix.clear();
  }
  if (!command.support.empty()) {
    options.support = parse_support(command.support, examples, model.schema,
                                    data.targets.quantities(), model.options.support);
  }
  options.loss = loss_for(command.loss, options.loss, !options.support.empty());
  return options;
}

std::optional<Index> output_for(const std::string& label, const Model& model) {
  if (label.empty()) {
    if (model.multi_label)
      refuse("each of the model's labels has its own adversary; pick one with --label");
    return std::nullopt;
  }
  std::vector<std::string> names;
  for (const Label& name : model.classes) {
    if (cells::class_key(to_string(name)) == cells::class_key(label))
      return model.outputs() > 1 ? std::optional(std::ssize(names)) : std::nullopt;
    names.push_back(to_string(name));
  }
  if (names.empty()) refuse("--label is for classifiers");
  refuse("--label {} is not among {}", quote(label), quote_some(names));
}

Outlook outlook_at(std::vector<double> radii, Audit& audit, bool with_losses) {
  return {radii, audit.bounds(radii),
          with_losses ? audit.worst_case_loss(radii) : std::vector<double>()};
}

std::vector<double> default_radii(double telling) {
  const double decade = std::pow(10, std::floor(std::log10(telling)));
  const double round = std::round(telling / decade);
  std::vector<double> radii;
  for (const double tenths : {0, 1, 2, 5, 10})
    radii.push_back(parse_number(fmt::format("{:.3g}", tenths * round * decade / 10)).value_or(0));
  return radii;
}

double error_of(Audit& audit) { return audit.bounds(std::array{0.0})[0].upper; }

// At a label cost of 0 even a radius of 0 flips labels.
double plain_error(const Findings& findings, const Dataset& data, std::optional<Index> output) {
  Options exact = findings.options;
  exact.label_cost = infinity;
  exact.support.clear();
  Audit audit(findings.model, data, exact, output);
  return error_of(audit);
}

std::vector<std::string> blurred_columns(const Examples& examples,
                                         const std::vector<double>& shares) {
  std::vector<std::string> names;
  auto first = shares.begin();
  for (const TypedColumn& column : examples.table.columns) {
    if (shares.empty()) break;
    const auto end = first + column.encoding.features();
    if (column.encoding.kind == ColumnKind::category && *std::max_element(first, end) > 0)
      names.push_back(column_label(examples, column.position));
    first = end;
  }
  return names;
}

Shift measure_shift(const AuditCommand& command, const Findings& findings, Audit& audit,
                    std::optional<Index> output) {
  ReadOptions reading = command.data;
  reading.path = command.against;
  const Labelled other(reading, findings.model);
  Shift shift{other.examples.path, naming_outside_rows(other.examples, findings.model.schema, [&] {
                return audit.distance_to(other.dataset(), {.subsample = command.subsample});
              })};
  if (std::holds_alternative<Squared>(findings.options.loss))
    shift.root_mean_square = audit.distance_to(other.dataset(), {2, command.subsample});
  shift.is_estimate = command.subsample && *command.subsample < std::max(other.examples.rows(),
                                                                         findings.examples.rows());
  shift.bounds = shift.distance < infinity
                     ? audit.bounds(std::array{shift.distance})[0]
                     : Interval{0, findings.model.is_classifier() ? 1 : infinity};
  shift.error = plain_error(findings, other.dataset(), output);
  return shift;
}

void look_ahead(const AuditCommand& command, Audit& audit, bool with_losses, Findings& findings) {
  findings.asked =
      outlook_at(command.radii.empty() ? default_radii(audit.telling_radius()) : command.radii,
                 audit, with_losses);
  double end = std::ranges::max(findings.asked.radii);
  if (command.limit) findings.breaking = {*command.limit, audit.breaking_radius(*command.limit)};
  if (findings.shift && findings.shift->distance < infinity)
    end = std::max(end, 1.15 * findings.shift->distance);
  if (end == 0) end = audit.telling_radius();
  std::vector<double> radii;
  // Within a support, each of a regressor's points takes a search.
  const int points = findings.model.is_classifier() || findings.options.support.empty()
                         ? kCurvePoints
                         : kCurvePoints / 10;
  for (int k = 0; k <= points; ++k)
    radii.push_back(end * std::pow(static_cast<double>(k) / points, 2));
  findings.curve = outlook_at(radii, audit, false);
  findings.is_tight = audit.is_tight();
  findings.shares = audit.feature_shares();
  findings.standings = audit.row_standings();
  findings.blurred_columns = blurred_columns(findings.examples, findings.shares);
}

// At the one radius given, else at the observed shift, else at the model's own.
double radius_of_worst_case(const AuditCommand& command, const Findings& findings) {
  if (command.radii.size() == 1) return command.radii[0];
  if (command.radii.empty() && findings.shift)
    return findings.shift->root_mean_square.value_or(findings.shift->distance);
  if (command.radii.empty() && findings.model.radius > 0) return findings.model.radius;
  refuse("--worst-case needs exactly one --radius");
}

std::string worst_case_file(const AuditCommand& command, const Findings& findings, Audit& audit) {
  const double radius = radius_of_worst_case(command, findings);
  const Distribution worst = audit.worst_case_distribution(radius);
  write_message(
      "note",
      fmt::format(
          "at radius {:.4g}, the rows of {} {} the worst-case loss of {:.6g}{}", radius,
          command.worst_case, worst.attained ? "attain" : "come within --tol of", worst.value,
          worst.attained ? ""
                         : ", which no distribution attains: a sliver of mass moves very far"));
  return distribution_file(findings, worst);
}

}  // namespace

int run(const AuditCommand& command) {
  if (command.report == "-" || command.worst_case == "-")
    refuse("--report and --worst-case each take a file");
  if (!command.report.empty() && command.report == command.worst_case)
    refuse("--report and --worst-case need two different files");
  if (command.subsample && command.against.empty()) refuse("--subsample is for --against");
  for (const std::string& path : {command.report, command.worst_case}) {
    check_output_path(path, {command.model, command.data.path, command.against});
    check_output_path(path, command.support);
  }
  const Model model = load(command.model).model;
  const std::optional<Index> output = output_for(command.label, model);
  const Labelled data(command.data, model);
  Findings findings{command.model, model, data.examples, adversary_for(command, model, data),
                    output ? command.label : ""};

  const auto audit_data = [&] {
    return naming_outside_rows(data.examples, model.schema, [&] {
      return Audit(model, data.dataset(), findings.options, output);
    });
  };
  const bool picks_cost =
      !command.against.empty() && !command.label_cost && findings.options.label_cost == infinity;
  if (picks_cost) {
    findings.options.label_cost = audit_data().neutral_label_cost();
    if (command.metric.empty()) findings.options.metric = Metric::separable;
  }
  Audit audit = audit_data();
  findings.error = findings.options.label_cost == 0 || !findings.options.support.empty()
                       ? plain_error(findings, data.dataset(), output)
                       : error_of(audit);
  if (!command.against.empty())
    findings.shift.emplace(measure_shift(command, findings, audit, output)).has_picked_label_cost =
        picks_cost;
  look_ahead(command, audit, output || model.outputs() == 1 || model.options.network, findings);

  if (!command.worst_case.empty())
    write_result(worst_case_file(command, findings, audit), command.worst_case);
  if (!command.report.empty()) write_result(audit_page(findings), command.report);
  write_result(command.json
                   ? audit_json(findings)
                   : audit_summary(findings) +
                         (command.report.empty()
                              ? "\nAdd --report FILE.html for a report.\n"
                              : fmt::format("\nWrote the report to {}.\n", command.report)));
  return 0;
}

}  // namespace wasserfit::cli
