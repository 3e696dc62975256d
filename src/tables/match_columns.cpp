// A table for a model that is already fitted.
#include <algorithm>
#include <unordered_map>

#include "tables/column_reader.hpp"
#include "tables/each_column.hpp"
#include "wasserfit/cells.hpp"

namespace wasserfit {
namespace {

ColumnMatch match_by_name(const TableView& table, const Schema& schema) {
  std::unordered_multimap<std::string_view, Index> positions;
  for (Index column = 0; column < table.width; ++column)
    positions.emplace(cells::trim(table.names[column]), column);
  ColumnMatch match;
  std::vector<std::string> lacking;
  for (const std::string& name : column_names(schema)) {
    const auto found = positions.find(cells::trim(name));
    if (positions.count(cells::trim(name)) > 1) find_column(table, name);  // refuses
    if (found != positions.end()) {
      match.features.push_back(found->second);
    } else {
      lacking.push_back(name);
    }
  }
  if (!lacking.empty()) {
    throw InvalidInput(table.source +
                       " lacks columns that the model needs: " + cells::quote_some(lacking));
  }
  if (schema.target_name) {
    match.target = find_column(table, *schema.target_name);
  } else if (std::ranges::count(match.features, table.width - 1) == 0) {
    match.target = table.width - 1;
  }
  return match;
}

// As pandas and R write a column of row numbers.
bool is_nameless(const TableView& table, Index column) {
  return !table.names.empty() &&
         (table.names[column].empty() || table.names[column] == "Unnamed: 0");
}

ColumnMatch match_by_position(const TableView& table, const Schema& schema, Index needed,
                              std::optional<Index> target) {
  if (!is_nameless(table, 0) && schema.table_width == table.width &&
      (!target || target == schema.target_column)) {
    return {schema.feature_columns, schema.target_column};
  }
  ColumnMatch match{{}, target};
  if (!is_nameless(table, 0) && !target && schema.target_column &&
      schema.table_width == table.width + 1) {
    for (const Index column : schema.feature_columns)
      match.features.push_back(column - (column > *schema.target_column ? 1 : 0));
    return match;
  }
  for (Index column = 0; column < table.width; ++column) {
    if (column != target && !is_nameless(table, column)) match.features.push_back(column);
  }
  if (!target && std::ssize(match.features) == needed + 1) {
    match.target = match.features.back();
    match.features.pop_back();
  }
  if (std::ssize(match.features) == needed) return match;
  throw InvalidInput(table.source + " has " + std::to_string(table.width) +
                     " columns, but the model needs " + std::to_string(needed) +
                     " features, with or without the target");
}

}  // namespace

std::optional<Index> find_column(const TableView& table, std::string_view name) {
  std::optional<Index> found;
  for (Index column = 0; column < std::ssize(table.names); ++column) {
    if (cells::trim(table.names[column]) != cells::trim(name)) continue;
    if (found)
      throw InvalidInput(table.source + " has more than one column named " + cells::quote(name) +
                         "; rename one");
    found = column;
  }
  return found;
}

std::vector<std::string> column_names(const Schema& schema) {
  if (schema.encodings.empty()) return schema.feature_names;
  std::vector<std::string> names;
  for (const ColumnEncoding& encoding : schema.encodings) {
    if (encoding.name.empty()) return {};
    names.push_back(encoding.name);
  }
  return names;
}

ColumnMatch match_columns(const TableView& table, const Schema& schema, Index features,
                          std::optional<Index> target) {
  if (table.names.empty() || column_names(schema).empty()) {
    return match_by_position(
        table, schema, schema.encodings.empty() ? features : std::ssize(schema.encodings), target);
  }
  ColumnMatch match = match_by_name(table, schema);
  if (target) match.target = target;
  return match;
}

TypedTable read_columns(const TableView& table, const Schema& schema, const ColumnMatch& match) {
  TypedTable result{table.rows};
  for (const Index position : match.features) {
    result.columns.push_back({position, schema.encodings.empty()
                                            ? ColumnEncoding{}
                                            : schema.encodings.at(result.columns.size())});
  }
  with_threads_for(table, [&] {
    read_numbers(table, result.columns);
    for_each_column(std::ssize(result.columns), [&](Index j) {
      TypedColumn& column = result.columns[j];
      const ColumnReader reader(table, column.position, column.encoding.missing);
      if (column.encoding.kind == ColumnKind::category)
        return finish_categories(reader.spellings(), column);
      finish_numbers_or_dates(reader, column);
    });
  });
  return result;
}

}  // namespace wasserfit
