#pragma once

#include "wasserfit/table.hpp"

namespace wasserfit {

/// One column's cells, seen as each kind.
class ColumnReader {
 public:
  /// `missing` lists more spellings of a missing value. The arguments outlive it.
  ColumnReader(const TableView& table, Index position, const std::vector<std::string>& missing)
      : table_(table), position_(position), missing_(missing) {}

  [[nodiscard]] Index rows() const { return table_.rows; }
  [[nodiscard]] Index position() const { return position_; }
  [[nodiscard]] std::string name() const {
    return table_.names.empty() ? "" : table_.names[position_];
  }

  [[nodiscard]] std::string text(Index row) const;
  [[nodiscard]] bool is_missing(Index row) const;
  /// In a column of numbers or dates, Python's None and a dash are missing too.
  [[nodiscard]] bool lacks_value(Index row) const;
  /// NaN if it is missing or is none. True and false are 1 and 0.
  [[nodiscard]] double number(Index row) const;
  [[nodiscard]] double date(Index row, bool day_first) const;

  /// The distinct cells in the order of their first rows, with "" for missing ones.
  struct Spellings {
    std::vector<std::string> texts;
    std::vector<Index> counts;
    std::vector<Index> of_row;
  };
  [[nodiscard]] Spellings spellings() const;

  /// "FILE, line 7, column 'age': "
  [[nodiscard]] std::string place(Index row) const;

 private:
  [[nodiscard]] bool is_listed(const Cell& cell) const;

  const TableView& table_;
  Index position_;
  const std::vector<std::string>& missing_;
};

/// Sets each column's values to its `number`s, reading the table row by row and on all threads.
void read_numbers(const TableView& table, std::span<TypedColumn> columns);

/// Turns those values into what the column's encoding says. Throws UnclearColumn for a cell that
/// does not suit it.
void finish_numbers_or_dates(const ColumnReader& reader, TypedColumn& column);
void finish_categories(const ColumnReader::Spellings& spellings, TypedColumn& column);

/// Each category's commonest spelling, in the order of their folded ones.
std::vector<std::string> categories_of(const ColumnReader::Spellings& spellings);

/// Runs `body` with threads that suit the table's size.
void with_threads_for(const TableView& table, const std::function<void()>& body);

}  // namespace wasserfit
