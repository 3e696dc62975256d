#pragma once

#include <string_view>

namespace wasserfit {

std::string_view version();

/// "avx512", "avx2" or "baseline": the widest that the processor has, or the narrower one that
/// the environment variable WASSERFIT_INSTRUCTION_SET names.
std::string_view instruction_set();

}  // namespace wasserfit
