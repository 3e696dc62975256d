// From a data file to the arrays that the library takes.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "wasserfit/table.hpp"

namespace wasserfit::cli {

struct ReadOptions {
  std::string path;
  std::string format;  ///< "table", "libsvm", or empty to tell by the contents
  std::string encoding = "UTF-8";
  std::string delimiter;
  std::string decimal;
  Index skip = 0;  ///< lines above a table
  std::optional<bool> header;
  std::optional<Index> first_index;
  /// Columns, each by its name or by its number from 1.
  std::string target;
  std::string weight;
  std::vector<std::string> ignore;
  std::vector<std::string> numeric;
  std::vector<std::string> categorical;
  std::vector<std::string> dates;

  std::vector<std::string> missing;
  std::string date_order;  ///< "dmy", "mdy", or empty to tell by the contents
  /// Whether rows without a target are left out.
  bool needs_target = true;
};

struct Examples {
  std::string path;
  bool is_table = false;
  Features features;
  /// As written, a cell a row; empty if the file has no target.
  std::vector<std::string_view> targets;
  char decimal_mark = '.';
  std::vector<double> weights;
  std::vector<Index> lines;  ///< where each row stands in the file
  Schema schema;
  std::vector<Index> indicators;
  /// What a table's features were made from, and its header.
  TypedTable table;
  std::vector<std::string> header;
  /// What was guessed or left out, for the user.
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  /// Keeps alive what the views point to.
  std::vector<std::shared_ptr<const void>> storage;

  [[nodiscard]] Index rows() const { return std::ssize(lines); }

  [[nodiscard]] Index feature_count() const {
    return std::visit([](const auto& view) { return view.columns; }, features);
  }

  template <class Value>
  const Value& keep(Value value) {
    const auto kept = std::make_shared<const Value>(std::move(value));
    storage.push_back(kept);
    return *kept;
  }
};

/// With a model, the features are the model's, in its order. Throws InvalidInput or FileError.
Examples read_examples(const ReadOptions& options, const Model* model = nullptr);
/// The same, from the file's bytes.
Examples parse_examples(std::string bytes, const ReadOptions& options,
                        const Model* model = nullptr);

/// Its name, or its number from 1 where it has none.
std::string column_label(const Examples& examples, Index column);

/// Its name, or else its column or index in the training file.
std::string feature_name(const Schema& schema, Index feature);

}  // namespace wasserfit::cli
