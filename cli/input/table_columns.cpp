#include "input/table_columns.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "input/table.hpp"
#include "input/text.hpp"

namespace wasserfit::cli {
namespace {

struct Roles {
  std::vector<Index> features;
  std::optional<Index> target;
};

// As pandas and R write a column of row numbers.
bool is_nameless(const std::string& name) { return name.empty() || name == "Unnamed: 0"; }

class Columns {
 public:
  Columns(const Table& table, const std::string& path) : table_(table), path_(path) {
    for (Index column = 0; column < std::ssize(table.names); ++column) {
      positions_.emplace(table.names[column], column);
    }
  }

  [[nodiscard]] std::optional<Index> named(const std::string& name) const {
    const auto found = positions_.find(name);
    if (found == positions_.end()) return std::nullopt;
    if (positions_.count(name) > 1) {
      refuse("{} has more than one column named {}; rename one", path_, quote(name));
    }
    return found->second;
  }

  [[nodiscard]] Index find(const std::string& name_or_number, std::string_view flag) const {
    if (const auto column = named(name_or_number)) return *column;
    const double number = parse_number(name_or_number).value_or(0);
    if (number >= 1 && number <= static_cast<double>(table_.width) &&
        number == std::floor(number)) {
      return static_cast<Index>(number) - 1;
    }
    refuse("{} {}: {} has no such column; give a number from 1 to {}{}", flag,
           quote(name_or_number), path_, table_.width,
           table_.names.empty() ? "" : ", or one of " + quote_some(table_.names));
  }

  /// Row after row.
  [[nodiscard]] std::vector<double> numbers(const std::vector<Index>& columns) const {
    const Index width = std::ssize(columns);
    std::vector<double> values(table_.rows() * width);
#pragma omp parallel for if (values.size() > 100000)
    for (Index row = 0; row < table_.rows(); ++row) {
      for (Index j = 0; j < width; ++j) {
        values[row * width + j] = number(table_.cell(row, columns[j]));
      }
    }
    const Index bad =
        std::ranges::find_if(values, [](double x) { return std::isnan(x); }) - values.begin();
    if (bad < std::ssize(values)) refuse_cell(bad / width, columns[bad % width]);
    return values;
  }

 private:
  [[nodiscard]] double number(std::string_view cell) const {
    if (const auto value = parse_number(cell, table_.decimal_mark)) return *value;
    if (cell == "True" || cell == "TRUE" || cell == "true") return 1;
    return cell == "False" || cell == "FALSE" || cell == "false" ? 0 : std::nan("");
  }

  [[noreturn]] void refuse_cell(Index row, Index column) const {
    const std::string_view cell = table_.cell(row, column);
    refuse(
        "{}, line {}, column {}: {}; correct it, or if the column is no feature, give it to "
        "--ignore or --target",
        path_, table_.records.line(table_.first_row + row),
        table_.names.empty() ? std::to_string(column + 1) : quote(table_.names[column]),
        is_missing(cell) ? "the value is missing" : quote(cell) + " is not a number");
  }

