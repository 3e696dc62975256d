// The list of kernels, by name and by parameters.
#include "kernels/functions/function.hpp"
#include "problem/require.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

void parameter_fields(const auto& field, auto& kernel) {
  if constexpr (requires { kernel.gamma; }) field("gamma", kernel.gamma);
  if constexpr (requires { kernel.degree; }) field("degree", kernel.degree);
  if constexpr (requires { kernel.coef0; }) field("coef0", kernel.coef0);
  if constexpr (requires { kernel.length_scale; }) field("length_scale", kernel.length_scale);
  if constexpr (requires { kernel.nu; }) field("nu", kernel.nu);
  if constexpr (requires { kernel.alpha; }) field("alpha", kernel.alpha);
  if constexpr (requires { kernel.power; }) field("power", kernel.power);
  if constexpr (requires { kernel.period; }) field("period", kernel.period);
}

}  // namespace

FunctionPtr make_function(const kernels::Family& family) {
  return std::visit(
      []<class Kind>(const Kind& kind) -> FunctionPtr {
        if constexpr (std::is_same_v<Kind, kernels::Precomputed>) {
          return nullptr;
        } else {
          return function_of(kind);
        }
      },
      family);
}

kernels::Family kernels::family_from_name(std::string_view name, const Parameters& parameters) {
  auto family = alternative_named<Family>(name, "kernel");
  Parameters unused = parameters;
  std::string known;
  const auto take = [&](const std::string& key, auto& value) {
    known += (known.empty() ? "" : ", ") + key;
    if (unused.erase(key) > 0) value = parameters.at(key);
  };
  std::visit([&](auto& kind) { parameter_fields(take, kind); }, family);
  if (!unused.empty()) {
    throw InvalidInput("the " + std::string(name) + " kernel has no parameter '" +
                       unused.begin()->first + "'; it takes " + (known.empty() ? "none" : known));
  }
  make_function(family);
  return family;
}

std::string_view kernels::name_of(const Family& family) {
  return std::visit([]<class Kind>(const Kind&) { return Kind::name; }, family);
}

kernels::Parameters kernels::parameters_of(const Family& family) {
  Parameters parameters;
  const auto give = [&](const char* key, std::optional<double> value) {
    if (value) parameters[key] = *value;
  };
  std::visit([&](const auto& kind) { parameter_fields(give, kind); }, family);
  return parameters;
}

}  // namespace wasserfit
