#include "input/examples.hpp"

#include "input/libsvm.hpp"
#include "input/table_columns.hpp"
#include "input/text.hpp"

namespace wasserfit::cli {

Examples read_examples(const ReadOptions& options, const Model* model) {
  return parse_examples(read_bytes(options.path), options, model);
}

Examples parse_examples(std::string bytes, const ReadOptions& options, const Model* model) {
  Examples examples;
  examples.path = options.path == "-" ? "standard input" : options.path;
  std::string text = as_text(std::move(bytes), examples.path, options.encoding);
  examples.is_table = options.format.empty() ? !looks_like_libsvm(text) : options.format == "table";
  if (examples.is_table) {
    read_table_columns(text, options, model, examples);
  } else if (!options.target.empty() || !options.weight.empty() || !options.ignore.empty() ||
             !options.numeric.empty() || !options.categorical.empty() || !options.dates.empty()) {
    refuse("{} is a LIBSVM file, which has no columns for --target and the like to name",
           examples.path);
  } else {
    read_libsvm(examples.keep(std::move(text)), options.first_index, model, examples);
  }
  if (examples.rows() == 0) refuse("{} has no rows", examples.path);
  return examples;
}

std::string column_label(const Examples& examples, Index column) {
  const bool named = !examples.header.empty() && !examples.header[column].empty();
  return named ? printable(examples.header[column]) : fmt::format("column {}", column + 1);
}

std::string feature_name(const Schema& schema, Index feature) {
  if (!schema.feature_names.empty()) return schema.feature_names[feature];
  if (!schema.feature_columns.empty()) return std::to_string(schema.feature_columns[feature] + 1);
  return std::to_string(feature + schema.first_index.value_or(1));
}

}  // namespace wasserfit::cli
