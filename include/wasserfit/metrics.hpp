// Scores of predictions against the truth. `weights` is empty, or has one entry a row.
#pragma once

#include <span>

#include "wasserfit/data.hpp"

namespace wasserfit::metrics {

using Weights = std::span<const double>;

/// The share of rows that are right; with several labels a row, in all of them.
double accuracy(std::span<const Index> truth, std::span<const Index> predicted, Index labels = 1,
                Weights weights = {});

/// The area under the ROC curve, where ties count a half. `scores` is rows x outputs, and `truth`
/// is laid out like the result of `predict_classes`. Several outputs give the mean over those that
/// have rows of both kinds; NaN if none has.
double auc(std::span<const Index> truth, std::span<const double> scores, Index outputs = 1,
           Weights weights = {});

/// The mean, over the positive rows, of the precision at their scores. Laid out like `auc`.
double average_precision(std::span<const Index> truth, std::span<const double> scores,
                         Index outputs = 1, Weights weights = {});

/// From the result of `predict_probabilities`, which has `width` columns. Several labels give the
/// mean over the labels.
double log_loss(std::span<const Index> truth, std::span<const double> probabilities, Index width,
                Weights weights = {});

double mae(std::span<const double> truth, std::span<const double> predicted, Weights weights = {});
double rmse(std::span<const double> truth, std::span<const double> predicted, Weights weights = {});
double pinball(std::span<const double> truth, std::span<const double> predicted, double quantile,
               Weights weights = {});

/// For a constant truth: 1 if it is predicted exactly, else 0.
double r2(std::span<const double> truth, std::span<const double> predicted, Weights weights = {});

}  // namespace wasserfit::metrics
