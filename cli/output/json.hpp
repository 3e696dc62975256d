#pragma once

#include <nlohmann/json.hpp>

#include "wasserfit/options.hpp"

namespace wasserfit::cli {

using Json = nlohmann::ordered_json;

inline Json number(double value) { return value == infinity ? Json("inf") : Json(value); }

}  // namespace wasserfit::cli
