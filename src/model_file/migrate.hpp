#pragma once

#include "model_file/model_json.hpp"

namespace wasserfit {

inline constexpr int kFormatVersion = 2;

/// Brings a model of an earlier format version up to the current one.
inline Json migrate(Json model, int version) {
  if (version < 2) {
    model.at("options")["indicators"] = Json::array();
    model.at("schema")["encodings"] = Json::array();
    model.at("schema")["decimal_comma"] = false;
  }
  return model;
}

}  // namespace wasserfit
