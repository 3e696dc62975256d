// Lines of the form `label index:value index:value ... # comment`.
#pragma once

#include "input/examples.hpp"

namespace wasserfit::cli {

bool looks_like_libsvm(std::string_view text);

/// `text` must outlive the examples.
void read_libsvm(std::string_view text, std::optional<Index> first_index, const Model* model,
                 Examples& examples);

}  // namespace wasserfit::cli
