// From a data file to the arrays that the library takes.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "wasserfit/model.hpp"

namespace wasserfit::cli {

struct ReadOptions {
  std::string path;
  std::string format;  ///< "table", "libsvm", or empty to tell by the contents
  std::string encoding = "UTF-8";
  std::string delimiter;
  std::string decimal;
  std::optional<bool> header;
  std::optional<Index> first_index;
  /// Columns, each by its name or by its number from 1.
  std::string target;
  std::string weight;
  std::vector<std::string> ignore;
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
  /// What was guessed or left out, for the user.
  std::vector<std::string> notes;
  /// Keeps alive what the views point to.
  std::vector<std::shared_ptr<const void>> storage;

  [[nodiscard]] Index rows() const { return std::ssize(lines); }

  template <class Value>
  const Value& keep(Value value) {
    const auto kept = std::make_shared<const Value>(std::move(value));
    storage.push_back(kept);
    return *kept;
  }
};

/// With a model, the features are the model's, in its order. Throws InvalidInput or FileError.
Examples read_examples(const ReadOptions& options, const Model* model = nullptr);

/// Its name, or else its column or index in the training file.
std::string feature_name(const Schema& schema, Index feature);

}  // namespace wasserfit::cli
