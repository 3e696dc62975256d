#include "input/libsvm.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include "input/text.hpp"

namespace wasserfit::cli {
namespace {

constexpr std::int64_t kLargestIndex = 1 << 25;  // a model has a coefficient for every index
constexpr std::size_t kChunkBytes = 1 << 17;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

std::string_view content_of(std::string_view line) { return trim(line.substr(0, line.find('#'))); }

std::string_view take_word(std::string_view& text) {
  const std::string_view word(text.begin(), std::ranges::find_if(text, is_space));
  text = trim(text.substr(word.size()));
  return word;
}

// Whole lines of the file. Counting its colons first tells where its entries go, so threads can
// write straight into the final arrays.
struct Chunk {
  std::string_view text;
  Index first_line = 1;
  Index first_entry = 0;
  Index entries = 0;
  std::vector<std::int32_t> row_lengths = {};
  std::vector<std::string_view> labels = {};
  std::vector<Index> lines = {};
  std::int64_t least_index = kLargestIndex;
  std::int64_t greatest_index = -1;
  std::string error = {};
};

struct Entries {
  std::unique_ptr<double[]> values;  // not zeroed, so that each thread is first to touch its part
  std::unique_ptr<std::int32_t[]> indices;
};

// Reads `index:value` and the spaces after it. Null if that is not what stands there.
const char* read_entry(const char* at, const char* end, std::int64_t& index, double& value) {
  if (!is_digit(*at)) return nullptr;
  for (index = 0; at < end && is_digit(*at) && index <= kLargestIndex; ++at) {
    index = 10 * index + (*at - '0');
  }
  if (end - at < 2 || *at++ != ':') return nullptr;
  if (is_digit(*at) && (at + 1 == end || at[1] == ' ')) {
    value = *at++ - '0';
  } else {
    const auto read = std::from_chars(*at == '+' ? at + 1 : at, end, value);
    if (read.ec != std::errc() || !std::isfinite(value)) return nullptr;
    at = read.ptr;
  }
  if (at < end && !is_space(*at)) return nullptr;
  while (at < end && is_space(*at)) ++at;
  return at;
}

void parse_line(std::string_view line, Chunk& chunk, const Entries& entries) {
  std::string_view rest = line;
  std::string_view label = take_word(rest);
  if (label.find(':') != std::string_view::npos) {  // a row with no label
    label = {};
    rest = line;
  }
  if (rest.starts_with("qid:")) take_word(rest);
  const Index first = chunk.first_entry + chunk.entries;
  Index next = first;
  std::int64_t least = chunk.least_index;
  std::int64_t greatest = chunk.greatest_index;
  for (const char *at = rest.data(), *end = at + rest.size(); at < end; ++next) {
    std::int64_t index = 0;
    double value = 0;
    const char* after = read_entry(at, end, index, value);
    if (after == nullptr || index > kLargestIndex) {
      rest = {at, end};
      if (index <= kLargestIndex) refuse("{} is not index:number", quote(take_word(rest)));
      refuse("the index of {} is above the limit of {}; renumber or hash the features",
             quote(take_word(rest)), kLargestIndex);
    }
    at = after;
    entries.indices[next] = static_cast<std::int32_t>(index);
    entries.values[next] = value;
    least = std::min(least, index);
    greatest = std::max(greatest, index);
  }
  chunk.least_index = least;
  chunk.greatest_index = greatest;
  chunk.entries += next - first;
  chunk.row_lengths.push_back(static_cast<std::int32_t>(next - first));
  chunk.labels.push_back(label);
}

void parse_chunk(Chunk& chunk, const Entries& entries) {
  Index number = chunk.first_line;
  try {
    for (std::string_view text = chunk.text; !text.empty(); ++number) {
      const std::string_view line = content_of(take_line(text));
      if (line.empty()) continue;
      parse_line(line, chunk, entries);
      chunk.lines.push_back(number);
    }
  } catch (const std::exception& error) {
    chunk.error = fmt::format("line {}: {}", number, error.what());
  }
}

// Returns the most entries that there can be.
Index cut_into_chunks(std::string_view text, std::vector<Chunk>& chunks) {
  while (!text.empty()) {
    const std::size_t size = std::min(text.find('\n', kChunkBytes), text.size() - 1) + 1;
    chunks.push_back({text.substr(0, size)});
    text.remove_prefix(size);
  }
#pragma omp parallel for if (chunks.size() > 4)
  for (Chunk& chunk : chunks) {
    std::uint32_t breaks = 0;
    std::uint32_t colons = 0;
    for (const char letter : chunk.text) {
      breaks += letter == '\n' ? 1 : 0;
      colons += letter == ':' ? 1 : 0;
    }
    chunk.first_line = breaks;
    chunk.first_entry = colons;
  }
  Index line = 1;
  Index entry = 0;
  for (Chunk& chunk : chunks) {
    line += std::exchange(chunk.first_line, line);
    entry += std::exchange(chunk.first_entry, entry);
  }
  return entry;
}

// Closes the gaps that comments left, counts columns from 0 and drops those the model lacks.
std::vector<std::int32_t> join_chunks(const std::vector<Chunk>& chunks, const Entries& entries,
                                      Index first_index, Index columns, Examples& examples) {
  std::vector<std::int32_t> starts = {0};
  Index to = 0;
  Index dropped = 0;
  for (const Chunk& chunk : chunks) {
    Index from = chunk.first_entry;
    const bool in_place = from == to && chunk.greatest_index - first_index < columns;
    for (Index k = from; k < from + chunk.entries; ++k) {
      entries.indices[k] -= static_cast<std::int32_t>(first_index);
    }
    for (const Index length : chunk.row_lengths) {
      for (const Index end = from + length; !in_place && from < end; ++from) {
        if (entries.indices[from] >= columns) {
          ++dropped;
          continue;
        }
        entries.indices[to] = entries.indices[from];
        entries.values[to++] = entries.values[from];
      }
      if (in_place) to += length;
      starts.push_back(static_cast<std::int32_t>(to));
    }
    examples.targets.insert(examples.targets.end(), chunk.labels.begin(), chunk.labels.end());
    examples.lines.insert(examples.lines.end(), chunk.lines.begin(), chunk.lines.end());
  }
  if (dropped > 0) {
    examples.notes.push_back(
        fmt::format("ignored {} values of features that the model never saw", dropped));
  }
  return starts;
}

// `least` is 0 if the file has that index, else 1.
Index choose_first_index(std::optional<Index> given, const Model* model, Index least,
                         Index greatest, const std::string& path) {
  if (!given && model != nullptr) given = model->schema.first_index;
  if (given > least) refuse("{} has the index 0, but the features should be counted from 1", path);
  if (!given && model != nullptr && least == 1 && greatest >= 0 && greatest < model->features) {
    refuse(
        "{} may count its features from 0 or from 1, and the model was not fitted on a LIBSVM "
        "file; give --first-index 0 or --first-index 1",
        path);
  }
  return given.value_or(least);
}

}  // namespace

bool looks_like_libsvm(std::string_view text) {
  // The first line with two words tells: rows without features have one.
  while (!text.empty()) {
    std::string_view line = content_of(take_line(text));
    const std::string_view first = take_word(line);
    if (line.empty() && first.find(':') == std::string_view::npos) {
      if (first.find_first_not_of("0123456789+-.,") != std::string_view::npos) return false;
      continue;
    }
    const std::string_view entry = line.empty() ? first : take_word(line);
    const auto parts = split(entry, ':');
    return parts.size() == 2 && entry.find_first_of(",;") == std::string_view::npos &&
           (parts[0] == "qid" || parse_number(parts[0]));
  }
  return false;
}

void read_libsvm(std::string_view text, std::optional<Index> given_first_index, const Model* model,
                 Examples& examples) {
  std::vector<Chunk> chunks;
  const Index capacity = cut_into_chunks(text, chunks);
  if (capacity > std::numeric_limits<std::int32_t>::max()) {
    refuse("{} has more than the limit of 2^31 values", examples.path);
  }
  const Entries& entries =
      examples.keep(Entries{std::make_unique_for_overwrite<double[]>(capacity),
                            std::make_unique_for_overwrite<std::int32_t[]>(capacity)});
#pragma omp parallel for schedule(dynamic) if (chunks.size() > 4)
  for (Chunk& chunk : chunks) parse_chunk(chunk, entries);

  std::int64_t least = 1;
  std::int64_t greatest = -1;
  for (const Chunk& chunk : chunks) {
    if (!chunk.error.empty()) refuse("{}, {}", examples.path, chunk.error);
    least = std::min(least, chunk.least_index);
    greatest = std::max(greatest, chunk.greatest_index);
  }
  const Index first_index =
      choose_first_index(given_first_index, model, least, greatest, examples.path);
  const Index columns =
      model != nullptr ? model->features : std::max<Index>(0, greatest + 1 - first_index);
  const auto& starts = examples.keep(join_chunks(chunks, entries, first_index, columns, examples));
  const auto stored = static_cast<std::size_t>(starts.back());
  examples.features = SparseView<double, std::int32_t>{
      {entries.values.get(), stored}, {entries.indices.get(), stored}, starts, columns};
  examples.schema.first_index = first_index;
}

}  // namespace wasserfit::cli
