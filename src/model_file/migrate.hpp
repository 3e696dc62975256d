#pragma once

#include "model_file/model_json.hpp"

namespace wasserfit {

inline constexpr int kFormatVersion = 4;

/// Brings a model of an earlier format version up to the current one.
inline Json migrate(Json model, int version) {
  if (version < 2) {
    model.at("options")["indicators"] = Json::array();
    model.at("schema")["encodings"] = Json::array();
    model.at("schema")["decimal_comma"] = false;
  }
  if (version < 3) {
    model.at("options")["radius_rule"] = "auto";
    model.at("options")["kernel"] = nullptr;
    model.at("options")["radius_space"] = "feature";
    model.at("options")["regularization"] = nullptr;
    const Json radius = model.at("radius");
    model["feature_radius"] = radius;
    model["basis"] = nullptr;
  }
  if (version < 4) {
    model.at("options")["support"] = Json::array();
    model.at("options")["network"] = nullptr;
    model["hidden"] = Json::array();
    model["alpha"] = 0;
    model["loss_curve"] = Json::array();
  }
  return model;
}

}  // namespace wasserfit
