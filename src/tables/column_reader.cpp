#include "tables/column_reader.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "linalg/parallel.hpp"
#include "wasserfit/cells.hpp"

namespace wasserfit {
namespace {

constexpr double kCellCost = 100;

// Long codes keep all their digits.
std::string respelt(std::string_view text, char decimal_mark) {
  const auto number = cells::parse_number(text, decimal_mark);
  if (!number || std::abs(*number) > 9e15) return std::string(text);
  return *number == std::floor(*number) ? std::to_string(static_cast<std::int64_t>(*number))
                                        : to_string(*number);
}

// What the spellings of one category share: 1, 01 and 1.0, or Yes and yes. 3.1 and 3.10 may be
// versions.
std::string key_of(std::string_view text) {
  const std::string plain = respelt(text, '.');
  return cells::fold_spelling(plain.find('.') == std::string::npos ? plain : text);
}

// One day above 12 settles it. With dots, the day comes first everywhere.
std::optional<bool> find_day_first(const ColumnReader& reader) {
  Index doubtful = -1;
  for (Index row = 0; row < reader.rows(); ++row) {
    const double by_day = reader.date(row, true);
    const double by_month = reader.date(row, false);
    if (std::isnan(by_day) != std::isnan(by_month)) return std::isnan(by_month);
    if (doubtful < 0 && std::abs(by_day - by_month) > 0) doubtful = row;
  }
  if (doubtful < 0) return std::nullopt;
  if (reader.text(doubtful).find('.') <= 2) return true;
  throw UnclearColumn(reader.place(doubtful) + cells::quote(reader.text(doubtful)) +
                          " may have the day or the month first",
                      UnclearColumn::Doubt::date_order);
}

}  // namespace

std::string ColumnReader::text(Index row) const {
  const Cell cell = table_.cell(row, position_);
  if (const double* number = std::get_if<double>(&cell)) return respelt(to_string(*number), '.');
  return std::string(cells::trim(std::get<std::string_view>(cell)));
}

bool ColumnReader::is_listed(const Cell& cell) const {
  return std::ranges::any_of(missing_, [&](const std::string& word) {
    const auto* text = std::get_if<std::string_view>(&cell);
    if (text != nullptr && cells::fold_spelling(cells::trim(*text)) == cells::fold_spelling(word))
      return true;
    const auto number = text != nullptr
                            ? cells::parse_number(cells::trim(*text), table_.decimal_mark)
                            : std::get<double>(cell);
    return number && number == cells::parse_number(word);
  });
}

bool ColumnReader::is_missing(Index row) const {
  const Cell cell = table_.cell(row, position_);
  const auto* text = std::get_if<std::string_view>(&cell);
  return (text != nullptr ? cells::is_missing(cells::trim(*text))
                          : std::isnan(std::get<double>(cell))) ||
         is_listed(cell);
}

bool ColumnReader::lacks_value(Index row) const {
  if (is_missing(row)) return true;
  const std::string word = cells::fold_spelling(text(row));
  return word == "none" || word == "na" || word == "nan" || word == "n/a" || word == "null" ||
         word == "-" || word == ".";
}

double ColumnReader::number(Index row) const {
  const Cell cell = table_.cell(row, position_);
  if (!missing_.empty() && is_listed(cell)) return std::nan("");
  if (const double* number = std::get_if<double>(&cell))
    return std::isinf(*number) ? std::nan("") : *number;
  const std::string_view text = cells::trim(std::get<std::string_view>(cell));
  if (const auto amount = cells::parse_amount(text, table_.decimal_mark)) return *amount;
  if (text == "True" || text == "TRUE" || text == "true") return 1;
  return text == "False" || text == "FALSE" || text == "false" ? 0 : std::nan("");
}

double ColumnReader::date(Index row, bool day_first) const {
  return is_missing(row) ? std::nan("")
                         : cells::parse_date(text(row), day_first).value_or(std::nan(""));
}

ColumnReader::Spellings ColumnReader::spellings() const {
  Spellings found{{}, {}, std::vector<Index>(rows())};
  std::unordered_map<Cell, Index> positions;
  for (Index row = 0; row < rows(); ++row) {
    Cell cell = table_.cell(row, position_);
    if (cell.index() == 0 && std::isnan(std::get<double>(cell))) cell = std::string_view();
    const auto [entry, is_new] = positions.try_emplace(cell, std::ssize(found.texts));
    if (is_new) {
      const std::string given = is_missing(row) ? "" : text(row);
      const bool has_comma = given.find(',') != std::string::npos;
      found.texts.push_back(has_comma ? respelt(given, table_.decimal_mark) : given);
      found.counts.push_back(0);
    }
    ++found.counts[found.of_row[row] = entry->second];
  }
  return found;
}

std::string ColumnReader::place(Index row) const {
  return table_.source +
         (table_.line ? ", line " + std::to_string(table_.line(row))
                      : ", row " + std::to_string(row) + " (counted from 0)") +
         ", column " + (name().empty() ? std::to_string(position_ + 1) : cells::quote(name())) +
         ": ";
}

void read_numbers(const TableView& table, std::span<TypedColumn> columns) {
  constexpr Index kStretch = 64;  // rows whose text stays in the cache
  parallel_for(std::ssize(columns), [&](Index j) { columns[j].values.resize(table.rows); });
  const Blocks blocks(table.rows,
                      kCellCost * static_cast<double>(table.rows * std::ssize(columns)));
  parallel_for(blocks, [&](Index block) {
    for (Index first = blocks[block].begin; first < blocks[block].end; first += kStretch) {
      for (TypedColumn& column : columns) {
        if (column.encoding.kind != ColumnKind::number) continue;
        const ColumnReader reader(table, column.position, column.encoding.missing);
        for (Index row = first; row < std::min(first + kStretch, blocks[block].end); ++row) {
          column.values[row] = reader.number(row);
        }
      }
    }
  });
}

void finish_numbers_or_dates(const ColumnReader& reader, TypedColumn& column) {
  ColumnEncoding& encoding = column.encoding;
  if (encoding.kind == ColumnKind::date && !encoding.day_first)
    encoding.day_first = find_day_first(reader);
  for (Index row = 0; row < reader.rows(); ++row) {
    if (encoding.kind == ColumnKind::date)
      column.values[row] = reader.date(row, encoding.day_first.value_or(true));
    if (!std::isnan(column.values[row])) continue;
    if (!reader.lacks_value(row)) {
      throw UnclearColumn(reader.place(row) + cells::quote(reader.text(row)) + " is not a " +
                              std::string(name_of(encoding.kind)),
                          UnclearColumn::Doubt::stray_word);
    }
    if (!encoding.fill)
      throw InvalidInput(reader.place(row) +
                         "the value is missing, and this model has nothing to fill it with");
    ++column.missing;
  }
}

void finish_categories(const ColumnReader::Spellings& spellings, TypedColumn& column) {
  std::unordered_map<std::string, double> positions;
  const std::vector<std::string>& categories = column.encoding.categories;
  for (std::size_t k = 0; k < categories.size(); ++k) {
    positions.emplace(key_of(categories[k]), static_cast<double>(k));
  }
  // pandas reads the category 2.50 as 2.5, and None as a missing value.
  for (std::size_t k = 0; k < categories.size(); ++k)
    positions.emplace(key_of(respelt(categories[k], '.')), static_cast<double>(k));
  if (const auto none = positions.find("none"); none != positions.end())
    positions.emplace("", none->second);
  std::vector<double> codes;
  for (std::size_t k = 0; k < spellings.texts.size(); ++k) {
    const std::string& text = spellings.texts[k];
    const auto found = positions.find(key_of(text));
    codes.push_back(found != positions.end() ? found->second : std::nan(""));
    if (text.empty()) column.missing += spellings.counts[k];
    if (found == positions.end()) {
      if (column.unseen == 0) column.first_unseen = text.empty() ? "(missing)" : text;
      column.unseen += spellings.counts[k];
    }
  }
  std::ranges::transform(spellings.of_row, column.values.begin(),
                         [&](Index k) { return codes[k]; });
}

std::vector<std::string> categories_of(const ColumnReader::Spellings& spellings) {
  std::map<std::string, std::size_t> commonest;
  for (std::size_t k = 0; k < spellings.texts.size(); ++k) {
    std::size_t& best = commonest.emplace(key_of(spellings.texts[k]), k).first->second;
    if (spellings.counts[k] > spellings.counts[best]) best = k;
  }
  std::vector<std::string> categories;
  categories.reserve(commonest.size());
  for (const auto& [folded, k] : commonest) categories.push_back(spellings.texts[k]);
  return categories;
}

void with_threads_for(const TableView& table, const std::function<void()>& body) {
  with_threads(0, kCellCost * static_cast<double>(table.rows * table.width), {}, body);
}

}  // namespace wasserfit
