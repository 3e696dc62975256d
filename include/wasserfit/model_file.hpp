// The JSON model file, described in docs/model_file.md.
#pragma once

#include <filesystem>

#include "wasserfit/fit.hpp"

namespace wasserfit {

/// Writes the model with its certificates. On failure an earlier file stays as it was.
void save(const Fit& fit, const std::filesystem::path& path);

/// Throws FileError, or InvalidInput if the file is not a whole, unedited model.
Fit load(const std::filesystem::path& path);

}  // namespace wasserfit
