#include "wasserfit/cells.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace wasserfit::cells {
namespace {

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
constexpr std::string_view kMinusSign = "\xE2\x88\x92";

bool remove_prefix(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text = trim(text.substr(prefix.size()));
  return found;
}

bool remove_suffix(std::string_view& text, std::string_view suffix) {
  const bool found = text.ends_with(suffix);
  if (found) text = trim(text.substr(0, text.size() - suffix.size()));
  return found;
}

std::size_t count_digits(std::string_view text) {
  return std::min(text.find_first_not_of("0123456789"), text.size());
}

// As it is, unless separators part its leading digits into groups of three.
std::string without_separators(std::string_view text, char decimal_mark) {
  const std::array<std::string_view, 5> separators = {decimal_mark == ',' ? "." : ",", " ", "'",
                                                      kNoBreakSpace, "\xE2\x80\xAF"};
  std::string digits(text.substr(0, count_digits(text)));
  if (digits.empty() || digits.size() > 3 || digits[0] == '0') return std::string(text);
  text.remove_prefix(digits.size());
  for (const std::string_view separator : separators) {
    while (text.starts_with(separator) && count_digits(text.substr(separator.size())) == 3) {
      digits += text.substr(separator.size(), 3);
      text.remove_prefix(separator.size() + 3);
    }
  }
  return digits += text;
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && (is_space(text.front()) || text.starts_with(kNoBreakSpace))) {
    text.remove_prefix(is_space(text.front()) ? 1 : 2);
  }
  while (!text.empty() && (is_space(text.back()) || text.ends_with(kNoBreakSpace))) {
    text.remove_suffix(is_space(text.back()) ? 1 : 2);
  }
  return text;
}

bool is_missing(std::string_view text) {
  constexpr std::array<std::string_view, 12> kSpellings = {
      "", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NaT", "null", "NULL", "<NA>"};
  return text.size() <= 4 && std::ranges::find(kSpellings, text) != kSpellings.end();
}

std::optional<double> parse_number(std::string_view text, char decimal_mark) {
  if (decimal_mark == ',' || text.starts_with(kMinusSign)) {
    if (decimal_mark == ',' && text.find('.') != std::string_view::npos) return std::nullopt;
    std::string respelt(text);
    if (text.starts_with(kMinusSign)) respelt.replace(0, kMinusSign.size(), "-");
    std::ranges::replace(respelt, decimal_mark, '.');
    return parse_number(respelt);
  }
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  // from_chars would read nan and inf, and is slow to refuse words.
  if (text.empty() || text[0] > '9') return std::nullopt;
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
    return std::nullopt;
  }
  return value;
}

std::optional<double> parse_amount(std::string_view text, char decimal_mark) {
  if (text.empty() || (text[0] >= 'A' && text[0] <= 'z')) return std::nullopt;
  if (const auto plain = parse_number(text, decimal_mark)) return plain;
  const bool bracketed =
      text.ends_with(')') && remove_prefix(text, "(") && remove_suffix(text, ")");
  const auto remove_minus = [&] {
    return remove_prefix(text, "-") || remove_prefix(text, kMinusSign);
  };
  bool negative = bracketed || remove_minus();
  for (const std::string_view currency : {"$", "\xE2\x82\xAC", "\xC2\xA3", "\xC2\xA5"}) {
    if (remove_prefix(text, currency) || remove_suffix(text, currency)) break;
  }
  negative = negative || remove_minus();
  const bool percent = remove_suffix(text, "%");
  const auto value = parse_number(without_separators(text, decimal_mark), decimal_mark);
  if (!value || *value < 0) return std::nullopt;
  return (negative ? -*value : *value) / (percent ? 100 : 1);
}

std::string fold_spelling(std::string_view text) {
  if (text.size() > 1 && text.ends_with('.')) text.remove_suffix(1);
  std::string folded(text);
  for (std::size_t k = 0; k < folded.size(); ++k) {
    const auto byte = static_cast<unsigned char>(folded[k]);
    const bool accented =
        k > 0 && folded[k - 1] == '\xC3' && byte <= 0x9E && byte != 0x97;  // Latin-1
    if (accented || (byte >= 'A' && byte <= 'Z')) folded[k] = static_cast<char>(byte + 0x20);
  }
  return folded;
}

std::variant<double, std::string> class_key(std::string_view text, char decimal_mark) {
  if (const auto number = parse_number(text, decimal_mark)) return *number;
  return text.size() > 1 ? fold_spelling(text) : std::string(text);
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const char letter : text) {
    const std::size_t named = std::string_view("\n\r\t").find(letter);
    if (named != std::string_view::npos) {
      shown += {'\\', "nrt"[named]};
    } else {
      shown += static_cast<unsigned char>(letter) < ' ' ? '?' : letter;
    }
  }
  return shown;
}

std::string quote(std::string_view text) {
  std::size_t end = 60;
  if (text.size() <= end) return "'" + printable(text) + "'";
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;  // not within a character
  return "'" + printable(text.substr(0, end)) + "...'";
}

std::string quote_some(const std::vector<std::string>& names) {
  constexpr std::size_t kShown = 12;
  std::string list;
  for (std::size_t i = 0; i < std::min(names.size(), kShown); ++i) {
    list += (i == 0 ? "" : ", ") + quote(names[i]);
  }
  if (names.size() <= kShown) return list;
  return list + " and " + std::to_string(names.size() - kShown) + " more";
}

}  // namespace wasserfit::cells
