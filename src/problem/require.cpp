#include "problem/require.hpp"

#include <charconv>
#include <cmath>

#include "linalg/memory.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {

std::string brief(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value,
                                     std::chars_format::general, 3)
                           .ptr};
}

void require(bool holds, std::string_view name, std::string_view rule, double value) {
  if (holds) return;
  throw InvalidInput(std::string(name) + " must be " + std::string(rule) + ", not " +
                     (std::isnan(value) ? "NaN" : to_string(value)));
}

void require_memory(double values, const std::string& what, std::string_view remedy) {
  constexpr double kGibibyte = 1 << 30;
  const double bytes = values * sizeof(double);
  if (bytes < kGibibyte / 16) return;
  const double allowed = memory_limit() / 2;
  if (bytes <= allowed) return;
  throw InvalidInput(what + " would take " + brief(bytes / kGibibyte) +
                     " GiB, more than half of the memory (" + brief(2 * allowed / kGibibyte) +
                     " GiB); " + std::string(remedy));
}

std::size_t position_of(std::span<const std::string_view> names, std::string_view name,
                        std::string_view what) {
  std::string known;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == name) return i;
    known += (i == 0 ? "" : ", ") + std::string(names[i]);
  }
  throw InvalidInput(std::string(what) + " must be one of " + known + ", not '" +
                     std::string(name) + "'");
}

std::string to_string(const Label& label) {
  return std::visit(
      []<class Value>(const Value& value) -> std::string {
        if constexpr (std::is_same_v<Value, std::string>) {
          return value;
        } else if constexpr (std::is_same_v<Value, bool>) {
          return value ? "True" : "False";
        } else {
          std::array<char, 32> text{};
          return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
        }
      },
      label);
}

}  // namespace wasserfit
