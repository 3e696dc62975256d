#include "input/table.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "input/text.hpp"

namespace wasserfit::cli {
namespace {

constexpr Index kSampleRows = 40;

bool is_number(std::string_view cell) { return parse_amount(cell) || parse_amount(cell, ','); }

// How many of the first rows it parts into one and the same number of cells, if most are parted.
Index count_even_rows(std::string_view text, char delimiter) {
  const Records sample(text.substr(0, 1 << 22), delimiter, kSampleRows);
  std::map<Index, Index> rows_by_width;
  Index parted = 0;
  Index most = 0;
  for (Index row = 0; row < sample.size(); ++row) {
    if (sample.width(row) == 1) continue;
    ++parted;
    most = std::max(most, ++rows_by_width[sample.width(row)]);
  }
  return 2 * parted >= sample.size() ? most : 0;
}

// The first of equals wins. The comma comes late because it may be a decimal mark.
char find_delimiter(std::string_view text, const std::string& given) {
  if (given == "tab" || given == "\\t") return '\t';
  if (given.size() == 1) return given[0];
  if (!given.empty()) refuse("--delimiter takes one character or 'tab', not {}", quote(given));
  char best = 0;
  Index most = 0;
  for (const char delimiter : {'\t', ';', '|', ','}) {
    const Index rows = count_even_rows(text, delimiter);
    if (rows > most) best = delimiter;
    most = std::max(most, rows);
  }
  if (most > 0) return best;
  return count_even_rows(text, ' ') > 0 ? ' ' : ',';
}

bool has_numbers(const Records& records, Index row) {
  for (Index column = 0; column < records.width(row); ++column) {
    if (is_number(records.cell(row, column))) return true;
  }
  return false;
}

// A title is a lone text above wider rows, a comment, or any narrower row above a clear header.
Index count_titles(const Records& records) {
  constexpr Index kMostTitles = 10;
  const Index usual = records.width(records.size() - 1);
  for (Index row = 0, widest = 0; row < std::min(kMostTitles, records.size() - 1) && widest < usual;
       ++row) {
    const Index width = records.filled_width(row);
    if (row > 0 && width == usual && !has_numbers(records, row) && has_numbers(records, row + 1))
      return row;
    widest = std::max(widest, width);
  }
  const auto is_title = [&](Index row) {
    const std::string_view first = records.cell(row, 0);
    if (first.starts_with('#') && records.width(row) != usual) return true;
    return usual > 1 && records.filled_width(row) == 1 && !is_number(first);
  };
  Index titles = 0;
  while (titles + 1 < records.size() && is_title(titles)) ++titles;
  return titles;
}

// Categories come again further down, and names do not, unless the whole header does.
bool has_recurring_text(const Table& table, Index width) {
  std::set<Index> recurring;
  for (Index row = 1; row < std::min<Index>(table.rows(), 1000); ++row) {
    std::vector<Index> same;
    for (Index column = 0; column < width; ++column) {
      if (table.cell(row, column) == table.cell(0, column)) same.push_back(column);
    }
    if (std::ssize(same) < width || width == 1) recurring.insert(same.begin(), same.end());
  }
  return 2 * std::ssize(recurring) >= width;
}

// Whether some column has fractions in all its first rows but the very first.
bool has_fractions_below(const Table& table) {
  for (Index column = 0; column < table.width; ++column) {
    Index row = 1;
    while (row < std::min<Index>(table.rows(), 6) &&
           table.cell(row, column).find_first_of(".,") != std::string_view::npos)
      ++row;
    if (row == 6) return true;
  }
  return false;
}

// Whether the first row has text that no other row has in that column.
bool has_unique_text(const Table& table, Index width) {
  for (Index column = 0; column < width; ++column) {
    const std::string_view cell = table.cell(0, column);
    if (is_number(cell) || is_missing(cell)) continue;
    Index row = 1;
    while (row < table.rows() && table.cell(row, column) != cell) ++row;
    if (row == table.rows() && row > 2) return true;
  }
  return false;
}

bool has_header(const Table& table, const Schema& known, const std::string& path) {
  const Index width = table.records.filled_width(table.first_row);
  std::set<std::string_view> cells;
  Index words = 0;  // above numbers
  Index numbers = 0;
  bool counts_up = true;
  std::optional<double> previous;
  for (Index column = 0; column < width; ++column) {
    const std::string_view cell = table.cell(0, column);
    cells.insert(cell);
    if (is_number(cell)) {
      ++numbers;
      const double value = parse_number(cell).value_or(0);
      counts_up = counts_up && (!previous || value == *previous + 1);
      previous = value;
    } else if (!is_missing(cell) && (table.rows() == 1 || is_number(table.cell(1, column)))) {
      ++words;
    }
  }
  const auto is_there = [&](const std::string& name) { return cells.contains(name); };
  const std::vector<std::string> known_names = column_names(known);
  if (!known_names.empty() && std::ranges::all_of(known_names, is_there)) return true;
  const auto has_category = [&](const ColumnEncoding& encoding) {
    return std::ranges::any_of(encoding.categories, [&](const std::string& name) {
      return !name.empty() && is_there(name);
    });
  };
  if (words == 0 && known_names.empty() && std::ranges::any_of(known.encodings, has_category))
    return false;
  if (numbers == 0) return words > 0 || !has_recurring_text(table, width);
  if (table.rows() == 1) return false;
  if (words == 0 && counts_up && numbers > 1 && has_unique_text(table, width)) return true;
  // pandas numbers the columns of an array from 0.
  if (words == 0) {
    return counts_up && previous == static_cast<double>(numbers - 1) && numbers >= width - 1 &&
           (numbers > 3 || (numbers > 1 && has_fractions_below(table)));
  }
  if (words >= numbers || counts_up) return true;
  refuse(
      "{}, line {}: this has both numbers and words; say whether it names the columns with "
      "--header or --no-header",
      path, table.records.line(table.first_row));
}

// A first row of data may end in missing values.
Index width_without_header(const Table& table) {
  Index widest = 0;
  for (Index row = table.first_row; row < table.records.size(); ++row)
    widest = std::max(widest, table.records.filled_width(row));
  return std::min(widest, table.records.width(table.first_row));
}

// R's write.table puts no name above its row numbers.
bool has_unnamed_row_numbers(const Table& table) {
  for (Index row = 0; row < table.rows(); ++row) {
    if (table.records.width(table.first_row + row) != table.width + 1 ||
        table.cell(row, 0) != std::to_string(row + 1))
      return false;
  }
  return table.rows() > 1;
}

void check_widths(const Table& table, const std::string& path) {
  const Records& records = table.records;
  for (Index row = table.first_row; row < records.size(); ++row) {
    if (records.filled_width(row) <= table.width && records.width(row) >= table.width) continue;
    refuse("{}, line {}: {} values, but the table has {} columns{}", path, records.line(row),
           records.filled_width(row), table.width,
           row <= table.first_row + 1 ? "; if a title stands above the header, give --skip" : "");
  }
}

// 1,234 may be either kind of number, so it takes a value such as 0,5 or 1,234.5 to decide.
char find_decimal_mark(const Table& table, const Schema& known, const std::string& path) {
  std::string doubt;
  Index points = 0;
  Index commas = 0;
  for (Index row = 0; row < table.rows() && (row < kSampleRows || points + commas == 0); ++row) {
    for (Index column = 0; column < table.width; ++column) {
      const std::string_view cell = table.cell(row, column);
      if (std::ranges::none_of(cell, [](char letter) { return letter == '.' || letter == ','; }))
        continue;
      const bool with_point = parse_amount(cell, '.').has_value();
      const bool with_comma = parse_amount(cell, ',').has_value();
      if (with_point != with_comma) ++(with_point ? points : commas);
      // Semicolons go with decimal commas, so there 1.234 is in doubt too.
      if (with_point && doubt.empty() &&
          (table.delimiter == ';' || cell.find(',') != std::string_view::npos)) {
        doubt = fmt::format("line {}: {}", table.records.line(table.first_row + row), quote(cell));
      }
    }
  }
  if (points + commas > 0)
    return points > commas || (points > 0 && table.delimiter == ',') ? '.' : ',';
  if (doubt.empty() || known.decimal_comma) return known.decimal_comma ? ',' : '.';
  refuse(
      "{}, {} may have a decimal mark or a thousands separator; name the decimal mark with "
      "--decimal , or --decimal .",
      path, doubt);
}

}  // namespace

Table read_table(std::string_view text, const ReadOptions& options, const Schema& known,
                 Examples& examples) {
  const std::string& path = examples.path;
  std::string_view rest = text;
  for (Index line = 0; line < options.skip && !rest.empty(); ++line) take_line(rest);
  const char delimiter = find_delimiter(rest, options.delimiter);
  Table table{.records = Records(rest, delimiter, std::numeric_limits<Index>::max(), options.skip),
              .delimiter = delimiter};
  const Records& records = table.records;
  if (const auto line = records.open_quote()) {
    refuse("{}, line {}: a quotation mark is never closed", path, *line);
  }
  if (records.size() == 0) refuse("{} has no rows", path);
  if (const auto& lines = records.swallowing_lines(); !lines.empty()) {
    examples.warnings.push_back(
        fmt::format("{}, line {}: a quoted value holds what look like whole rows; if so, remove "
                    "the stray quotation marks",
                    path, lines[0]));
  }

  table.first_row = count_titles(records);
  if (table.first_row > 0) {
    examples.notes.push_back(
        fmt::format("skipped the title above line {}", records.line(table.first_row)));
  }
  table.width = records.filled_width(table.first_row);
  if (options.header ? *options.header : has_header(table, known, path)) {
    for (Index column = 0; column < table.width; ++column) {
      table.names.emplace_back(table.cell(0, column));
    }
    ++table.first_row;
    if (has_unnamed_row_numbers(table)) {
      table.names.insert(table.names.begin(), "");
      ++table.width;
    }
  } else {
    table.width = width_without_header(table);
  }
  if (table.rows() == 0) refuse("{} has a header but no rows", path);
  check_widths(table, path);
  table.decimal_mark =
      options.decimal.empty() ? find_decimal_mark(table, known, path) : options.decimal[0];
  return table;
}

}  // namespace wasserfit::cli
