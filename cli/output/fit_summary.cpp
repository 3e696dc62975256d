#include <algorithm>
#include <cmath>

#include "input/text.hpp"
#include "output/fit_report.hpp"

namespace wasserfit::cli {
namespace {

constexpr Index kShownCoefficients = 10;
constexpr std::size_t kMostListedColumns = 40;

std::string entry(std::string_view name, std::string_view value) {
  return fmt::format("  {:<17}{}\n", name, value);
}

std::string describe_task(const Model& model) {
  std::vector<std::string> names;
  for (const Label& label : model.classes) names.push_back(to_string(label));
  if (names.empty()) return "regression";
  if (model.multi_label) return fmt::format("classification with {} labels", names.size());
  if (names.size() == 2)
    return fmt::format("classification of {} against {}", quote(names[1]), quote(names[0]));
  return fmt::format("classification into {} classes{}", names.size(),
                     model.has_softmax() ? "" : ", each against the rest");
}

std::string describe_column(const TypedColumn& column) {
  const ColumnEncoding& encoding = column.encoding;
  if (encoding.kind == ColumnKind::category) {
    return fmt::format(
        "{} categor{}{}", encoding.features(), encoding.features() == 1 ? "y" : "ies",
        column.missing > 0 ? fmt::format(", one of them for {} missing values", column.missing)
                           : "");
  }
  std::string kind = encoding.kind == ColumnKind::date ? "dates, as days since 1970" : "numbers";
  if (column.missing == 0) return kind;
  return fmt::format("{}; {} missing, imputed with the mean {:.6g}", kind, column.missing,
                     encoding.fill.value_or(0));
}

// In a wide table, the columns that were simply read as numbers share a line.
std::string columns_section(const Examples& examples) {
  if (!examples.is_table) return "";
  const TypedTable& table = examples.table;
  std::map<Index, std::string> lines;
  Index plain = 0;
  for (const TypedColumn& column : table.columns) {
    if (table.columns.size() > kMostListedColumns && column.encoding.kind == ColumnKind::number &&
        column.missing == 0) {
      ++plain;
    } else {
      lines[column.position] = describe_column(column);
    }
  }
  for (const auto& [position, reason] : table.unused) lines[position] = "left out, as " + reason;
  std::string text = "\nColumns (overrule with --numeric, --categorical, --date or --ignore)\n";
  for (const auto& [position, line] : lines)
    text += fmt::format("  {:<26} {}\n", column_label(examples, position), line);
  if (plain > 0)
    text += fmt::format("  {:<26} numbers\n",
                        fmt::format("{} {}", plain, lines.empty() ? "columns" : "others"));
  return text;
}

std::string how_chosen(const std::vector<double>& tried) {
  if (tried.size() < 2) return "";
  return fmt::format(", the best of {} from {:.3g} to {:.3g}", tried.size(), tried.back(),
                     tried.front());
}

std::string describe_score(const Report& report, const Selection& selection) {
  const Trial& best = selection.trials[selection.best];
  const Scoring scoring = selection.scoring.value();
  const std::string score = fmt::format("{} {:.4g}", name_of(scoring), best.mean);
  const std::string_view direction = larger_is_better(scoring) ? "larger" : "smaller";
  if (!report.holdout.empty())
    return fmt::format("{} on {}; {} is better", score, report.holdout, direction);
  return fmt::format("{} +- {:.2g} over {} cross-validation folds; {} is better", score,
                     best.deviation, best.scores.size(), direction);
}

std::string units_of_radius(const Model& model) {
  const Options& options = model.options;
  if (model.basis && options.radius_space == RadiusSpace::feature)
    return "the kernel's feature space";
  return fmt::format(
      "{} and norm {}{}", options.standardize ? "standard deviations" : "the data's units",
      options.norm,
      model.basis ? fmt::format(" (at most {:.4g} in feature space)", model.feature_radius) : "");
}

std::string penalty_section(const Report& report, const Regularization& classical) {
  const auto& selection = report.selection;
  std::string text = "\nPenalty (a classical model, with no adversary)\n";
  text += entry("penalty", classical.tikhonov.empty() ? name_of(classical.penalty)
                                                      : "l2, after Tikhonov's matrix");
  text += entry("alpha", fmt::format("{:.4g}{}", classical.alpha,
                                     selection ? how_chosen(selection->alphas) : ""));
  return selection ? text + entry("score", describe_score(report, *selection)) : text;
}

std::string network_section(const Fit& fit, const Network& network) {
  const Model& model = fit.model;
  std::string sizes = fmt::to_string(model.features);
  for (const Layer& layer : model.hidden) sizes += fmt::format(", {}", layer.outputs());
  return "\nNetwork\n" +
         entry("layers", fmt::format("{}, {} units; {}", sizes, model.outputs(),
                                     name_of(network.activation))) +
         entry("penalty", name_of(network.penalty)) +
         entry(
             "alpha",
             fmt::format("{:.4g}{}", model.alpha,
                         network.alpha ? "" : ", a light one; raise --alpha for a smaller bound")) +
         entry("objective", fmt::format("{:.5g} after {} epochs", fit.summary.loss_curve.back(),
                                        fit.summary.loss_curve.size())) +
         fmt::format(
             "\nGuarantee: a move of length 1, in the data's units and norm {}, changes the "
             "outputs by at\n"
             "most the Lipschitz bound. `wasserfit audit` bounds the worst case from it.\n",
             model.options.norm) +
         entry("Lipschitz bound", fmt::format("{:.6g}", lipschitz_bound(model)));
}

std::string kernel_section(const Report& report, const Basis& basis, Index rows) {
  const std::size_t tried = report.kernels.size();
  std::string text = fmt::format("\nKernel (it sees {})\n", report.fit.model.options.standardize
                                                                ? "the standardised columns"
                                                                : "the data as it is");
  text += entry("kernel", kernel_text(basis.kernel) +
                              (tried > 1 ? fmt::format(", the best of {}", tried) : ""));
  switch (basis.kernel.approximation) {
    case Approximation::fourier:
      return text +
             entry("approximated by", fmt::format("{} random Fourier features", basis.size()));
    case Approximation::nystroem:
      return text +
             entry("approximated by", fmt::format("Nystroem features at {} rows", basis.size()));
    default:
      return text + entry("support vectors", fmt::format("{} of the {} rows", basis.size(), rows));
  }
}

std::string ball_section(const Report& report) {
  const Model& model = report.fit.model;
  const Options& options = model.options;
  const auto& selection = report.selection;
  const std::string unchosen = options.radius ? ""
                               : options.radius_rule == RadiusRule::profile
                                   ? ", from the profile function"
                                   : ", from the data's size and spread";
  std::string text = "\nRobustness (how far the data may shift)\n";
  text += entry("radius", fmt::format("{:.4g}{}", model.radius,
                                      selection ? how_chosen(selection->radii) : unchosen));
  text += entry("", "the mean move of a row, in " + units_of_radius(model));
  text += entry("label cost", fmt::format("{:.4g}{}", options.label_cost,
                                          selection ? how_chosen(selection->label_costs) : ""));
  text +=
      entry("", options.label_cost == infinity ? "targets are taken as exact"
                : model.is_classifier()        ? "flipping a label counts as a move of this length"
                                        : "changing a target by 1 counts as a move of this length");
  std::string sets;
  for (const support::Set& set : options.support)
    sets += fmt::format("{}{}", sets.empty() ? "" : " and ", support::name_of(set));
  if (!sets.empty()) text += entry("support", "no row leaves the " + sets);
  if (selection) text += entry("score", describe_score(report, *selection));
  return text;
}

std::string guarantee_section(const Fit& fit) {
  const Model& model = fit.model;
  const std::string_view rivals = !model.basis ? "linear model"
                                  : model.basis->kernel.approximation == Approximation::none
                                      ? "model with this kernel"
                                      : "model on these features";
  const std::string_view value = model.options.regularization ? "objective" : "worst-case loss";
  std::string text =
      model.options.regularization
          ? fmt::format(
                "\nGuarantee: no {} has an objective (the summed {} loss plus the\npenalty) below "
                "the lower bound.\n",
                rivals, name_of(model.options.loss))
          : fmt::format(
                "\nGuarantee: no shift within the radius takes the mean {} loss above the "
                "worst-case\nloss, "
                "and no {} has a worst case{} below the lower bound.\n",
                name_of(model.options.loss), rivals, model.basis ? " in feature space" : "");
  const auto& proofs = fit.summary.certificates;
  if (model.outputs() == 1) {
    return text + entry(value, fmt::format("{:.7g}", proofs[0].worst_case_loss)) +
           entry("lower bound", fmt::format("{:.7g}", proofs[0].lower_bound)) +
           entry("duality gap", fmt::format("{:.1e}", proofs[0].duality_gap));
  }
  text += fmt::format("  {:<16}{:>16}{:>16}{:>14}\n", model.multi_label ? "label" : "class", value,
                      "lower bound", "duality gap");
  for (Index k = 0; k < model.outputs(); ++k) {
    text +=
        fmt::format("  {:<16}{:>16.7g}{:>16.7g}{:>14.1e}\n", printable(to_string(model.classes[k])),
                    proofs[k].worst_case_loss, proofs[k].lower_bound, proofs[k].duality_gap);
  }
  return text;
}

// Of the score, when the feature grows by its standard deviation or an indicator turns on.
double effect_of(const Model& model, Index output, Index feature) {
  return model.coefficients_of(output)[feature] *
         (model.deviations.empty() ? 1 : model.deviations[feature]);
}

std::vector<Index> largest_effects(const Model& model, Index output, Index count) {
  std::vector<Index> used;
  for (Index j = 0; j < model.features; ++j) {
    if (model.coefficients_of(output)[j] != 0) used.push_back(j);
  }
  count = std::min(count, std::ssize(used));
  std::ranges::partial_sort(used, used.begin() + count, {}, [&](Index j) {
    return std::pair(-std::abs(effect_of(model, output, j)), j);
  });
  used.resize(count);
  return used;
}

std::string coefficients_section(const Model& model) {
  const bool scaled = !model.deviations.empty();
  const auto name = [&](Index j) { return printable(feature_name(model.schema, j)); };
  std::string text =
      fmt::format("\nLargest coefficients ({} of {} are not zero)\n",
                  std::ssize(model.coefficients) - std::ranges::count(model.coefficients, 0.0),
                  model.coefficients.size());
  if (model.outputs() > 1) {
    for (Index k = 0; k < model.outputs(); ++k) {
      std::string list;
      for (const Index j : largest_effects(model, k, 3))
        list +=
            fmt::format("{}{} {:+.3g}", list.empty() ? "" : ", ", name(j), effect_of(model, k, j));
      text += entry(printable(to_string(model.classes[k])), list);
    }
    return scaled ? text + "  (each per standard deviation, or for being in the category)\n" : text;
  }
  text += fmt::format("  {:<40}{:>14}{}\n", "", "per unit",
                      scaled ? "   per deviation or category" : "");
  for (const Index j : largest_effects(model, 0, kShownCoefficients)) {
    text += fmt::format("  {:<40}{:>14.6g}{}\n", name(j), model.coefficients[j],
                        scaled ? fmt::format("{:>16.4g}", effect_of(model, 0, j)) : "");
  }
  return text + fmt::format("  {:<40}{:>14.6g}\n", "(intercept)", model.intercepts[0]);
}

}  // namespace

std::string kernel_text(const std::optional<Kernel>& kernel) {
  if (!kernel) return "none";
  std::string settings;
  for (const auto& [key, value] : kernels::parameters_of(kernel->family))
    settings += fmt::format("{}{}={}", settings.empty() ? ':' : ',', key, value);
  return std::string(kernels::name_of(kernel->family)) + settings;
}

std::string fit_summary(const Report& report, const Examples& examples) {
  const Model& model = report.fit.model;
  std::string text =
      fmt::format("Fitted {} ({} rows, {} features) in {:.1f} ms.\n", examples.path,
                  examples.rows(), model.features, 1000 * report.fit.summary.seconds);
  if (model.schema.target_column)
    text += entry("target", column_label(examples, *model.schema.target_column));
  text += entry("task", describe_task(model) +
                            (report.task_reason.empty() ? "" : ", as " + report.task_reason));
  text += entry("loss", name_of(model.options.loss));
  for (const std::string& note : examples.notes) text += entry("note", note);
  text += columns_section(examples);
  if (model.options.network) return text + network_section(report.fit, *model.options.network);
  if (model.basis) text += kernel_section(report, *model.basis, examples.rows());
  const std::optional<Regularization>& classical = model.options.regularization;
  text += (classical ? penalty_section(report, *classical) : ball_section(report)) +
          guarantee_section(report.fit);
  return model.basis ? text : text + coefficients_section(model);
}

std::vector<std::string> column_remarks(const Examples& examples) {
  std::vector<std::string> remarks;
  for (const auto& [position, reason] : examples.table.unused) {
    remarks.push_back(fmt::format("left out {}, as {}", column_label(examples, position), reason));
  }
  for (const TypedColumn& column : examples.table.columns) {
    if (column.missing > 0 && column.encoding.fill)
      remarks.push_back(column_label(examples, column.position) + ": " + describe_column(column));
  }
  return remarks;
}

}  // namespace wasserfit::cli
