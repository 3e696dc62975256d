#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "wasserfit/data.hpp"
#include "wasserfit/options.hpp"

namespace wasserfit {

/// How the model's features are found in a file. `fit` leaves it for the caller to fill.
struct Schema {
  std::vector<std::string> feature_names = {};  ///< empty where the features have no names
  std::optional<std::string> target_name = std::nullopt;
  /// For a table without a header: its width, and each feature's and the target's column from 0.
  std::optional<Index> table_width = std::nullopt;
  std::vector<Index> feature_columns = {};
  std::optional<Index> target_column = std::nullopt;
  /// For a LIBSVM file: the index of the first feature, 0 or 1.
  std::optional<Index> first_index = std::nullopt;
};

/// One linear function for a regressor or two classes, else one for each class or label.
struct Model {
  Options options;    ///< as given to `fit`, with the task filled in and no callbacks
  double radius = 0;  ///< the radius used
  Index features = 0;
  std::vector<double> coefficients;  ///< outputs x features, output after output
  std::vector<double> intercepts;    ///< one an output
  /// With `standardize`: the training data's standard deviations, the units of the radius.
  std::vector<double> deviations;
  /// Ascending; of two, a positive score means the second. With several labels, one a label.
  std::vector<Label> classes;
  bool multi_label = false;
  Schema schema;

  [[nodiscard]] Index outputs() const { return std::ssize(intercepts); }
  [[nodiscard]] bool is_classifier() const { return options.task == Task::classification; }
  [[nodiscard]] bool has_probabilities() const;
};

/// w.x + b: rows x outputs, row after row. For a regressor these are the predictions.
std::vector<double> decision_function(const Model& model, const Features& features);

/// The same for coefficients (outputs x features) and intercepts that the caller holds.
std::vector<double> decision_function(std::span<const double> coefficients,
                                      std::span<const double> intercepts, const Features& features,
                                      int threads = 0);

/// Each row's position in `Model::classes`, from its scores. With several labels: rows x labels
/// zeros and ones.
std::vector<Index> predict_classes(std::span<const double> scores, Index outputs, bool multi_label);

/// The logistic loss's probabilities, rows x classes (or labels), from the scores.
std::vector<double> predict_probabilities(std::span<const double> scores, Index outputs,
                                          bool multi_label);

}  // namespace wasserfit
