#include "wasserfit/fit.hpp"

#include <algorithm>

#include "commands/commands.hpp"
#include "input/table.hpp"
#include "input/targets.hpp"
#include "input/text.hpp"
#include "output/fit_report.hpp"
#include "output/streams.hpp"
#include "wasserfit/model_file.hpp"

namespace wasserfit::cli {
namespace {

double number_for(std::string_view flag, std::string_view text) {
  if (text == "inf") return infinity;
  if (const auto value = parse_number(text)) return *value;
  refuse("{} takes a number, not {}", flag, quote(text));
}

// NAME=VALUE settings, as a value for each of `count` things; 1 where none is given.
std::vector<double> by_name(std::string_view flag, const std::vector<std::string>& settings,
                            Index count, const std::function<std::string(Index)>& name_of) {
  std::vector<double> values(settings.empty() ? 0 : count, 1.0);
  for (const std::string& setting : settings) {
    const std::size_t sign = setting.rfind('=');
    if (sign == std::string::npos) refuse("{} takes NAME=VALUE, not {}", flag, quote(setting));
    const std::string name = setting.substr(0, sign);
    std::vector<std::string> others;
    while (std::ssize(others) < count && name_of(std::ssize(others)) != name) {
      others.push_back(name_of(std::ssize(others)));
    }
    if (std::ssize(others) == count)
      refuse("{}: {} is not among {}", flag, quote(name), quote_some(others));
    values[others.size()] = number_for(flag, setting.substr(sign + 1));
  }
  return values;
}

std::vector<double> read_cost_matrix(const std::string& path) {
  Examples source;
  source.path = path;
  const Table table = read_table(read_text(path, "UTF-8"), {}, {}, source);
  std::vector<double> entries;
  for (Index i = 0; i < table.rows() * table.width; ++i) {
    const std::string_view cell = table.cell(i / table.width, i % table.width);
    const auto entry = parse_number(cell, table.decimal_mark);
    if (!entry) refuse("{}: {} is not a number", path, quote(cell));
    entries.push_back(*entry);
  }
  return entries;
}

ClassWeight class_weight(const std::vector<std::string>& settings, const Classes& classes) {
  if (settings == std::vector<std::string>{"balanced"}) return {.balanced = true};
  const std::vector<Label> names =
      classes.multi_label ? std::vector<Label>{0.0, 1.0} : classes.names;
  return {.values = by_name("--class-weight", settings, std::ssize(names),
                            [&](Index k) { return to_string(names[k]); })};
}

// Sets the loss and the task, each from the other or else from the data, and says why if it
// guessed.
std::string choose_loss(const FitCommand& command, const Examples& examples, Options& options) {
  const LossParameters& parameters = command.loss_parameters;
  const bool has_pieces = !parameters.slopes.empty() || !parameters.offsets.empty();
  std::string loss = command.loss.empty() && has_pieces ? "piecewise_affine" : command.loss;
  if (!command.task.empty()) {
    options.task = task_from_name(command.task);
  } else if (!loss.empty()) {
    options.task = task_of(loss_from_name(loss));
  }
  std::string reason;
  if (!options.task) {
    const TaskGuess guess = guess_task(examples);
    options.task = guess.task;
    reason = guess.reason;
  }
  if (loss.empty()) loss = options.task == Task::classification ? Logistic::name : Squared::name;
  options.loss = loss_from_name(loss, parameters);

  const LossParameters used = parameters_of(options.loss);
  if (used.delta != parameters.delta || used.epsilon != parameters.epsilon ||
      used.quantile != parameters.quantile || used.slopes != parameters.slopes) {
    refuse(
        "the {} loss does not take that parameter: --delta is for --loss huber, --epsilon for "
        "epsilon_insensitive, --quantile for pinball and --slopes for piecewise_affine",
        loss);
  }
  return reason;
}

Fit fit_examples(const FitCommand& command, const Examples& examples, Options options) {
  Classes classes;
  std::vector<double> targets;
  if (options.task == Task::classification) {
    classes = find_classes(examples);
    if (const auto doubt = doubt_about(classes, examples)) write_message("warning", *doubt);
    targets.assign(classes.codes.begin(), classes.codes.end());
    options.class_weight = class_weight(command.class_weights, classes);
  } else {
    if (!command.class_weights.empty()) refuse("--class-weight is for classification only");
    targets = numeric_targets(examples);
  }
  const Index features =
      std::visit([](const auto& view) { return view.columns; }, examples.features);
  options.feature_costs = by_name("--feature-cost", command.feature_costs, features,
                                  [&](Index j) { return feature_name(examples.schema, j); });
  options.standardize = command.standardize.value_or(examples.is_table);
  ProgressLine progress(command.verbose);
  options.progress = [&](const Progress& now) { progress.show(now); };
  Fit result = fit({examples.features, targets, examples.weights,
                    classes.multi_label ? std::ssize(classes.names) : 0, classes.names},
                   options);
  result.model.schema = examples.schema;
  return result;
}

}  // namespace

int run(const FitCommand& command) {
  if (command.output == "-") refuse("-o takes a file for the model; --json prints the result");
  check_output_path(command.output, {command.data.path, command.feature_cost_matrix});
  Options options = command.options;
  if (command.radius != "auto") options.radius = number_for("--radius", command.radius);
  options.metric = metric_from_name(command.metric);
  if (!command.feature_cost_matrix.empty()) {
    options.feature_cost_matrix = read_cost_matrix(command.feature_cost_matrix);
  }
  const Examples examples = read_examples(command.data);
  const std::string task_reason = choose_loss(command, examples, options);
  const Fit result = fit_examples(command, examples, options);

  if (!command.output.empty()) without_interrupts([&] { save(result, command.output); });
  if (command.json) {
    write_result(fit_json(result, examples));
    for (const std::string& note : examples.notes) write_message("note", note);
  } else {
    write_result(fit_summary(result, examples, task_reason) +
                 (command.output.empty()
                      ? "\nAdd -o MODEL to save the model.\n"
                      : fmt::format("\nSaved the model to {}.\n", command.output)));
  }
  for (const Warning& warning : result.summary.warnings) write_message("warning", warning.message);
  return result.summary.converged() ? 0 : 1;
}

}  // namespace wasserfit::cli
