// Refusals that name the cause. All throw InvalidInput.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace wasserfit {

/// Three significant digits.
std::string brief(double value);

/// "NAME must be RULE, not VALUE" unless `holds`.
void require(bool holds, std::string_view name, std::string_view rule, double value);

/// "WHAT would take so much memory; REMEDY" unless that many doubles fit with room to spare.
void require_memory(double values, const std::string& what, std::string_view remedy);

std::size_t position_of(std::span<const std::string_view> names, std::string_view name,
                        std::string_view what);

/// Of a variant whose types each have a `name`.
template <class Variant>
Variant alternative_named(std::string_view name, std::string_view what) {
  return [&]<class... Kinds>(std::type_identity<std::variant<Kinds...>>) {
    return std::array{Variant(Kinds{})...}.at(position_of(std::array{Kinds::name...}, name, what));
  }(std::type_identity<Variant>{});
}

}  // namespace wasserfit
