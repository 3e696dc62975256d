// What the text in a table's cell means. Text is UTF-8, and no locale is consulted.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace wasserfit::cells {

inline bool is_space(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }
std::string_view trim(std::string_view text);

/// Whether it is a usual way to write that a value is missing.
bool is_missing(std::string_view text);

/// The whole text as a finite number.
std::optional<double> parse_number(std::string_view text, char decimal_mark = '.');

/// The same, also with thousands separators, a currency sign or a per cent sign (5% is 0.05).
std::optional<double> parse_amount(std::string_view text, char decimal_mark = '.');

/// The days since 1970 of a date, with or without a time. `day_first` settles 01/02/2030.
std::optional<double> parse_date(std::string_view text, bool day_first);

/// What `Yes`, `yes` and `yes.` have in common.
std::string fold_spelling(std::string_view text);

/// What the spellings of one class share: +1 and 1.0, or `Yes` and `yes.`. A single letter keeps
/// its case.
std::variant<double, std::string> class_key(std::string_view text, char decimal_mark = '.');

/// With control characters escaped, so that a terminal shows it as one line.
std::string printable(std::string_view text);
/// Printable and quoted for a message, and cut short if long.
std::string quote(std::string_view text);
/// The first few of the names, quoted.
std::string quote_some(const std::vector<std::string>& names);

}  // namespace wasserfit::cells
