// The guesses at what a column holds. docs/tables.md lists them for users.
#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "tables/column_reader.hpp"
#include "tables/each_column.hpp"
#include "tables/fill.hpp"
#include "wasserfit/cells.hpp"

namespace wasserfit {
namespace {

constexpr Index kFewValues = 10;

struct Survey {
  Index numbers = 0;
  bool whole = true;
  std::vector<Index> word_rows;  // up to the first few, unless there are numbers too

  Survey(const ColumnReader& reader, const std::vector<double>& values) {
    for (const double value : values) {
      numbers += std::isnan(value) ? 0 : 1;
      whole = whole && !(std::abs(value - std::floor(value)) > 0);
    }
    for (Index row = 0; row < reader.rows() && (numbers > 0 || word_rows.size() < 100); ++row) {
      if (std::isnan(values[row]) && !reader.lacks_value(row)) word_rows.push_back(row);
    }
  }
};

Index count_distinct(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  return std::unique(values.begin(), values.end()) - values.begin();
}

bool sounds_like_identifier(const std::string& name) {
  constexpr std::array<std::string_view, 10> kNames = {
      "id", "index", "idx", "row", "rowid", "rownames", "row.names", "#", "no", "nr"};
  const std::string folded = cells::fold_spelling(name);
  return std::ranges::count(kNames, folded) > 0 || folded.starts_with("unnamed: ") ||
         name.ends_with("Id") ||
         (name.ends_with("ID") && name.size() > 2 && name[name.size() - 3] >= 'a') ||
         folded.ends_with("_id") || folded.ends_with(" id") || folded.ends_with(".id");
}

bool counts_rows(const std::vector<double>& values) {
  const auto breaks = [](double before, double after) { return after != before + 1; };
  return (values[0] == 0 || values[0] == 1) &&
         std::ranges::adjacent_find(values, breaks) == values.end();
}

// Why whole numbers are no feature, if they are not.
std::string judge_whole_numbers(const ColumnReader& reader, const std::vector<double>& values,
                                bool may_count_rows) {
  const bool named = sounds_like_identifier(reader.name());
  if ((named || (may_count_rows && reader.rows() >= kFewValues)) && counts_rows(values))
    return "it numbers the rows";
  return named && 10 * count_distinct(values) >= 9 * reader.rows() ? "it is an identifier" : "";
}

// Words among numbers are slips, unless they are common and the numbers are codes or a few grades.
bool has_stray_words(const ColumnReader& reader, const Survey& survey,
                     const std::vector<double>& values) {
  const Index words = std::ssize(survey.word_rows);
  if (words >= survey.numbers) return false;
  if (!survey.whole || words <= std::max<Index>(1, survey.numbers / 50)) return true;
  std::set<std::string> distinct;
  for (const Index row : survey.word_rows) distinct.insert(reader.text(row));
  if (std::ssize(distinct) > 2 * kFewValues) return false;
  const auto has_digit = [](const std::string& word) {
    return word.find_first_of("0123456789") != std::string::npos;
  };
  return count_distinct(values) > kFewValues ||
         (10 * words < survey.numbers && !std::ranges::all_of(distinct, has_digit));
}

bool holds_dates(const ColumnReader& reader, const Survey& survey) {
  const Index dates = std::ranges::count_if(survey.word_rows, [&](Index row) {
    return !std::isnan(reader.date(row, true)) || !std::isnan(reader.date(row, false));
  });
  return 2 * dates > std::ssize(survey.word_rows) + survey.numbers;
}

// 20300213 could be any number, so the name must say that it is a date.
bool holds_compact_dates(const ColumnReader& reader) {
  if (cells::fold_spelling(reader.name()).find("date") == std::string::npos) return false;
  for (Index row = 0; row < reader.rows(); ++row) {
    if (std::isnan(reader.date(row, true)) && !reader.lacks_value(row)) return false;
  }
  return true;
}

bool is_nearly_unique(const ColumnReader::Spellings& spellings,
                      const std::vector<std::string>& categories) {
  Index present = 0;
  for (std::size_t k = 0; k < spellings.texts.size(); ++k)
    present += spellings.texts[k].empty() ? 0 : spellings.counts[k];
  const Index distinct = std::ssize(categories) - (categories[0].empty() ? 1 : 0);
  return distinct > 2 * kFewValues ? 2 * distinct > present
                                   : distinct >= 5 && 10 * distinct >= 9 * present;
}

// Returns why the column is left out, if it is.
std::string learn_column(const ColumnReader& reader, const ColumnRules& rules, bool may_count_rows,
                         std::span<const double> weights, TypedColumn& column) {
  ColumnEncoding& encoding = column.encoding;
  const Survey survey(reader, column.values);
  const bool guessing = !rules.kinds.contains(column.position);
  if (survey.numbers == 0 && survey.word_rows.empty()) return "it is empty";
  if (!guessing) {
    encoding.kind = rules.kinds.at(column.position);
  } else if (survey.word_rows.empty()) {
    std::string reason =
        survey.whole ? judge_whole_numbers(reader, column.values, may_count_rows) : "";
    if (!reason.empty()) return reason;
    if (survey.whole && holds_compact_dates(reader)) encoding.kind = ColumnKind::date;
  } else if (holds_dates(reader, survey)) {
    encoding.kind = ColumnKind::date;
  } else if (!has_stray_words(reader, survey, column.values)) {
    encoding.kind = ColumnKind::category;
  }

  if (encoding.kind == ColumnKind::category) {
    const ColumnReader::Spellings spellings = reader.spellings();
    encoding.categories = categories_of(spellings);
    if (guessing && is_nearly_unique(spellings, encoding.categories))
      return "its text is nearly unique";
    finish_categories(spellings, column);
    return "";
  }
  if (encoding.kind == ColumnKind::date) encoding.day_first = rules.day_first;
  encoding.fill = 0;
  finish_numbers_or_dates(reader, column);
  encoding.fill = mean_of_present(column.values, {}, weights);
  return "";
}

}  // namespace

TypedTable learn_columns(const TableView& table, const std::vector<Index>& columns,
                         const ColumnRules& rules, std::span<const double> weights) {
  if (table.rows == 0) throw InvalidInput(table.source + " has no rows");
  if (!weights.empty() && std::ssize(weights) != table.rows)
    throw InvalidInput("expected one weight a row");
  std::vector<TypedColumn> typed;
  for (const Index position : columns) {
    if (position < 0 || position >= table.width)
      throw InvalidInput("a column lies outside the table");
    typed.push_back(
        {position,
         {.name = ColumnReader(table, position, rules.missing).name(), .missing = rules.missing}});
  }
  std::vector<std::string> reasons(typed.size());
  with_threads_for(table, [&] {
    read_numbers(table, typed);
    for_each_column(std::ssize(typed), [&](Index j) {
      if (rules.kinds.contains(columns[j]) && !table.names.empty() &&
          typed[j].encoding.name.empty()) {
        throw InvalidInput(table.source + ": column " + std::to_string(columns[j] + 1) +
                           " needs a name to be a feature");
      }
      const bool may_count_rows = columns[j] == 0 && typed.size() > 1;
      reasons[j] = !table.names.empty() && typed[j].encoding.name.empty()
                       ? "it has no name"
                       : learn_column({table, columns[j], rules.missing}, rules, may_count_rows,
                                      weights, typed[j]);
    });
  });
  TypedTable result{table.rows};
  std::set<std::string> names;
  for (std::size_t j = 0; j < typed.size(); ++j) {
    if (!reasons[j].empty()) {
      result.unused.push_back({columns[j], reasons[j]});
      continue;
    }
    const std::string& name = typed[j].encoding.name;
    if (!name.empty() && !names.insert(name).second) find_column(table, name);  // refuses
    result.columns.push_back(std::move(typed[j]));
  }
  return result;
}

}  // namespace wasserfit
