#include <algorithm>

#include "commands/fit_options.hpp"
#include "commands/kernel_flags.hpp"
#include "commands/support_flags.hpp"
#include "input/text.hpp"
#include "output/fit_report.hpp"
#include "output/streams.hpp"
#include "wasserfit/model_file.hpp"

namespace wasserfit::cli {
namespace {

constexpr Index kLeastRowsToSearch = 10;

bool steers_search(const FitCommand& command) {
  const SearchFlags& flags = command.search;
  return command.kernel.kernels.size() > 1 || !flags.alphas.empty() || !flags.radii.empty() ||
         !flags.label_costs.empty() || flags.folds || flags.repeats || flags.seed ||
         !flags.scoring.empty() || !flags.holdout.empty();
}

Search search_for(const FitCommand& command, const Options& options) {
  const SearchFlags& flags = command.search;
  if (!command.radius.empty() &&
      (!flags.radii.empty() || (!options.radius && steers_search(command)))) {
    refuse("--radius {} leaves no radius to choose; drop it, or the flags for cross-validation",
           command.radius);
  }
  if (command.label_cost && !flags.label_costs.empty())
    refuse("give --label-cost or --label-costs, not both");
  if (!flags.holdout.empty() && (flags.folds || flags.repeats || flags.seed))
    refuse("--holdout takes the place of --cv, --repeats and --seed");
  const std::optional<double>& alpha = command.classical.alpha;
  if (alpha && !flags.alphas.empty()) refuse("give --alpha or --alphas, not both");
  Search search{.radii = flags.radii,
                .label_costs = flags.label_costs,
                .alphas = alpha ? std::vector{*alpha} : flags.alphas,
                .kernels = parse_kernels(command.kernel)};
  if (options.radius) search.radii = {*options.radius};
  if (command.label_cost || (options.radius && flags.label_costs.empty()))
    search.label_costs = {options.label_cost};
  search.fold_count = flags.folds.value_or(search.fold_count);
  search.repeats = flags.folds ? flags.repeats.value_or(1) : flags.repeats;
  search.seed = flags.seed.value_or(search.seed);
  if (!flags.scoring.empty()) search.scoring = scoring_from_name(flags.scoring);
  return search;
}

TunedFit search_on_holdout(const FitCommand& command, const Examples& examples,
                           const Targets& targets, const Options& options, Search search) {
  Model layout;
  layout.features = examples.feature_count();
  layout.classes = targets.classes.names;
  layout.multi_label = targets.classes.multi_label;
  layout.schema = examples.schema;
  ReadOptions reading = command.data;
  reading.path = command.search.holdout;
  const Examples holdout = read_examples(reading, &layout);
  if (holdout.targets.empty()) refuse("{} has no target column to score on", holdout.path);
  write_remarks({}, holdout.warnings);
  const Targets truth(holdout, options.task.value(), &layout);
  search.holdout = truth.dataset(holdout);
  return cross_validate(targets.dataset(examples), options, search);
}

TunedFit search_on_folds(const Examples& examples, const Targets& targets, const Options& options,
                         Search search) {
  const auto is_filled = [](const TypedColumn& column) {
    return column.missing > 0 && column.encoding.fill;
  };
  if (std::ranges::any_of(examples.table.columns, is_filled)) {
    search.relearn_features = [&](std::span<const Index> rows) {
      return encode_as_learnt_from(examples.table, rows, examples.weights);
    };
  }
  return cross_validate(targets.dataset(examples), options, search);
}

Report fit_examples(const FitCommand& command, Examples& examples, Options options, Search search) {
  Report report{.holdout = command.search.holdout};
  report.task_reason = choose_loss(command, examples, options);
  const Targets targets(examples, options.task.value());
  if (const auto doubt = doubt_about(targets.classes, examples)) write_message("warning", *doubt);
  add_named_options(command, examples, targets.classes, options);
  options.support = parse_support(command.support, examples, examples.schema, targets.quantities());

  ProgressLine progress(command.verbose);
  options.progress = [&](const Progress& now) { progress.show(now, options.network.has_value()); };
  search.progress = [&](Index done, Index total) { progress.show(done, total); };
  const bool is_open = command.radius.empty() && !command.classical.alpha && !options.network;
  if ((steers_search(command) && !options.network) ||
      (is_open && examples.rows() >= kLeastRowsToSearch)) {
    TunedFit tuned = report.holdout.empty()
                         ? search_on_folds(examples, targets, options, search)
                         : search_on_holdout(command, examples, targets, options, search);
    report.fit = std::move(tuned.fit);
    report.selection = std::move(tuned.selection);
  } else {
    if (is_open)
      examples.notes.push_back(fmt::format("there are too few rows to cross-validate {}",
                                           options.regularization ? "alpha" : "the radius"));
    report.fit = fit(targets.dataset(examples), options);
  }
  report.fit.model.schema = examples.schema;
  report.kernels = search.kernels;
  const std::optional<Kernel>& kernel = report.fit.model.options.kernel;
  if (kernel && std::holds_alternative<kernels::Periodic>(kernel->family) && options.standardize &&
      !command.standardize)
    write_message("warning",
                  "the period is in standard deviations of the columns; for their own units, add "
                  "--no-standardize");
  return report;
}

}  // namespace

int run(const FitCommand& command) {
  if (command.output == "-") refuse("-o takes a file for the model; --json prints the result");
  check_output_path(command.output, {command.data.path, command.feature_cost_matrix,
                                     command.classical.tikhonov, command.search.holdout});
  check_output_path(command.output, command.support);
  const Options options = early_options(command);
  const Search search = search_for(command, options);
  Examples examples = read_examples(command.data);
  write_remarks({}, examples.warnings);
  const Report report = naming_outside_rows(
      examples, examples.schema, [&] { return fit_examples(command, examples, options, search); });

  if (!command.output.empty()) without_interrupts([&] { save(report.fit, command.output); });
  if (command.json) {
    write_result(fit_json(report, examples));
    write_remarks(examples.notes, {});
    write_remarks(column_remarks(examples), {});
  } else {
    write_result(fit_summary(report, examples) +
                 (command.output.empty()
                      ? "\nAdd -o MODEL to save the model.\n"
                      : fmt::format("\nSaved the model to {}.\n", command.output)));
  }
  for (const Warning& warning : report.fit.summary.warnings)
    write_message("warning", warning.message);
  return report.fit.summary.converged() ? 0 : 1;
}

}  // namespace wasserfit::cli
