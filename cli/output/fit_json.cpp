#include "output/fit_report.hpp"
#include "output/json.hpp"

namespace wasserfit::cli {
namespace {

constexpr Index kMostListedZeros = 100000;

std::string coefficient_name(const Model& model, const Examples& examples, Index j) {
  if (!model.basis) return feature_name(model.schema, j);
  if (model.basis->kernel.approximation == Approximation::fourier)
    return "fourier " + std::to_string(j + 1);
  return "line " + std::to_string(examples.lines[model.basis->support[j]]);
}

Json named_coefficients(const Model& model, const Examples& examples, Index output) {
  Json::object_t named;
  const auto values = model.coefficients_of(output);
  for (Index j = 0; j < model.width(); ++j) {
    if (values[j] == 0 && model.width() > kMostListedZeros) continue;
    named.emplace_back(coefficient_name(model, examples, j), values[j]);  // no search for the key
  }
  return named;
}

Json selection_json(const Selection& selection, const Report& report) {
  Json json = {{"scoring", name_of(selection.scoring.value())},
               {"folds", selection.trials[0].scores.size()},
               {"score", selection.trials[selection.best].mean}};
  for (const Trial& trial : selection.trials) {
    Json& entry = json["trials"].emplace_back(
        selection.alphas.empty()
            ? Json{{"radius", trial.radius}, {"label_cost", number(trial.label_cost)}}
            : Json{{"alpha", trial.alpha}});
    if (!report.kernels.empty()) entry["kernel"] = kernel_text(report.kernels[trial.kernel]);
    entry["scores"] = trial.scores;
    entry["mean"] = trial.mean;
  }
  return json;
}

Json columns_json(const Examples& examples) {
  Json::object_t named;
  for (const TypedColumn& column : examples.table.columns) {
    const ColumnEncoding& encoding = column.encoding;
    Json entry = {{"kind", name_of(encoding.kind)}, {"missing", column.missing}};
    if (encoding.fill) entry["fill"] = *encoding.fill;
    if (encoding.kind == ColumnKind::category) entry["categories"] = encoding.categories;
    named.emplace_back(column_label(examples, column.position), std::move(entry));
  }
  for (const auto& [position, reason] : examples.table.unused) {
    named.emplace_back(column_label(examples, position),
                       Json{{"kind", "left out"}, {"reason", reason}});
  }
  return named;
}

}  // namespace

std::string fit_json(const Report& report, const Examples& examples) {
  const Fit& fit = report.fit;
  const Model& model = fit.model;
  Json json = {{"rows", examples.rows()},
               {"features", model.features},
               {"task", name_of(model.is_classifier() ? Task::classification : Task::regression)},
               {"loss", name_of(model.options.loss)},
               {"standardize", model.options.standardize},
               {"seconds", fit.summary.seconds}};
  const std::optional<Regularization>& classical = model.options.regularization;
  if (const std::optional<Network>& network = model.options.network) {
    json["hidden_layer_sizes"] = network->hidden_layer_sizes;
    json["activation"] = name_of(network->activation);
    json["penalty"] = name_of(network->penalty);
    json["alpha"] = model.alpha;
    json["epochs"] = fit.summary.loss_curve.size();
    json["objective"] = fit.summary.loss_curve.back();
    json["norm"] = number(model.options.norm);
    json["lipschitz_bound"] = lipschitz_bound(model);
  } else if (classical) {
    json["alpha"] = classical->alpha;
    json["penalty"] = name_of(classical->penalty);
  } else {
    json["radius"] = model.radius;
    json["norm"] = number(model.options.norm);
    json["label_cost"] = number(model.options.label_cost);
  }
  for (const support::Set& set : model.options.support)
    json["support"].push_back(support::name_of(set));
  if (model.basis) {
    json["kernel"] = kernel_text(model.basis->kernel);
    json["approximation"] = name_of(model.basis->kernel.approximation);
  }
  if (model.basis && !classical) {
    json["radius_space"] = name_of(model.options.radius_space);
    json["feature_radius"] = model.feature_radius;
  }
  for (const Label& label : model.classes) {
    std::visit([&](const auto& value) { json["classes"].push_back(value); }, label);
  }
  for (Index k = 0; k < std::ssize(fit.summary.certificates); ++k) {
    const auto field = [&](const char* key) -> Json& {
      return model.outputs() == 1 ? json[key] : json[key][to_string(model.classes[k])];
    };
    const Certificate& proof = fit.summary.certificates[k];
    field(classical ? "objective" : "worst_case_loss") = proof.worst_case_loss;
    field("lower_bound") = proof.lower_bound;
    field("duality_gap") = number(proof.duality_gap);
    field("status") = name_of(proof.status);
    field("intercept") = model.intercepts[k];
    field("coefficients") = named_coefficients(model, examples, k);
  }
  if (report.selection) json["cross_validation"] = selection_json(*report.selection, report);
  if (examples.is_table) json["columns"] = columns_json(examples);
  return json.dump(2) + '\n';
}

}  // namespace wasserfit::cli
