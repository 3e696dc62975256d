#include "model_file/model_json.hpp"

#include <algorithm>
#include <cmath>

#include "fit/messages.hpp"
#include "fit/validate.hpp"
#include "kernels/basis.hpp"
#include "networks/forward.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

constexpr Index kMostCoefficients = Index{1} << 31;

void expect(bool holds, const std::string& what) {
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

void loss_fields(const auto& field, auto& loss) {
  if constexpr (requires { loss.delta; }) field("delta", loss.delta);
  if constexpr (requires { loss.epsilon; }) field("epsilon", loss.epsilon);
  if constexpr (requires { loss.quantile; }) field("quantile", loss.quantile);
  if constexpr (requires { loss.slopes; }) field("slopes", loss.slopes);
  if constexpr (requires { loss.offsets; }) field("offsets", loss.offsets);
}

void option_fields(const auto& field, auto& options) {
  std::visit([&](auto& loss) { loss_fields(field, loss); }, options.loss);
  field("task", options.task);
  field("radius", options.radius);
  field("radius_rule", options.radius_rule);
  field("norm", options.norm);
  field("label_cost", options.label_cost);
  field("metric", options.metric);
  field("feature_costs", options.feature_costs);
  field("feature_cost_matrix", options.feature_cost_matrix);
  field("standardize", options.standardize);
  field("indicators", options.indicators);
  field("support", options.support);
  field("kernel", options.kernel);
  field("radius_space", options.radius_space);
  field("regularization", options.regularization);
  field("network", options.network);
  field("fit_intercept", options.fit_intercept);
  field("balance_classes", options.class_weight.balanced);
  field("class_weight", options.class_weight.values);
  field("tol", options.tol);
  field("max_iter", options.max_iter);
}

void model_fields(const auto& field, auto& model) {
  field("radius", model.radius);
  field("features", model.features);
  field("classes", model.classes);
  field("multi_label", model.multi_label);
  field("deviations", model.deviations);
  field("feature_radius", model.feature_radius);
  field("basis", model.basis);
  field("hidden", model.hidden);
  field("alpha", model.alpha);
}

void schema_fields(const auto& field, auto& schema) {
  field("feature_names", schema.feature_names);
  field("target_name", schema.target_name);
  field("table_width", schema.table_width);
  field("feature_columns", schema.feature_columns);
  field("target_column", schema.target_column);
  field("first_index", schema.first_index);
  field("encodings", schema.encodings);
  field("decimal_comma", schema.decimal_comma);
}

struct Output {
  double intercept = 0;
  Certificate certificate;
  std::optional<std::vector<Index>> indices;  // of the values, unless all are there
  std::vector<double> values;
};

void output_fields(const auto& field, auto& output, bool is_certified) {
  if (is_certified) {
    field("status", output.certificate.status);
    field("worst_case_loss", output.certificate.worst_case_loss);
    field("lower_bound", output.certificate.lower_bound);
    field("duality_gap", output.certificate.duality_gap);
    field("iterations", output.certificate.iterations);
  }
  field("intercept", output.intercept);
  field("indices", output.indices);
  field("coefficients", output.values);
}

void check_shape(const Model& model, Index outputs) {
  expect(outputs > 0 && model.features > 0 && model.features <= kMostCoefficients / outputs,
         "the number of features or outputs is out of range");
  expect(model.options.task == validate(model.options, model.features), "the task is missing");
  expect(model.basis.has_value() == model.options.kernel.has_value(),
         "the kernel and the basis do not match");
  if (model.basis) {
    validate(*model.basis);
    view_of(model.basis->vectors.view());
    expect(model.basis->features == model.features && model.width() <= kMostCoefficients / outputs,
           "the basis does not match the features");
  }
  require_matching_layers(model);
  const Index classes = std::ssize(model.classes);
  const bool one_each = model.multi_label || classes > 2;
  expect(model.is_classifier() ? (one_each ? outputs == classes : outputs == 1 && classes == 2)
                               : outputs == 1 && classes == 0 && !model.multi_label,
         "the outputs do not match the classes");
  const Schema& schema = model.schema;
  std::size_t encoded = schema.feature_columns.size();
  expect(schema.encodings.empty() || schema.encodings.size() == encoded,
         "the encodings do not match the columns");
  for (const ColumnEncoding& encoding : schema.encodings) {
    expect((encoding.kind == ColumnKind::category) != encoding.categories.empty(),
           "a column's categories do not match its kind");
    encoded += encoding.features() - 1;
  }
  for (const std::size_t size : {model.deviations.size(), schema.feature_names.size(), encoded}) {
    expect(size == 0 || std::cmp_equal(size, model.features), "a list does not match the features");
  }
  const auto in_table = [&](Index column) { return column >= 0 && column < schema.table_width; };
  expect(std::ranges::all_of(schema.feature_columns, in_table) &&
             (!schema.target_column || in_table(*schema.target_column)) &&
             std::ranges::count(schema.feature_columns, schema.target_column) == 0 &&
             schema.table_width.has_value() != schema.feature_columns.empty(),
         "a column lies outside the table");
  expect(schema.first_index.value_or(0) == 0 || schema.first_index == 1,
         "first_index is not 0 or 1");
}

}  // namespace

