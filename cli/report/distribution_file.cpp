#include <algorithm>
#include <chrono>
#include <cmath>

#include "output/csv.hpp"
#include "report/findings.hpp"

namespace wasserfit::cli {
namespace {

std::vector<double> dense_row(const Rows& rows, Index row) {
  if (!rows.is_sparse())
    return {&rows.values[row * rows.columns], &rows.values[row * rows.columns] + rows.columns};
  std::vector<double> values(rows.columns);
  for (Index k = rows.row_starts[row]; k < rows.row_starts[row + 1]; ++k)
    values[rows.column_indices[k]] = rows.values[k];
  return values;
}

// To the second. One that is beyond the calendar stays a number of days.
std::string date_text(double days) {
  using namespace std::chrono;
  if (!(days > -350000 && days < 2900000)) return fmt::to_string(days);
  const sys_seconds time{seconds(std::llround(days * 86400))};
  const sys_days midnight = floor<std::chrono::days>(time);
  const year_month_day date(midnight);
  const hh_mm_ss clock(time - midnight);
  return fmt::format("{:04}-{:02}-{:02} {:02}:{:02}:{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count());
}

std::string target_text(const Findings& findings, double target) {
  if (!findings.model.is_classifier() || findings.model.multi_label) return fmt::to_string(target);
  return to_string(findings.model.classes[static_cast<std::size_t>(target)]);
}

std::string libsvm_file(const Findings& findings, const Distribution& distribution) {
  const Rows& rows = distribution.features;
  const Index first = findings.model.schema.first_index.value_or(1);
  std::string text;
  for (Index i = 0; i < rows.count; ++i) {
    text += target_text(findings, distribution.targets[i]);
    for (Index k = rows.row_starts.at(i); k < rows.row_starts[i + 1]; ++k)
      text += fmt::format(" {}:{}", rows.column_indices[k] + first, rows.values[k]);
    text += fmt::format(" # weight {} line {}\n", distribution.weights[i],
                        findings.examples.lines[distribution.origins[i]]);
  }
  return text;
}

// A column of categories keeps its words unless the adversary has blurred them.
std::string table_file(const Findings& findings, const Distribution& distribution) {
  const Examples& examples = findings.examples;
  const Schema& schema = findings.model.schema;
  const auto is_whole = [&](const TypedColumn& column) {
    return column.encoding.kind == ColumnKind::category &&
           std::ranges::count(findings.blurred_columns, column_label(examples, column.position)) ==
               0;
  };
  std::vector<std::string> names;
  Index feature = 0;
  for (const TypedColumn& column : examples.table.columns) {
    if (is_whole(column))
      names.push_back(column.encoding.name.empty() ? std::to_string(column.position + 1)
                                                   : column.encoding.name);
    for (Index k = 0; k < column.encoding.features(); ++k, ++feature) {
      if (!is_whole(column)) names.push_back(feature_name(schema, feature));
    }
  }
  for (std::string name :
       {schema.target_name.value_or("target"), std::string("weight"), std::string("line")}) {
    while (std::ranges::count(names, name) > 0) name += '_';
    names.push_back(name);
  }
  std::string text;
  for (const std::string& name : names) text += csv_cell(name) + ',';
  text.back() = '\n';

  for (Index i = 0; i < distribution.features.count; ++i) {
    const std::vector<double> row = dense_row(distribution.features, i);
    const Index origin = distribution.origins[i];
    feature = 0;
    for (const TypedColumn& column : examples.table.columns) {
      const ColumnEncoding& encoding = column.encoding;
      if (is_whole(column)) {
        const double code = column.values[origin];
        text += csv_cell(std::isnan(code) ? "(unseen)"
                                          : encoding.categories[static_cast<std::size_t>(code)]) +
                ',';
      }
      for (Index k = 0; k < encoding.features(); ++k, ++feature) {
        if (!is_whole(column))
          text += (encoding.kind == ColumnKind::date ? date_text(row[feature])
                                                     : fmt::to_string(row[feature])) +
                  ',';
      }
    }
    text += fmt::format("{},{},{}\n", csv_cell(target_text(findings, distribution.targets[i])),
                        distribution.weights[i], examples.lines[origin]);
  }
  return text;
}

}  // namespace

std::string distribution_file(const Findings& findings, const Distribution& distribution) {
  return findings.examples.is_table ? table_file(findings, distribution)
                                    : libsvm_file(findings, distribution);
}

}  // namespace wasserfit::cli
