#pragma once

#include <span>
#include <vector>

#include "wasserfit/data.hpp"
#include "wasserfit/options.hpp"
#include "wasserfit/schema.hpp"

namespace wasserfit {

/// One function for a regressor or two classes, else one for each class or label. Each is linear in
/// the features or, with a kernel, in a basis, or in a network's last hidden layer.
struct Model {
  Options options;    ///< as given to `fit`, with the task filled in and no callbacks
  double radius = 0;  ///< the radius used
  Index features = 0;
  std::vector<double> coefficients;  ///< outputs x `width()`, output after output
  std::vector<double> intercepts;    ///< one an output
  /// With `standardize`: the units of the radius, which are the training data's standard
  /// deviations, and 1 for indicators.
  std::vector<double> deviations;
  /// Ascending; of two, a positive score means the second. With several labels, one a label.
  std::vector<Label> classes;
  bool multi_label = false;
  Schema schema;

  /// With a kernel.
  std::optional<Basis> basis;
  /// The radius in feature space, which is another only for `RadiusSpace::input`.
  double feature_radius = 0;

  /// A network's. The first takes the features in the data's units.
  std::vector<Layer> hidden;
  /// The weight of a network's penalty that was used.
  double alpha = 0;

  [[nodiscard]] Index outputs() const { return std::ssize(intercepts); }
  [[nodiscard]] Index width() const {
    return basis ? basis->size() : hidden.empty() ? features : hidden.back().outputs();
  }
  [[nodiscard]] std::span<const double> coefficients_of(Index output) const {
    return std::span(coefficients).subspan(output * width(), width());
  }
  [[nodiscard]] bool is_classifier() const { return options.task == Task::classification; }
  [[nodiscard]] bool has_probabilities() const;
  /// Whether they are the softmax of the scores, as for a network of several classes.
  [[nodiscard]] bool has_softmax() const {
    return options.network && has_probabilities() && outputs() > 1 && !multi_label;
  }
};

/// The functions' values: rows x outputs, row after row. For a regressor these are the predictions.
std::vector<double> decision_function(const Model& model, const Features& features);

/// The same for coefficients and intercepts that the caller holds.
std::vector<double> decision_function(std::span<const double> coefficients,
                                      std::span<const double> intercepts, const Features& features,
                                      int threads = 0,
                                      const std::optional<Basis>& basis = std::nullopt);

/// Each row's position in `Model::classes`, from its scores. With several labels: rows x labels
/// zeros and ones.
std::vector<Index> predict_classes(std::span<const double> scores, Index outputs, bool multi_label);

/// The logistic loss's probabilities, rows x classes (or labels), from the scores.
std::vector<double> predict_probabilities(std::span<const double> scores, Index outputs,
                                          bool multi_label, bool softmax = false);

/// A proven bound on how much a network's outputs change, in the norm 1, 2 or infinity, for a move
/// of length 1 in the data's units. No norm means that of its penalty.
double lipschitz_bound(const Model& model, std::optional<double> norm = std::nullopt);

}  // namespace wasserfit
