#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "wasserfit/cells.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit::cli {

using namespace cells;

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw InvalidInput(fmt::format(format, std::forward<Arguments>(arguments)...));
}

/// A file, or standard input for "-", unzipped if need be.
std::string read_bytes(const std::string& path);
/// As UTF-8 without a byte-order mark. `path` is for messages.
std::string as_text(std::string bytes, const std::string& path, const std::string& encoding);

std::vector<std::string_view> split(std::string_view text, char separator);
/// Removes the first line from `text` and returns it.
std::string_view take_line(std::string_view& text);

}  // namespace wasserfit::cli
