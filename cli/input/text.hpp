#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "wasserfit/errors.hpp"

namespace wasserfit::cli {

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw InvalidInput(fmt::format(format, std::forward<Arguments>(arguments)...));
}

/// A file, or standard input for "-", unzipped if need be, as UTF-8 without a byte-order mark.
std::string read_text(const std::string& path, const std::string& encoding);

inline bool is_space(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
/// Removes the first line from `text` and returns it.
std::string_view take_line(std::string_view& text);

/// Quoted for a message, and cut short if long.
std::string quote(std::string_view text);
/// The first few of the names, quoted.
std::string quote_some(const std::vector<std::string>& names);

/// The whole text as a finite number, whatever the locale.
std::optional<double> parse_number(std::string_view text, char decimal_mark = '.');
/// Whether it is a usual way to write that a value is missing.
bool is_missing(std::string_view text);

}  // namespace wasserfit::cli
