#include "input/records.hpp"

#include <csv.h>

#include <algorithm>
#include <memory>

#include "input/text.hpp"

namespace wasserfit::cli {

Records::Records(std::string_view text, char delimiter, Index limit, Index skipped)
    : delimiter_(delimiter), current_line_(skipped) {
  csv_parser parser{};
  csv_init(&parser, 0);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> guard(&parser, csv_free);
  csv_set_delim(&parser, delimiter);
  csv_set_blk_size(&parser, 1 << 16);
  const auto on_cell = [](void* cell, std::size_t size, void* self) {
    static_cast<Records*>(self)->add_cell({static_cast<const char*>(cell), size});
  };
  const auto on_row = [](int /*terminator*/, void* self) {
    static_cast<Records*>(self)->end_row();
  };

  while (!text.empty() && size() < limit) {
    ++current_line_;
    const std::string_view line = take_line(text);
    if (row_line_ == 0 && trim(line).empty()) continue;
    if (row_line_ == 0) row_line_ = current_line_;
    if (csv_parse(&parser, line.data(), line.size(), on_cell, on_row, this) != line.size() ||
        csv_parse(&parser, "\n", 1, on_cell, on_row, this) != 1) {
      throw std::bad_alloc();
    }
  }
  if (row_line_ != 0) open_quote_ = row_line_;
}

void Records::add_cell(std::string_view cell) {
  cell = trim(cell);
  if (cell.empty() && delimiter_ == ' ') return;
  letters_ += cell;
  cell_starts_.push_back(letters_.size());
}

void Records::end_row() {
  if (cell_starts_[row_starts_.back()] == letters_.size()) {
    cell_starts_.resize(row_starts_.back() + 1);
    empty_lines_.push_back(current_line_);
  } else {
    row_starts_.push_back(std::ssize(cell_starts_) - 1);
    lines_.push_back(row_line_ != 0 ? row_line_ : current_line_);
    const Index breaks = current_line_ - lines_.back();
    const Index row = size() - 1;
    for (Index column = 0; breaks > 0 && width(row) > 1 && column < width(row); ++column) {
      const std::string_view text = cell(row, column);
      if (std::ranges::count(text, '\n') == breaks &&
          std::ranges::count(text, delimiter_) == breaks * (width(row) - 1)) {
        swallowing_lines_.push_back(lines_.back());
      }
    }
  }
  row_line_ = 0;
}

Index Records::filled_width(Index row) const {
  Index filled = width(row);
  while (cell(row, filled - 1).empty()) --filled;
  return filled;
}

std::string_view Records::cell(Index row, Index column) const {
  if (column >= width(row)) return {};
  const Index index = row_starts_[row] + column;
  return {letters_.data() + cell_starts_[index], letters_.data() + cell_starts_[index + 1]};
}

}  // namespace wasserfit::cli
