#include "input/text.hpp"

#include <iconv.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <memory>

namespace wasserfit::cli {
namespace {

std::string read_bytes(const std::string& path) {
  constexpr unsigned kChunk = 1 << 18;
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(
      path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"), gzclose);
  if (!file) throw FileError(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  gzbuffer(file.get(), kChunk / 4);
  std::string bytes;
  std::error_code no_size;
  if (const auto size = std::filesystem::file_size(path, no_size); !no_size) {
    bytes.reserve(size + kChunk);
  }
  for (int count = 1; count > 0;) {
    const std::size_t size = bytes.size();
    bytes.resize(size + kChunk);
    count = gzread(file.get(), &bytes[size], kChunk);
    bytes.resize(size + std::max(count, 0));
  }
  int error = Z_OK;
  gzerror(file.get(), &error);
  if (error == Z_OK) return bytes;
  throw FileError(fmt::format(
      "cannot read {}: {}", path,
      error == Z_ERRNO ? std::strerror(errno) : "the gzip data is damaged or cut short"));
}

std::string decode(std::string& bytes, const std::string& path, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    refuse("--encoding {} is not known; `iconv -l` lists those that are", encoding);
  }
  std::string text(encoding == "UTF-8" ? bytes.size() : 3 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  if (unread == 0 && text.find('\0') == std::string::npos) return text;
  const std::string_view good = text.c_str();
  refuse(
      "{}, line {}: this is not {} text; name its encoding, as in --encoding windows-1252 or "
      "--encoding UTF-16",
      path, std::ranges::count(good, '\n') + 1, encoding);
}

bool is_plain_ascii(std::string_view bytes) {
  signed char least = 1;
  for (const char byte : bytes) least = std::min(least, static_cast<signed char>(byte));
  return least > 0;
}

}  // namespace

std::string read_text(const std::string& path, const std::string& encoding) {
  std::string text = read_bytes(path);
  if (encoding != "UTF-8" || !is_plain_ascii(text)) text = decode(text, path, encoding);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return text;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  while (!text.empty() && (is_space(text.front()) || text.starts_with(kNoBreakSpace))) {
    text.remove_prefix(is_space(text.front()) ? 1 : 2);
  }
  while (!text.empty() && (is_space(text.back()) || text.ends_with(kNoBreakSpace))) {
    text.remove_suffix(is_space(text.back()) ? 1 : 2);
  }
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    parts.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(parts.back().size() + 1, text.size()));
  }
  return parts;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::string quote(std::string_view text) {
  std::size_t end = 60;
  if (text.size() <= end) return fmt::format("'{}'", text);
  while ((text[end] & 0xC0) == 0x80) --end;  // not within a character
  return fmt::format("'{}...'", text.substr(0, end));
}

std::string quote_some(const std::vector<std::string>& names) {
  constexpr std::size_t kShown = 12;
  std::string list;
  for (std::size_t i = 0; i < std::min(names.size(), kShown); ++i) {
    list += (i == 0 ? "" : ", ") + quote(names[i]);
  }
  return names.size() > kShown ? fmt::format("{} and {} more", list, names.size() - kShown) : list;
}

std::optional<double> parse_number(std::string_view text, char decimal_mark) {
  constexpr std::string_view kMinusSign = "\xE2\x88\x92";
  std::string respelt;
  if (decimal_mark == ',' || text.starts_with(kMinusSign)) {
    if (decimal_mark == ',' && text.find('.') != std::string_view::npos) return std::nullopt;
    respelt = text.starts_with(kMinusSign) ? fmt::format("-{}", text.substr(3)) : text;
    std::ranges::replace(respelt, decimal_mark, '.');
    text = respelt;
  }
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
    return std::nullopt;
  }
  return value;
}

bool is_missing(std::string_view text) {
  constexpr std::array<std::string_view, 11> kSpellings = {
      "", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", "<NA>"};
  return std::ranges::find(kSpellings, text) != kSpellings.end();
}

}  // namespace wasserfit::cli
