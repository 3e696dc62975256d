// From a table of numbers, dates, categories and gaps to features.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "wasserfit/errors.hpp"
#include "wasserfit/model.hpp"

namespace wasserfit {

/// Text as in a file, or a number, of which NaN is missing.
using Cell = std::variant<double, std::string_view>;

struct TableView {
  Index rows = 0;
  Index width = 0;
  std::vector<std::string> names = {};  ///< empty without a header
  /// By row and column. May be called on any thread.
  std::function<Cell(Index, Index)> cell = {};
  char decimal_mark = '.';
  /// For messages: what the table is called, and a row's line in it. No lines means row numbers.
  std::string source = "the table";
  std::function<Index(Index)> line = {};
};

/// Where the table has that name. Throws InvalidInput if it has it twice.
std::optional<Index> find_column(const TableView& table, std::string_view name);

/// Overrule what would be guessed.
struct ColumnRules {
  std::map<Index, ColumnKind> kinds = {};
  std::optional<bool> day_first = std::nullopt;
  /// More spellings of a missing value.
  std::vector<std::string> missing = {};
};

/// A column that `ColumnRules` could settle.
class UnclearColumn : public InvalidInput {
 public:
  enum class Doubt { stray_word, date_order };
  UnclearColumn(const std::string& message, Doubt what) : InvalidInput(message), doubt(what) {}
  Doubt doubt;
};

struct TypedColumn {
  Index position = 0;
  ColumnEncoding encoding = {};
  /// Each row's number, days or category's position. NaN is missing, or an unseen category.
  std::vector<double> values = {};
  Index missing = 0;
  /// The rows whose category is not in the encoding, and the first such category.
  Index unseen = 0;
  std::string first_unseen = {};
};

struct UnusedColumn {
  Index position;
  std::string reason;
};

struct TypedTable {
  Index rows = 0;
  std::vector<TypedColumn> columns = {};
  std::vector<UnusedColumn> unused = {};
};

/// Works out what each of these columns holds, and leaves out identifiers and empty ones. Missing
/// values are to be filled with the mean under `weights`, if any. Throws InvalidInput.
TypedTable learn_columns(const TableView& table, const std::vector<Index>& columns,
                         const ColumnRules& rules = {}, std::span<const double> weights = {});

/// Sets the schema's encodings, feature columns and feature names, and returns
/// `Options::indicators`.
std::vector<Index> describe_features(const TypedTable& table, Schema& schema);

/// The names of the columns that a model's features come from; empty if they have none.
std::vector<std::string> column_names(const Schema& schema);

struct ColumnMatch {
  std::vector<Index> features;
  std::optional<Index> target;
};

/// Finds a model's columns by name; without names, as in the training table with or without its
/// target, or else in order. `target` is its column, if known. Throws InvalidInput.
ColumnMatch match_columns(const TableView& table, const Schema& schema, Index features,
                          std::optional<Index> target = std::nullopt);

/// Reads those columns as the schema says. Throws InvalidInput.
TypedTable read_columns(const TableView& table, const Schema& schema, const ColumnMatch& match);

/// Dense or sparse features that own their memory.
std::shared_ptr<const Features> encode(const TypedTable& table);

/// The same, with missing values filled as these rows alone would have it: for
/// `Search::relearn_features`.
std::shared_ptr<const Features> encode_as_learnt_from(const TypedTable& table,
                                                      std::span<const Index> rows,
                                                      std::span<const double> weights = {});

}  // namespace wasserfit
