#pragma once

namespace wasserfit {

enum class InstructionSet { baseline, avx2, avx512 };

/// Chosen once, on first use.
InstructionSet active_instruction_set();

}  // namespace wasserfit