  const Table& table_;
  const std::string& path_;
  std::unordered_multimap<std::string_view, Index> positions_;
};

Roles roles_for_fit(const Table& table, const Columns& columns, const ReadOptions& options,
                    Examples& examples) {
  std::vector<bool> taken(table.width);
  for (const std::string& name : options.ignore) taken[columns.find(name, "--ignore")] = true;
  if (!options.weight.empty()) {
    const Index weight = columns.find(options.weight, "--weight");
    examples.weights = columns.numbers({weight});
    taken[weight] = true;
  }
  Roles roles;
  roles.target =
      options.target.empty() ? table.width - 1 : columns.find(options.target, "--target");
  if (taken[*roles.target]) {
    refuse("column {} is the target, so it cannot be ignored or be the weight; see --target",
           *roles.target + 1);
  }
  for (Index column = 0; column < table.width; ++column) {
    if (taken[column] || column == roles.target) continue;
    if (!table.names.empty()) {
      const std::string& name = table.names[column];
      if (is_nameless(name)) {
        examples.notes.push_back(fmt::format("left out column {}, which has no name", column + 1));
        continue;
      }
      examples.schema.feature_names.push_back(table.names[*columns.named(name)]);
    }
    roles.features.push_back(column);
  }
  if (roles.features.empty()) {
    refuse("{} has no column but the target; if it should, give its --delimiter", examples.path);
  }
  if (!table.names.empty()) examples.schema.target_name = table.names[*roles.target];
  examples.schema.table_width = table.width;
  examples.schema.feature_columns = roles.features;
  examples.schema.target_column = roles.target;
  return roles;
}

Roles roles_by_name(const Table& table, const Columns& columns, const Schema& schema,
                    const std::string& path) {
  Roles roles;
  std::vector<std::string> lacking;
  for (const std::string& name : schema.feature_names) {
    if (const auto column = columns.named(name)) {
      roles.features.push_back(*column);
    } else {
      lacking.push_back(name);
    }
  }
  if (!lacking.empty())
    refuse("{} lacks columns that the model needs: {}", path, quote_some(lacking));
  if (schema.target_name) {
    roles.target = columns.named(*schema.target_name);
  } else if (std::ranges::count(roles.features, table.width - 1) == 0) {
    roles.target = table.width - 1;
  }
  return roles;
}

// As in the training table, with or without its target; or else the features and then the target.
Roles roles_by_position(const Table& table, const Model& model, std::optional<Index> target,
                        const std::string& path) {
  const Schema& schema = model.schema;
  const bool numbered = !table.names.empty() && is_nameless(table.names[0]);
  if (!numbered && !target && schema.table_width == table.width)
    return {schema.feature_columns, schema.target_column};
  Roles roles{schema.feature_columns, target};
  if (!numbered && !target && schema.target_column && schema.table_width == table.width + 1) {
    for (Index& column : roles.features) column -= column > *schema.target_column ? 1 : 0;
    return roles;
  }
  if (!numbered && schema.table_width == table.width && target == schema.target_column)
    return roles;
  roles.features.clear();
  for (Index column = 0; column < table.width; ++column) {
    if (column != target && (table.names.empty() || !is_nameless(table.names[column])))
      roles.features.push_back(column);
  }
  if (!target && std::ssize(roles.features) == model.features + 1) {
    roles.target = roles.features.back();
    roles.features.pop_back();
  }
  if (std::ssize(roles.features) != model.features) {
    refuse("{} has {} columns, but the model needs {} features, with or without the target", path,
           table.width, model.features);
  }
  return roles;
}

Roles roles_for_model(const Table& table, const Columns& columns, const ReadOptions& options,
                      const Model& model, const std::string& path) {
  std::optional<Index> target;
  if (!options.target.empty()) target = columns.find(options.target, "--target");
  if (table.names.empty() || model.schema.feature_names.empty()) {
    return roles_by_position(table, model, target, path);
  }
  Roles roles = roles_by_name(table, columns, model.schema, path);
  if (target) roles.target = target;
  return roles;
}

}  // namespace

void read_table_columns(std::string_view text, const ReadOptions& options, const Model* model,
                        Examples& examples) {
  const Table& table = examples.keep(read_table(
      text, options, model != nullptr ? model->schema.feature_names : std::vector<std::string>(),
      examples));
  const Columns columns(table, examples.path);
  const Roles roles = model != nullptr
                          ? roles_for_model(table, columns, options, *model, examples.path)
                          : roles_for_fit(table, columns, options, examples);
  examples.features = DenseView<double>{examples.keep(columns.numbers(roles.features)).data(),
                                        table.rows(), std::ssize(roles.features)};
  examples.decimal_mark = table.decimal_mark;
  for (Index row = 0; row < table.rows(); ++row) {
    examples.lines.push_back(table.records.line(table.first_row + row));
    if (roles.target) examples.targets.push_back(table.cell(row, *roles.target));
  }
}

}  // namespace wasserfit::cli
