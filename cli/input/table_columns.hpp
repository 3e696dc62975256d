// Which of a table's columns are the features, the target and the weights.
#pragma once

#include "input/examples.hpp"

namespace wasserfit::cli {

void read_table_columns(std::string_view text, const ReadOptions& options, const Model* model,
                        Examples& examples);

}  // namespace wasserfit::cli
