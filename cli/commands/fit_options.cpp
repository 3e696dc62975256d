#include "commands/fit_options.hpp"

#include "commands/kernel_flags.hpp"
#include "commands/loss_flags.hpp"
#include "commands/network_flags.hpp"
#include "input/table.hpp"
#include "input/text.hpp"

namespace wasserfit::cli {
namespace {

// NAME=VALUE settings, as a value for each of `count` things; where none is given, the one in
// `values`, or 1.
std::vector<double> by_name(std::string_view flag, const std::vector<std::string>& settings,
                            Index count, const std::function<std::string(Index)>& name_of,
                            const std::vector<std::string>& aliases = {},
                            std::vector<double> values = {}) {
  if (!settings.empty()) values.resize(count, 1.0);
  for (const std::string& setting : settings) {
    const std::size_t sign = setting.rfind('=');
    if (sign == std::string::npos) refuse("{} takes NAME=VALUE, not {}", flag, quote(setting));
    const std::string name = setting.substr(0, sign);
    const double value = number_for(flag, setting.substr(sign + 1));
    std::vector<std::string> others;
    for (Index k = 0; k < count; ++k) {
      if (name_of(k) == name || (!aliases.empty() && aliases[k] == name)) {
        values[k] = value;
      } else {
        others.push_back(name_of(k));
      }
    }
    if (std::ssize(others) == count)
      refuse("{}: {} is not among {}", flag, quote(name), quote_some(others));
  }
  return values;
}

std::vector<double> read_matrix(const std::string& path, const Examples& examples) {
  if (path.empty()) return {};
  Examples source;
  source.path = path;
  const Table table = read_table(as_text(read_bytes(path), path, "UTF-8"), {}, {}, source);
  const Index columns = examples.feature_count();
  if (table.width != columns)
    refuse("{} has {} columns, but the data has {} features", path, table.width, columns);
  for (Index j = 0; j < std::ssize(table.names); ++j) {
    const std::string name = feature_name(examples.schema, j);
    if (table.names[j] != name)
      refuse(
          "{}: column {} is {}, but must be for the feature {}; reorder the columns, or drop the "
          "header",
          path, j + 1, quote(table.names[j]), quote(name));
  }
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

}  // namespace

double number_for(std::string_view flag, std::string_view text) {
  if (text == "inf") return infinity;
  if (const auto value = parse_number(text)) return *value;
  refuse("{} takes a number, not {}", flag, quote(text));
}

std::string choose_loss(const FitCommand& command, const Examples& examples, Options& options) {
  if (!command.task.empty()) {
    options.task = task_from_name(command.task);
  } else if (!command.loss.name.empty()) {
    options.task = task_of(loss_from_name(command.loss.name));
  }
  std::string reason;
  if (!options.task) {
    const TaskGuess guess = guess_task(examples);
    options.task = guess.task;
    reason = guess.reason;
  }
  const Loss usual = options.task == Task::classification ? Loss(Logistic{}) : Squared{};
  options.loss = loss_for(command.loss, usual, !command.support.empty());
  return reason;
}

Options early_options(const FitCommand& command) {
  Options options = command.options;
  if (command.radius == "auto" || command.radius == "profile") {
    options.radius_rule = radius_rule_from_name(command.radius);
  } else if (!command.radius.empty()) {
    options.radius = number_for("--radius", command.radius);
  }
  options.label_cost = command.label_cost.value_or(infinity);
  options.metric = metric_from_name(command.metric);
  options.radius_space = radius_space_from_name(command.kernel.space);
  if (const auto kernels = parse_kernels(command.kernel); !kernels.empty())
    options.kernel = kernels[0];
  options.tol = command.tol.value_or(options.tol);
  options.max_iter = command.max_iter.value_or(options.max_iter);
  add_network(command, options);
  if (options.network) return options;
  const auto& [alpha, penalty, tikhonov] = command.classical;
  if (alpha || !penalty.empty() || !tikhonov.empty() || !command.search.alphas.empty()) {
    if (!command.radius.empty() || command.label_cost)
      refuse(
          "--radius and --label-cost are for a robust model, and --alpha and --penalty for a "
          "classical one");
    options.regularization = {alpha.value_or(1),
                              penalty_from_name(penalty.empty() ? "l2" : penalty)};
  }
  return options;
}

std::vector<std::string> source_columns(const Examples& examples) {
  std::vector<std::string> columns;
  for (const TypedColumn& column : examples.table.columns) {
    const std::string& name = column.encoding.name;
    columns.insert(columns.end(), column.encoding.features(),
                   name.empty() ? std::to_string(column.position + 1) : name);
  }
  return columns;
}

std::vector<double> feature_costs(const std::vector<std::string>& settings,
                                  const Examples& examples, const Schema& schema,
                                  std::vector<double> earlier) {
  return by_name(
      "--feature-cost", settings, examples.feature_count(),
      [&](Index j) { return feature_name(schema, j); }, source_columns(examples),
      std::move(earlier));
}

void add_named_options(const FitCommand& command, const Examples& examples, const Classes& classes,
                       Options& options) {
  if (options.task == Task::regression && !command.class_weights.empty())
    refuse("--class-weight is for classification only");
  options.class_weight = class_weight(command.class_weights, classes);
  options.feature_costs = feature_costs(command.feature_costs, examples, examples.schema);
  options.feature_cost_matrix = read_matrix(command.feature_cost_matrix, examples);
  if (options.regularization)
    options.regularization->tikhonov = read_matrix(command.classical.tikhonov, examples);
  options.standardize = command.standardize.value_or(
      examples.is_table && !(options.kernel && options.kernel->is_precomputed()));
  options.indicators = examples.indicators;
}

}  // namespace wasserfit::cli
