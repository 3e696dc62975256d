// A delimited file as a rectangle of text, with its layout worked out.
#pragma once

#include "input/examples.hpp"
#include "input/records.hpp"

namespace wasserfit::cli {

struct Table {
  Records records;
  Index first_row = 0;  ///< of the data
  Index width = 0;
  std::vector<std::string> names = {};  ///< empty without a header
  char decimal_mark = '.';
  char delimiter = ',';

  [[nodiscard]] Index rows() const { return records.size() - first_row; }
  [[nodiscard]] std::string_view cell(Index row, Index column) const {
    return records.cell(first_row + row, column);
  }
};

/// `known` is a model's schema, which settles doubts, or an empty one. What was guessed goes to the
/// notes.
Table read_table(std::string_view text, const ReadOptions& options, const Schema& known,
                 Examples& examples);

}  // namespace wasserfit::cli
