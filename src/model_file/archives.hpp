// How values and nested records become JSON and come back.
#pragma once

#include <cmath>

#include "model_file/model_json.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit::archives {

inline void expect(bool holds, const std::string& what) {
  if (!holds) throw InvalidInput(what);
}

template <class Record, class Kind>
concept Is = std::is_same_v<std::remove_const_t<Record>, Kind>;

// The records that are nested within others.
void record_fields(const auto& field, Is<ColumnEncoding> auto& encoding) {
  field("name", encoding.name);
  field("kind", encoding.kind);
  field("fill", encoding.fill);
  field("day_first", encoding.day_first);
  field("categories", encoding.categories);
  field("missing", encoding.missing);
}

void record_fields(const auto& field, Is<Regularization> auto& regularization) {
  field("alpha", regularization.alpha);
  field("penalty", regularization.penalty);
  field("tikhonov", regularization.tikhonov);
}

void record_fields(const auto& field, Is<Kernel> auto& kernel) {
  expect(!kernel.warp.function,
         "a model with a warped kernel cannot be saved, as its function is code; pickle it, or "
         "warp the data first");
  field("family", kernel.family);
  field("approximation", kernel.approximation);
  field("components", kernel.components);
  field("seed", kernel.seed);
}

void record_fields(const auto& field, Is<Rows> auto& rows) {
  field("count", rows.count);
  field("columns", rows.columns);
  field("values", rows.values);
  field("column_indices", rows.column_indices);
  field("row_starts", rows.row_starts);
}

void record_fields(const auto& field, Is<Basis> auto& basis) {
  field("kernel", basis.kernel);
  field("features", basis.features);
  field("shifts", basis.shifts);
  field("scales", basis.scales);
  field("mixing", basis.mixing);
  field("support", basis.support);
  field("vectors", basis.vectors);
  field("products", basis.products);
}

void record_fields(const auto& field, Is<Network> auto& network) {
  field("hidden_layer_sizes", network.hidden_layer_sizes);
  field("activation", network.activation);
  field("penalty", network.penalty);
  field("alpha", network.alpha);
  field("learning_rate", network.learning_rate);
  field("schedule", network.schedule);
  field("momentum", network.momentum);
  field("batch_size", network.batch_size);
  field("n_iter_no_change", network.n_iter_no_change);
  field("early_stopping", network.early_stopping);
  field("validation_fraction", network.validation_fraction);
  field("seed", network.seed);
}

void record_fields(const auto& field, Is<Layer> auto& layer) {
  field("weights", layer.weights);
  field("biases", layer.biases);
}

template <class Value>
concept Record = Is<Value, ColumnEncoding> || Is<Value, Regularization> || Is<Value, Kernel> ||
    Is<Value, Rows> || Is<Value, Basis> || Is<Value, Network> || Is<Value, Layer>;

// Two archives go through the same list of fields, so that what is written is what is read.
struct Writer {
  Json& json;

  template <class Value>
  void operator()(const char* key, const Value& value) const {
    json[key] = encode(value);
  }

  template <class Value>
  static Json encode(const Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      return name_of(value);
    } else {
      return value;
    }
  }
  static Json encode(double value) {
    return std::isinf(value) ? Json(value > 0 ? "inf" : "-inf") : Json(value);
  }
  static Json encode(const support::Set& set) {
    Json object = {{"kind", support::name_of(set)}};
    std::visit([&](const auto& kind) { support::set_fields(Writer{object}, kind); }, set);
    return object;
  }
  template <Record Value>
  static Json encode(const Value& record) {
    Json object;
    record_fields(Writer{object}, record);
    return object;
  }

  static Json encode(const kernels::Family& family) {
    Json object = {{"name", kernels::name_of(family)}};
    for (const auto& [key, value] : kernels::parameters_of(family)) object[key] = encode(value);
    return object;
  }
  static Json encode(const Label& label) {
    return std::visit([](const auto& value) { return Json(value); }, label);
  }
  template <class Value>
  static Json encode(const std::optional<Value>& value) {
    return value ? encode(*value) : Json();
  }
  template <class Value>
  static Json encode(const std::vector<Value>& values) {
    Json array = Json::array();
    array.get_ref<Json::array_t&>().reserve(values.size());
    for (const Value& value : values) array.push_back(encode(value));
    return array;
  }
};

struct Reader {
  const Json& json;

  template <class Value>
  void operator()(const char* key, Value& value) const {
    decode(json.at(key), value);
  }

  template <class Value>
  static void decode(const Json& from, Value& value) {
    if constexpr (std::is_integral_v<Value> && !std::is_same_v<Value, bool>) {
      expect(from.is_number_integer(), "a count or position is not a whole number");
    }
    from.get_to(value);
  }
  static void decode(const Json& from, double& value) {
    value = from == "inf" ? infinity : from == "-inf" ? -infinity : from.get<double>();
  }
  static void decode(const Json& from, support::Set& set) {
    set = support::set_from_name(text(from.at("kind")));
    std::visit([&](auto& kind) { support::set_fields(Reader{from}, kind); }, set);
  }
  static void decode(const Json& from, Task& value) { value = task_from_name(text(from)); }
  static void decode(const Json& from, Metric& value) { value = metric_from_name(text(from)); }
  static void decode(const Json& from, Status& value) { value = status_from_name(text(from)); }
  static void decode(const Json& from, ColumnKind& value) {
    value = column_kind_from_name(text(from));
  }
  static void decode(const Json& from, RadiusSpace& value) {
    value = radius_space_from_name(text(from));
  }
  static void decode(const Json& from, RadiusRule& value) {
    value = radius_rule_from_name(text(from));
  }
  static void decode(const Json& from, PenaltyKind& value) {
    value = penalty_from_name(text(from));
  }
  static void decode(const Json& from, Activation& value) {
    value = activation_from_name(text(from));
  }
  static void decode(const Json& from, LayerPenalty& value) {
    value = layer_penalty_from_name(text(from));
  }
  static void decode(const Json& from, Schedule& value) { value = schedule_from_name(text(from)); }
  static void decode(const Json& from, Approximation& value) {
    value = approximation_from_name(text(from));
  }

  template <Record Value>
  static void decode(const Json& from, Value& record) {
    record_fields(Reader{from}, record);
  }

  static void decode(const Json& from, kernels::Family& family) {
    kernels::Parameters parameters;
    for (const auto& entry : from.items()) {
      if (entry.key() != "name") decode(entry.value(), parameters[entry.key()]);
    }
    family = kernels::family_from_name(text(from.at("name")), parameters);
  }
  static void decode(const Json& from, Label& value) {
    if (from.is_string()) {
      value = text(from);
    } else if (from.is_boolean()) {
      value = from.get<bool>();
    } else if (from.is_number_integer()) {
      value = from.get<std::int64_t>();
    } else {
      value = from.get<double>();
    }
  }
  template <class Value>
  static void decode(const Json& from, std::optional<Value>& value) {
    if (!from.is_null()) decode(from, value.emplace());
  }
  template <class Value>
  static void decode(const Json& from, std::vector<Value>& values) {
    values.clear();
    for (const Json& entry : from.get_ref<const Json::array_t&>()) {
      decode(entry, values.emplace_back());
    }
  }
  static std::string text(const Json& from) { return from.get<std::string>(); }
};

}  // namespace wasserfit::archives
