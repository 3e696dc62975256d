#include "linalg/instruction_set.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>

#include "wasserfit/errors.hpp"
#include "wasserfit/runtime.hpp"

namespace wasserfit {
namespace {

constexpr std::array<std::string_view, 3> kNames = {"baseline", "avx2", "avx512"};

InstructionSet widest_supported() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512vl");
    return wide ? InstructionSet::avx512 : InstructionSet::avx2;
  }
#endif
  return InstructionSet::baseline;
}

InstructionSet widest_allowed() {
  const char* name = std::getenv("WASSERFIT_INSTRUCTION_SET");
  if (name == nullptr || *name == '\0') return InstructionSet::avx512;
  const auto* found = std::find(kNames.begin(), kNames.end(), name);
  if (found == kNames.end()) {
    throw InvalidInput("WASSERFIT_INSTRUCTION_SET must be baseline, avx2 or avx512, not '" +
                       std::string(name) + "'");
  }
  return static_cast<InstructionSet>(found - kNames.begin());
}

}  // namespace

InstructionSet active_instruction_set() {
  static const InstructionSet chosen = std::min(widest_supported(), widest_allowed());
  return chosen;
}

std::string_view instruction_set() { return kNames.at(static_cast<int>(active_instruction_set())); }

}  // namespace wasserfit
