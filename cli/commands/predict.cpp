#include <fmt/compile.h>

#include "commands/commands.hpp"
#include "input/text.hpp"
#include "output/csv.hpp"
#include "output/streams.hpp"
#include "wasserfit/model_file.hpp"

namespace wasserfit::cli {
namespace {

std::string header(const Model& model) {
  if (model.outputs() == 1 && !model.has_probabilities()) return "prediction,score\n";
  std::string line = "prediction";
  for (const Label& label : model.classes) {
    line +=
        ',' + csv_cell((model.has_probabilities() ? "probability_" : "score_") + to_string(label));
  }
  return line + '\n';
}

std::string labels_cell(const Model& model, std::span<const Index> present) {
  std::string labels;
  for (Index k = 0; k < model.outputs(); ++k) {
    if (present[k] != 0) labels += (labels.empty() ? "" : ",") + to_string(model.classes[k]);
  }
  return csv_cell(labels);
}

std::string classes_csv(const Model& model, const std::vector<double>& scores, Index rows) {
  const std::vector<Index> chosen = predict_classes(scores, model.outputs(), model.multi_label);
  const std::vector<double> numbers =
      model.has_probabilities()
          ? predict_probabilities(scores, model.outputs(), model.multi_label, model.has_softmax())
          : scores;
  const Index width = std::ssize(numbers) / rows;
  std::vector<std::string> cells;
  for (const Label& label : model.classes) cells.push_back(csv_cell(to_string(label)));
  std::string text = header(model);
  for (Index row = 0; row < rows; ++row) {
    text += model.multi_label ? labels_cell(model, std::span(chosen).subspan(row * width, width))
                              : cells[chosen[row]];
    for (Index k = 0; k < width; ++k)
      text += fmt::format(FMT_COMPILE(",{}"), numbers[row * width + k]);
    text += '\n';
  }
  return text;
}

std::string values_csv(const std::vector<double>& predictions) {
  std::string text = "prediction\n";
  for (const double value : predictions) text += fmt::format(FMT_COMPILE("{}\n"), value);
  return text;
}

}  // namespace

int run(const PredictCommand& command) {
  check_output_path(command.output, {command.model, command.data.path});
  const Model model = load(command.model).model;
  ReadOptions data = command.data;
  data.needs_target = false;
  const Examples examples = read_examples(data, &model);
  const std::vector<double> scores = decision_function(model, examples.features);
  write_result(
      model.is_classifier() ? classes_csv(model, scores, examples.rows()) : values_csv(scores),
      command.output);
  write_remarks(examples.notes, examples.warnings);
  return 0;
}

}  // namespace wasserfit::cli
