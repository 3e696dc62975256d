// Scores of predictions against the truth.
#pragma once

#include <span>

#include "wasserfit/data.hpp"

namespace wasserfit::metrics {

/// The share of rows that are right; with several labels a row, in all of them.
double accuracy(std::span<const Index> truth, std::span<const Index> predicted, Index labels = 1);

/// The area under the ROC curve, where ties count a half. `scores` is rows x outputs, and `truth`
/// is laid out like the result of `predict_classes`. Several outputs give the mean over those that
/// have rows of both kinds; NaN if none has.
double auc(std::span<const Index> truth, std::span<const double> scores, Index outputs = 1);

double mae(std::span<const double> truth, std::span<const double> predicted);
double rmse(std::span<const double> truth, std::span<const double> predicted);
/// For a constant truth: 1 if it is predicted exactly, else 0.
double r2(std::span<const double> truth, std::span<const double> predicted);

}  // namespace wasserfit::metrics
