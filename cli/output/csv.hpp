#pragma once

#include "input/text.hpp"

namespace wasserfit::cli {

/// A spreadsheet would run text that starts like a formula, so that gets a leading apostrophe.
inline std::string csv_cell(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0 && !parse_number(text)) text = fmt::format("'{}", text);
  if (text.find_first_of(",;\"\n\r\t") == std::string::npos && !text.empty()) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace wasserfit::cli
