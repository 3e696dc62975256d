#include <algorithm>
#include <cmath>

#include "commands/commands.hpp"
#include "input/targets.hpp"
#include "input/text.hpp"
#include "output/streams.hpp"
#include "wasserfit/metrics.hpp"
#include "wasserfit/model_file.hpp"

namespace wasserfit::cli {
namespace {

using Results = std::vector<std::pair<std::string_view, double>>;

Results score_classifier(const Model& model, const Examples& examples,
                         const std::vector<double>& scores) {
  const Classes truth = match_classes(examples, model);
  const Index outputs = model.outputs();
  const std::vector<Index> predicted = predict_classes(scores, outputs, model.multi_label);
  const bool normalised = outputs > 1 && model.has_probabilities();
  return {
      {"accuracy", metrics::accuracy(truth.codes, predicted, model.multi_label ? outputs : 1)},
      {"auc",
       metrics::auc(truth.codes,
                    normalised ? predict_probabilities(scores, outputs, model.multi_label) : scores,
                    outputs)}};
}

Results score_regressor(const Examples& examples, const std::vector<double>& predicted) {
  const std::vector<double> truth = numeric_targets(examples);
  return {{"mae", metrics::mae(truth, predicted)},
          {"rmse", metrics::rmse(truth, predicted)},
          {"r2", metrics::r2(truth, predicted)}};
}

}  // namespace

int run(const EvaluateCommand& command) {
  const Model model = load(command.model).model;
  const Examples examples = read_examples(command.data, &model);
  require_target(examples, model);
  const std::vector<double> scores = decision_function(model, examples.features);
  const Results results = model.is_classifier() ? score_classifier(model, examples, scores)
                                                : score_regressor(examples, scores);
  std::string text = command.json ? fmt::format("{{\"rows\": {}", examples.rows())
                                  : fmt::format("{:<10}{}\n", "rows", examples.rows());
  for (const auto& [name, value] : results) {
    const bool defined = std::isfinite(value);
    text +=
        command.json
            ? fmt::format(", \"{}\": {}", name, defined ? fmt::to_string(value) : "null")
            : fmt::format("{:<10}{}\n", name, defined ? fmt::format("{:.6g}", value) : "undefined");
  }
  write_result(command.json ? text + "}\n" : text);
  write_remarks(examples.notes, examples.warnings);
  return 0;
}

}  // namespace wasserfit::cli
