#pragma once

#include <filesystem>
#include <string_view>

namespace wasserfit {

/// Replaces the file in one step, so that it is either as before or whole. Throws FileError.
void write_atomically(const std::filesystem::path& path, std::string_view contents);

}  // namespace wasserfit
