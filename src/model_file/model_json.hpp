// The contents of a model file, in the current format.
#pragma once

#include <nlohmann/json.hpp>

#include "wasserfit/fit.hpp"

namespace wasserfit {

using Json = nlohmann::ordered_json;

Json to_json(const Fit& fit);

/// Throws InvalidInput or Json::exception.
Fit fit_from_json(const Json& json);

}  // namespace wasserfit
