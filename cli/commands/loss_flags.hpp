#pragma once

#include "commands/commands.hpp"

namespace wasserfit::cli {

/// `usual`, with what the flags change. Refuses a parameter that the loss does not take.
Loss loss_for(const LossFlags& flags, const Loss& usual, bool has_support);

}  // namespace wasserfit::cli
