#pragma once

#include <optional>
#include <string>
#include <vector>

#include "wasserfit/data.hpp"

namespace wasserfit::cli {

/// The rows of a delimited text that are not blank, with each cell unquoted and trimmed.
class Records {
 public:
  /// Stops after `limit` rows. The text begins after `skipped` lines of its file.
  Records(std::string_view text, char delimiter, Index limit, Index skipped = 0);

  [[nodiscard]] Index size() const { return std::ssize(lines_); }
  [[nodiscard]] Index width(Index row) const { return row_starts_[row + 1] - row_starts_[row]; }
  /// Up to its last cell that is not empty.
  [[nodiscard]] Index filled_width(Index row) const;
  [[nodiscard]] Index line(Index row) const { return lines_[row]; }
  /// Empty past the end of the row.
  [[nodiscard]] std::string_view cell(Index row, Index column) const;
  /// The lines that have delimiters or quotes, but no value. They are not among the rows.
  [[nodiscard]] const std::vector<Index>& empty_lines() const { return empty_lines_; }
  /// The first lines of rows in which a quoted cell holds what looks like another row.
  [[nodiscard]] const std::vector<Index>& swallowing_lines() const { return swallowing_lines_; }
  /// The line of a quotation mark that is never closed.
  [[nodiscard]] std::optional<Index> open_quote() const { return open_quote_; }

 private:
  void add_cell(std::string_view cell);
  void end_row();

  char delimiter_;
  std::string letters_;
  std::vector<std::size_t> cell_starts_ = {0};
  std::vector<Index> row_starts_ = {0};
  std::vector<Index> lines_;
  std::vector<Index> empty_lines_;
  std::vector<Index> swallowing_lines_;
  Index current_line_;
  Index row_line_ = 0;  // of the row being read
  std::optional<Index> open_quote_;
};

}  // namespace wasserfit::cli
