#include <algorithm>
#include <cmath>

#include "commands/commands.hpp"
#include "input/targets.hpp"
#include "input/text.hpp"
#include "output/json.hpp"
#include "output/streams.hpp"
#include "wasserfit/metrics.hpp"
#include "wasserfit/model_file.hpp"

namespace wasserfit::cli {
namespace {

using Results = std::vector<std::pair<std::string, double>>;

// Of each label, where there are several.
Results precisions_by_label(const Model& model, const Classes& truth,
                            const std::vector<double>& scores, metrics::Weights weights) {
  Results results;
  for (Index k = 0; k < model.outputs() && model.multi_label; ++k) {
    std::vector<Index> present;
    std::vector<double> own;
    for (std::size_t place = k; place < scores.size(); place += model.outputs()) {
      present.push_back(truth.codes[place]);
      own.push_back(scores[place]);
    }
    results.emplace_back(to_string(model.classes[k]),
                         metrics::average_precision(present, own, 1, weights));
  }
  return results;
}

Results score_classifier(const Model& model, const Classes& truth,
                         const std::vector<double>& scores, metrics::Weights weights) {
  const Index outputs = model.outputs();
  const std::vector<Index> predicted = predict_classes(scores, outputs, model.multi_label);
  const std::vector<double> ranks =
      outputs > 1 && !model.multi_label && model.has_probabilities()
          ? predict_probabilities(scores, outputs, false, model.has_softmax())
          : scores;
  return {{"accuracy",
           metrics::accuracy(truth.codes, predicted, model.multi_label ? outputs : 1, weights)},
          {"auc", metrics::auc(truth.codes, ranks, outputs, weights)},
          {outputs > 1 ? "mean_average_precision" : "average_precision",
           metrics::average_precision(truth.codes, ranks, outputs, weights)}};
}

std::string as_lines(const Results& results, std::string_view indent) {
  std::string text;
  for (const auto& [name, value] : results)
    text += fmt::format("{:<24}{}\n", std::string(indent) + printable(name),
                        std::isfinite(value) ? fmt::format("{:.6g}", value) : "undefined");
  return text;
}

Results score_regressor(const Examples& examples, const std::vector<double>& predicted) {
  const std::vector<double> truth = numeric_targets(examples);
  return {{"mae", metrics::mae(truth, predicted, examples.weights)},
          {"rmse", metrics::rmse(truth, predicted, examples.weights)},
          {"r2", metrics::r2(truth, predicted, examples.weights)}};
}

}  // namespace

int run(const EvaluateCommand& command) {
  const Model model = load(command.model).model;
  const Examples examples = read_examples(command.data, &model);
  require_target(examples, model);
  const std::vector<double> scores = decision_function(model, examples.features);
  const Classes truth = model.is_classifier() ? match_classes(examples, model) : Classes{};
  const Results results = model.is_classifier()
                              ? score_classifier(model, truth, scores, examples.weights)
                              : score_regressor(examples, scores);
  const Results by_label = precisions_by_label(model, truth, scores, examples.weights);
  Json json = {{"rows", examples.rows()}};
  for (const auto& [name, value] : results) json[name] = value;
  for (const auto& [name, value] : by_label) json["average_precision"][name] = value;
  write_result(command.json ? json.dump() + '\n'
                            : fmt::format("{:<24}{}\n", "rows", examples.rows()) +
                                  as_lines(results, "") + as_lines(by_label, "  label "));
  write_remarks(examples.notes, examples.warnings);
  return 0;
}

}  // namespace wasserfit::cli
