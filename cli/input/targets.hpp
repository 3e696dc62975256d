// From the target's cells to numbers and classes.
#pragma once

#include "input/examples.hpp"

namespace wasserfit::cli {

struct TaskGuess {
  Task task;
  std::string reason;
};

TaskGuess guess_task(const Examples& examples);

std::vector<double> numeric_targets(const Examples& examples);

struct Classes {
  std::vector<Label> names;
  bool multi_label = false;
  /// Each row's position among the names; with several labels, rows x labels zeros and ones.
  std::vector<Index> codes = {};
};

/// Those that the file has, in ascending order.
Classes find_classes(const Examples& examples);
/// A warning if some class looks like a slip of the pen.
std::optional<std::string> doubt_about(const Classes& classes, const Examples& examples);
/// The model's. Refuses a class that the model never saw.
Classes match_classes(const Examples& examples, const Model& model);

/// Refuses examples that have none, and returns the others.
const Examples& require_target(const Examples& examples, const Model& model);

/// What a `Dataset` points to. With a model, the classes are the model's.
struct Targets {
  Classes classes;
  std::vector<double> values;

  Targets(const Examples& examples, Task task, const Model* model = nullptr) {
    if (task == Task::regression) {
      values = numeric_targets(examples);
      return;
    }
    classes = model != nullptr ? match_classes(examples, *model) : find_classes(examples);
    values.assign(classes.codes.begin(), classes.codes.end());
  }

  /// A regressor's targets; empty for a classifier.
  [[nodiscard]] std::span<const double> quantities() const {
    return std::span(values).first(classes.names.empty() ? values.size() : 0);
  }

  [[nodiscard]] Dataset dataset(const Examples& examples) const {
    return {examples.features, values, examples.weights,
            classes.multi_label ? std::ssize(classes.names) : 0, classes.names};
  }
};

}  // namespace wasserfit::cli
