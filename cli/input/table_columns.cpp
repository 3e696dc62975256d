#include "input/table_columns.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "input/table.hpp"
#include "input/text.hpp"

namespace wasserfit::cli {
namespace {

constexpr const char* kDateOrderHint = "give --date-order dmy or --date-order mdy";

Index line_of(const Table& table, Index row) {
  return row < 0 ? -row : table.records.line(table.first_row + row);
}

// `rows` outlives the view, and may change along with its `rows`. A negative one is an empty line.
TableView view_of(const Table& table, const std::vector<Index>& rows, const std::string& path) {
  return {std::ssize(rows),
          table.width,
          table.names,
          [&](Index row, Index column) -> Cell {
            return rows[row] < 0 ? std::string_view() : table.cell(rows[row], column);
          },
          table.decimal_mark,
          path,
          [&](Index row) { return line_of(table, rows[row]); }};
}

Index column_for(const TableView& view, const std::string& name_or_number, std::string_view flag) {
  if (const auto column = find_column(view, name_or_number)) return *column;
  const double number = parse_number(name_or_number).value_or(0);
  if (number >= 1 && number <= static_cast<double>(view.width) && number == std::floor(number)) {
    return static_cast<Index>(number) - 1;
  }
  refuse("{} {}: {} has no such column; give a number from 1 to {}{}", flag, quote(name_or_number),
         view.source, view.width,
         view.names.empty() ? "" : ", or one of " + quote_some(view.names));
}

std::vector<double> read_weights(const Table& table, const std::vector<Index>& rows,
                                 const TableView& view, Index column) {
  std::vector<double> weights;
  for (Index k = 0; k < view.rows; ++k) {
    const std::string_view cell = table.cell(rows[k], column);
    weights.push_back(parse_amount(cell, table.decimal_mark).value_or(-1));
    if (weights.back() < 0)
      refuse("{}, line {}: the weight must be a number of at least 0, not {}", view.source,
             view.line(k), quote(cell));
  }
  return weights;
}

ColumnRules rules_for(const TableView& view, const ReadOptions& options) {
  ColumnRules rules{.missing = options.missing};
  const auto force = [&](const std::vector<std::string>& names, std::string_view flag,
                         ColumnKind kind) {
    for (const std::string& name : names) {
      if (rules.kinds.emplace(column_for(view, name, flag), kind).first->second != kind) {
        refuse("{} {}: that column already has another kind", flag, quote(name));
      }
    }
  };
  force(options.numeric, "--numeric", ColumnKind::number);
  force(options.categorical, "--categorical", ColumnKind::category);
  force(options.dates, "--date", ColumnKind::date);
  if (!options.date_order.empty()) rules.day_first = options.date_order == "dmy";
  return rules;
}

// `weight` is -1 if there is none.
void learn_features(const TableView& view, const ReadOptions& options, Index target, Index weight,
                    Examples& examples) {
  std::vector<Index> columns(view.width);
  std::iota(columns.begin(), columns.end(), 0);
  std::erase(columns, weight);
  for (const std::string& name : options.ignore)
    std::erase(columns, column_for(view, name, "--ignore"));
  if (std::erase(columns, target) == 0) {
    refuse("column {} is the target, so it cannot be ignored or be the weight; see --target",
           target + 1);
  }
  if (columns.empty())
    refuse("{} has no column but the target; if it should, give its --delimiter", examples.path);
  try {
    examples.table = learn_columns(view, columns, rules_for(view, options), examples.weights);
  } catch (const UnclearColumn& error) {
    refuse(
        "{}; {}", error.what(),
        error.doubt == UnclearColumn::Doubt::date_order
            ? kDateOrderHint
            : "correct it, give it to --missing, or give the column to --categorical or --ignore");
  }
  if (examples.table.columns.empty()) {
    const auto& [position, reason] = examples.table.unused.back();
    refuse("{} has no feature: {} is left out, as {}; --numeric or --categorical keeps a column",
           examples.path, column_label(examples, position), reason);
  }
  Schema& schema = examples.schema;
  examples.indicators = describe_features(examples.table, schema);
  if (!view.names.empty()) schema.target_name = view.names[target];
  schema.decimal_comma = view.decimal_mark == ',';
  schema.table_width = view.width;
  schema.target_column = target;
}

void read_features(const TableView& view, const ReadOptions& options, Schema schema,
                   const ColumnMatch& match, Examples& examples) {
  for (ColumnEncoding& encoding : schema.encodings) {
    if (!options.date_order.empty()) encoding.day_first = options.date_order == "dmy";
  }
  try {
    examples.table = read_columns(view, schema, match);
  } catch (const UnclearColumn& error) {
    refuse("{}; {}", error.what(),
           error.doubt == UnclearColumn::Doubt::date_order
               ? kDateOrderHint
               : "correct it, or empty the cell to have it filled in");
  }
  for (const TypedColumn& column : examples.table.columns) {
    const std::string label = column_label(examples, column.position);
    if (column.unseen > 0) {
      examples.warnings.push_back(
          fmt::format("{} has categories that the model never saw, such as {}, in {} of {} rows; "
                      "they add nothing to the score",
                      label, quote(column.first_unseen), column.unseen, examples.table.rows));
    }
    if (column.missing > 0 && column.encoding.kind != ColumnKind::category) {
      examples.notes.push_back(
          fmt::format("{} is missing in {} of {} rows, which got the training mean", label,
                      column.missing, examples.table.rows));
    }
  }
}

// A header that comes again where files were joined, and a spreadsheet's last line of totals.
void drop_rows_of_no_data(const Table& table, std::vector<Index>& rows, Examples& examples) {
  const auto repeats = std::erase_if(rows, [&](Index row) {
    Index column = 0;
    while (column < std::ssize(table.names) && table.cell(row, column) == table.names[column])
      ++column;
    return column == table.width && column > 1 && !parse_number(table.names.back());
  });
  if (repeats > 0)
    examples.notes.push_back(fmt::format("left out {} copies of the header", repeats));
  if (rows.empty()) refuse("{} has a header but no rows", examples.path);
  const std::string_view last = table.cell(rows.back(), 0);
  if (rows.size() > 2 && (fold_spelling(last) == "total" || fold_spelling(last) == "grand total") &&
      std::ranges::count(rows, last, [&](Index row) { return table.cell(row, 0); }) == 1) {
    examples.notes.push_back(
        fmt::format("left out the totals on line {}", line_of(table, rows.back())));
    rows.pop_back();
  }
}

// Without a target, a line of empty cells between others may be a row whose values are all missing.
void add_empty_rows(const Table& table, std::vector<Index>& rows) {
  const Index last = line_of(table, rows.back());
  const Index header = table.first_row > 0 ? table.records.line(table.first_row - 1) : 0;
  for (const Index line : table.records.empty_lines()) {
    if (line > header && (line < last || table.width == 1)) rows.push_back(-line);
  }
  if (rows.back() < 0)
    std::ranges::stable_sort(rows, {}, [&](Index row) { return line_of(table, row); });
}

void drop_rows_without_target(const Table& table, const ReadOptions& options, Index target,
                              std::vector<Index>& rows, Examples& examples) {
  const auto dropped = std::erase_if(rows, [&](Index row) {
    const std::string_view cell = table.cell(row, target);
    return is_missing(cell) || std::ranges::count(options.missing, cell) > 0;
  });
  if (rows.empty())
    refuse("{}: the target, {}, is missing in every row; see --target", examples.path,
           column_label(examples, target));
  if (dropped > 0)
    examples.notes.push_back(
        fmt::format("left out {} row{} with no target", dropped, dropped == 1 ? "" : "s"));
}

}  // namespace

void read_table_columns(std::string_view text, const ReadOptions& options, const Model* model,
                        Examples& examples) {
  const Table& table = examples.keep(
      read_table(text, options, model != nullptr ? model->schema : Schema(), examples));
  examples.header = table.names;
  examples.decimal_mark = table.decimal_mark;
  std::vector<Index> rows(table.rows());
  std::iota(rows.begin(), rows.end(), 0);
  drop_rows_of_no_data(table, rows, examples);
  TableView view = view_of(table, rows, examples.path);

  ColumnMatch match;
  if (!options.target.empty()) match.target = column_for(view, options.target, "--target");
  if (model != nullptr) match = match_columns(view, model->schema, model->features, match.target);
  if (model == nullptr && !match.target) match.target = table.width - 1;
  if (match.target && options.needs_target)
    drop_rows_without_target(table, options, *match.target, rows, examples);
  if (!match.target && model != nullptr && !model->schema.encodings.empty())
    add_empty_rows(table, rows);
  view.rows = std::ssize(rows);

  const Index weight = options.weight.empty() ? -1 : column_for(view, options.weight, "--weight");
  if (weight >= 0) examples.weights = read_weights(table, rows, view, weight);
  if (model == nullptr) {
    learn_features(view, options, *match.target, weight, examples);
  } else {
    read_features(view, options, model->schema, match, examples);
  }
  examples.features = *examples.keep(encode(examples.table));
  for (Index k = 0; k < view.rows; ++k) {
    examples.lines.push_back(view.line(k));
    if (match.target) examples.targets.push_back(table.cell(rows[k], *match.target));
  }
}

}  // namespace wasserfit::cli
