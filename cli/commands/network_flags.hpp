#pragma once

#include "commands/commands.hpp"

namespace wasserfit::cli {

/// Sets the network, with its own defaults for `max_iter` and `tol`, if `--hidden` asks for one.
/// Refuses flags that are for another kind of model.
void add_network(const FitCommand& command, Options& options);

}  // namespace wasserfit::cli
