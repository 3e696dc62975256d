#pragma once

#include "commands/commands.hpp"

namespace wasserfit::cli {

/// One for each `--kernel NAME:KEY=VALUE,...`.
std::vector<std::optional<Kernel>> parse_kernels(const KernelFlags& flags);

}  // namespace wasserfit::cli
