#pragma once

#include "fit/outcomes.hpp"
#include "linalg/matrix.hpp"
#include "wasserfit/selection.hpp"

namespace wasserfit {

/// The given one, if it suits the model, or else the default. Throws InvalidInput.
Scoring choose_scoring(std::optional<Scoring> given, const Options& options, Task task);

/// Rows that models are scored on.
class Validation {
 public:
  Validation(MatrixPtr matrix, Outcomes outcomes, Scoring scoring, const Options& options);

  /// One score for each of the models whose outputs follow each other there.
  [[nodiscard]] std::vector<double> score(const FoldModel& models) const;

 private:
  [[nodiscard]] double score(const std::vector<double>& scores) const;

  MatrixPtr matrix_;
  Outcomes outcomes_;
  Indices classes_;  // laid out like predicted ones
  Scoring scoring_;
  double quantile_;
};

}  // namespace wasserfit
