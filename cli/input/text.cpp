#include "input/text.hpp"

#include <iconv.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <memory>

namespace wasserfit::cli {
namespace {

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

std::string as_text(std::string bytes, const std::string& path, const std::string& encoding) {
  std::string text = std::move(bytes);
  if (encoding != "UTF-8" || !is_plain_ascii(text)) text = decode(text, path, encoding);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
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

}  // namespace wasserfit::cli
