#include "selection/validation.hpp"

#include <utility>

#include "model/scores.hpp"
#include "wasserfit/errors.hpp"
#include "wasserfit/metrics.hpp"

namespace wasserfit {

bool larger_is_better(Scoring scoring) { return scoring <= Scoring::average_precision; }

Scoring choose_scoring(std::optional<Scoring> given, const Options& options, Task task) {
  const bool logistic = std::holds_alternative<Logistic>(options.loss);
  if (!given) {
    if (task == Task::classification) return logistic ? Scoring::log_loss : Scoring::accuracy;
    if (std::holds_alternative<Pinball>(options.loss)) return Scoring::pinball;
    return std::holds_alternative<Squared>(options.loss) ? Scoring::rmse : Scoring::mae;
  }
  if ((*given <= Scoring::log_loss) != (task == Task::classification)) {
    throw InvalidInput("the scoring " + std::string(name_of(*given)) + " is not for " +
                       std::string(name_of(task)));
  }
  if (given == Scoring::log_loss && !logistic) {
    throw InvalidInput(
        "the scoring log_loss needs probabilities, which only the logistic loss gives");
  }
  return *given;
}

Validation::Validation(MatrixPtr matrix, Outcomes outcomes, Scoring scoring, const Options& options)
    : matrix_(std::move(matrix)),
      outcomes_(std::move(outcomes)),
      scoring_(scoring),
      quantile_(parameters_of(options.loss).quantile) {
  if (outcomes_.classes.empty()) return;
  for (const double target : outcomes_.targets.reshaped())
    classes_.push_back(static_cast<Index>(target));
}

std::vector<double> Validation::score(const FoldModel& models) const {
  const std::vector<double> all =
      scores_of(models.basis, models.coefficients, models.intercepts, matrix_);
  const Index outputs = outcomes_.outputs();
  const Eigen::Map<const Eigen::MatrixXd> table(all.data(), std::ssize(models.intercepts),
                                                matrix_->rows());
  if (table.rows() == outputs) return {score(all)};
  std::vector<double> results;
  std::vector<double> own(outputs * table.cols());
  for (Index first = 0; first < table.rows(); first += outputs) {
    Eigen::Map<Eigen::MatrixXd>(own.data(), outputs, table.cols()) =
        table.middleRows(first, outputs);
    results.push_back(score(own));
  }
  return results;
}

double Validation::score(const std::vector<double>& scores) const {
  const Index outputs = outcomes_.outputs();
  const bool multi_label = outcomes_.multi_label;
  const std::span targets(outcomes_.targets.data(), outcomes_.targets.size());
  const std::span weights(outcomes_.weights.data(), outcomes_.weights.size());
  switch (scoring_) {
    case Scoring::accuracy:
      return metrics::accuracy(classes_, predict_classes(scores, outputs, multi_label),
                               multi_label ? outputs : 1, weights);
    case Scoring::auc:
      return metrics::auc(classes_, scores, outputs, weights);
    case Scoring::average_precision:
      return metrics::average_precision(classes_, scores, outputs, weights);
    case Scoring::log_loss:
      return metrics::log_loss(classes_, predict_probabilities(scores, outputs, multi_label),
                               std::ssize(outcomes_.classes), weights);
    case Scoring::mae:
      return metrics::mae(targets, scores, weights);
    case Scoring::rmse:
      return metrics::rmse(targets, scores, weights);
    default:
      return metrics::pinball(targets, scores, quantile_, weights);
  }
}

}  // namespace wasserfit