Json to_json(const Fit& fit) {
  const Model& model = fit.model;
  check_shape(model, model.outputs());
  const bool is_certified = !model.options.network;
  expect(std::ssize(fit.summary.certificates) == (is_certified ? model.outputs() : 0) &&
             std::ssize(model.coefficients) == model.outputs() * model.width(),
         "the model's coefficients, intercepts and certificates differ in number");
  Json json;
  json["options"]["loss"] = name_of(model.options.loss);
  option_fields(Writer{json["options"]}, model.options);
  model_fields(Writer{json}, model);
  Writer{json}("loss_curve", fit.summary.loss_curve);
  schema_fields(Writer{json["schema"]}, model.schema);
  for (Index k = 0; k < model.outputs(); ++k) {
    Output output{
        model.intercepts[k], is_certified ? fit.summary.certificates[k] : Certificate{}, {}, {}};
    const auto all = model.coefficients_of(k);
    if (4 * std::ranges::count(all, 0.0) > model.width()) output.indices.emplace();
    for (Index j = 0; j < model.width(); ++j) {
      if (output.indices && all[j] == 0) continue;
      if (output.indices) output.indices->push_back(j);
      output.values.push_back(all[j]);
    }
    output_fields(Writer{json["outputs"].emplace_back()}, output, is_certified);
  }
  return json;
}

Fit fit_from_json(const Json& json) {
  Fit fit;
  Model& model = fit.model;
  model.options.loss = loss_from_name(Reader::text(json.at("options").at("loss")));
  option_fields(Reader{json.at("options")}, model.options);
  model_fields(Reader{json}, model);
  Reader{json}("loss_curve", fit.summary.loss_curve);
  schema_fields(Reader{json.at("schema")}, model.schema);
  const auto& outputs = json.at("outputs").get_ref<const Json::array_t&>();
  check_shape(model, std::ssize(outputs));
  model.coefficients.resize(outputs.size() * model.width());
  for (const Json& entry : outputs) {
    Output output;
    output_fields(Reader{entry}, output, !model.options.network);
    expect(
        std::ssize(output.values) == (output.indices ? std::ssize(*output.indices) : model.width()),
        "indices and coefficients differ in number");
    for (Index i = 0; i < std::ssize(output.values); ++i) {
      const Index feature = output.indices ? (*output.indices)[i] : i;
      expect(feature >= 0 && feature < model.width(), "an index lies outside the features");
      model.coefficients[model.outputs() * model.width() + feature] = output.values[i];
    }
    model.intercepts.push_back(output.intercept);
    if (!model.options.network) fit.summary.certificates.push_back(output.certificate);
  }
  fit.summary.warnings = warnings_about(model, fit.summary.certificates);
  return fit;
}

}  // namespace wasserfit
