#pragma once

#include <functional>
#include <string_view>

namespace wasserfit {

std::string_view version();

/// While it lives, this thread's long calls that have no `Options::interrupt` ask this function
/// instead.
class InterruptScope {
 public:
  explicit InterruptScope(std::function<bool()> interrupt);
  ~InterruptScope();
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;

 private:
  std::function<bool()> outer_;
};

/// "avx512", "avx2" or "baseline": the widest that the processor has, or the narrower one that
/// the environment variable WASSERFIT_INSTRUCTION_SET names.
std::string_view instruction_set();

}  // namespace wasserfit
