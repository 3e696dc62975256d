#include "model_file/model_json.hpp"

#include <algorithm>
#include <cmath>

#include "fit/messages.hpp"
#include "fit/validate.hpp"
#include "kernels/basis.hpp"
#include "model_file/archives.hpp"
#include "networks/forward.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

using archives::expect;
using archives::Reader;
using archives::Writer;

constexpr Index kMostCoefficients = Index{1} << 31;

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
