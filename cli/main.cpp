// The command line's grammar and help. It is the only file that includes CLI11, which is slow to
// compile.
#include <omp.h>

#include <CLI/CLI.hpp>

#include "commands/commands.hpp"
#include "output/streams.hpp"
#include "wasserfit/runtime.hpp"

namespace wasserfit::cli {
namespace {

constexpr int kBadInput = 2;

void add_switch(CLI::App& app, const std::string& name, std::optional<bool>& value,
                const std::string& help, const std::string& opposite, const std::string& group) {
  app.add_flag_callback(
         "--" + name, [&value] { value = true; }, help)
      ->group(group);
  app.add_flag_callback(
         "--no-" + name, [&value] { value = false; }, opposite)
      ->group(group);
}

template <class Value>
CLI::Option* add(CLI::App& app, const std::string& name, Value& value, const std::string& type,
                 const std::string& help) {
  return app.add_option(name, value, help)->option_text(type);
}

void add_data(CLI::App& app, ReadOptions& data) {
  add(app, "DATA", data.path, " ",
      "A table or a LIBSVM file, plain or gzipped; - is standard input")
      ->required();
  app.option_defaults()->group("Reading the data (worked out from the file unless given)");
  add(app, "--target", data.target, "COLUMN",
      "The target's name, or number from 1 [the last column]");
  add(app, "--format", data.format, "table|libsvm", "The kind of file")
      ->check(CLI::IsMember({"table", "libsvm"}));
  add(app, "--delimiter", data.delimiter, "CHAR|tab", "A table's column separator");
  add(app, "--decimal", data.decimal, ".|,", "A table's decimal mark")
      ->check(CLI::IsMember({".", ","}));
  add(app, "--skip", data.skip, "N", "The number of lines above a table")
      ->check(CLI::Range(0, 1000000));
  add_switch(app, "header", data.header, "The first row names the columns", "The first row is data",
             app.option_defaults()->get_group());
  add(app, "--date-order", data.date_order, "dmy|mdy",
      "Whether 01/02/2030 has the day or the month first")
      ->check(CLI::IsMember({"dmy", "mdy"}));
  add(app, "--first-index", data.first_index, "0|1", "The index of a LIBSVM file's first feature")
      ->check(CLI::IsMember({"0", "1"}));
  add(app, "--encoding", data.encoding, "NAME", "The text's encoding [UTF-8]");
}

void add_loss_options(CLI::App& app, LossFlags& loss) {
  add(app, "--loss", loss.name, "LOSS",
      "Classification: logistic (fit's default), hinge, smooth_hinge\nRegression: squared (fit's "
      "default), "
      "absolute, huber, epsilon_insensitive, pinball\nEither: piecewise_affine");
  const std::map<std::string, std::string> helps = {
      {"delta", "Where the huber loss turns linear [1]"},
      {"epsilon", "The error that epsilon_insensitive ignores [0.1]"},
      {"quantile", "What pinball predicts; 0.9 is the 90th percentile [0.5]"},
      {"slopes", "The slopes of piecewise_affine, as in --slopes=-1,0"},
      {"offsets", "Its offsets"}};
  const auto add_parameter = [&]<class Value>(const std::string& name, Value& value) {
    constexpr bool kIsList = !std::is_same_v<Value, double>;
    CLI::Option* option = add(app, "--" + name, value, kIsList ? "A,B,..." : "X", helps.at(name));
    option->each([&loss, name](const std::string& /*value*/) { loss.given.push_back(name); });
    if (kIsList) option->delimiter(',')->allow_extra_args(false);
  };
  loss_fields(add_parameter, loss.parameters);
}

void add_model_options(CLI::App& app, FitCommand& fit) {
  app.option_defaults()->group("The model");
  add(app, "--task", fit.task, "TASK",
      "classification or regression; text or two values in the target mean classification");
  add_loss_options(app, fit.loss);
  app.add_flag_callback(
      "--no-intercept", [&fit] { fit.options.fit_intercept = false; }, "Fit no intercept");
  add(app, "--class-weight", fit.class_weights, "CLASS=X|balanced",
      "Weigh a class's rows; may be repeated")
      ->allow_extra_args(false);
}

void add_ball_options(CLI::App& app, FitCommand& fit) {
  app.option_defaults()->group("The adversary");
  add(app, "--radius", fit.radius, "R|auto|profile",
      "The mean cost of moving the data that it may spend; 0 is the ordinary fit, auto a quick "
      "rule, and profile a statistical one [cross-validated]");
  add(app, "--norm", fit.options.norm, "1|2|inf",
      "Prices moves of the features; inf gives sparse models [2]");
  add(app, "--label-cost", fit.label_cost, "K",
      "The cost of flipping a label, or of moving a target by 1 [cross-validated, or inf beside "
      "--radius]");
  add(app, "--metric", fit.metric, "separable|joint",
      "Whether a regression target's move is added to the norm or enters it [separable]");
  add_switch(app, "standardize", fit.standardize,
             "Price moves in standard deviations (default for a table)",
             "Price moves in the data's units (default for LIBSVM)", "The adversary");
  add(app, "--feature-cost", fit.feature_costs, "NAME=C",
      "The cost of moving a feature; inf leaves it unpenalised in a linear model; may be repeated")
      ->allow_extra_args(false);
  add(app, "--feature-cost-matrix", fit.feature_cost_matrix, "FILE",
      "A table with an invertible matrix C: a move dx costs the norm of C dx");
  add(app, "--support", fit.support, "SET",
      "Where the data cannot leave: box:LOW:HIGH or range (the data's) for all columns,\n"
      "NAME=LOW:HIGH or NAME=range for one, indicators, ball:CENTER:RADIUS[:NORM] or FILE.json.\n"
      "May be repeated. Indicators stay from 0 to 1, and the default loss is hinge or absolute")
      ->allow_extra_args(false);
}

void add_kernel_options(CLI::App& app, KernelFlags& kernel) {
  app.option_defaults()->group("Kernels, for models that are not linear");
  add(app, "--kernel", kernel.kernels, "NAME[:KEY=X,...]",
      "gaussian:gamma, laplacian:gamma, polynomial:gamma,degree,coef0, matern:length_scale,nu,\n"
      "rational_quadratic:length_scale,alpha, gamma_exponential:length_scale,power,\n"
      "periodic:length_scale,period, min, linear or precomputed; as in gaussian:gamma=0.05.\n"
      "Repeat it to cross-validate several; none stands for no kernel")
      ->allow_extra_args(false);
  add(app, "--radius-space", kernel.space, "feature|input",
      "Measure the radius in the kernel's feature space, or among the columns [feature]");
  add(app, "--fourier", kernel.fourier, "N",
      "For many rows: approximate it by N random Fourier features");
  add(app, "--nystroem", kernel.nystroem, "N", "Or by the kernel at N of the rows");
  add(app, "--kernel-seed", kernel.seed, "N", "Draws other features [0]");
}

void add_classical_options(CLI::App& app, FitCommand& fit) {
  app.option_defaults()->group("A classical penalty instead of the adversary");
  add(app, "--penalty", fit.classical.penalty, "NAME",
      "l2 (default) or l1: minimise the summed loss plus alpha times this.\nFor a network: "
      "spectral (default), macs, mars, lasso or tikhonov, beside the mean loss");
  add(app, "--alpha", fit.classical.alpha, "A",
      "Its weight [cross-validated; for a network scaled to the data]");
  add(app, "--alphas", fit.search.alphas, "A,B,...", "The weights to try [20, scaled to the data]")
      ->delimiter(',')
      ->allow_extra_args(false);
  add(app, "--tikhonov", fit.classical.tikhonov, "FILE",
      "A table with a matrix G: the penalty is the squared norm of G w");
}

void add_network_options(CLI::App& app, NetworkFlags& flags) {
  app.option_defaults()->group(
      "A network, with --penalty, --alpha, --seed, and --max-iter for its epochs [200]");
  add(app, "--hidden", flags.hidden, "A,B,...|none", "The sizes of its hidden layers");
  Network& settings = flags.settings;
  for (CLI::Option* option :
       {add(app, "--activation", flags.activation, "NAME",
            "relu (default), tanh, sigmoid, softmax or elu"),
        add(app, "--learning-rate", settings.learning_rate, "X",
            "In units of a step that is sized from the data [1, or less if that diverges]"),
        add(app, "--schedule", flags.schedule, "NAME", "cosine (default), constant or inverse"),
        add(app, "--momentum", settings.momentum, "X", "From 0 to below 1 [0.9]"),
        add(app, "--batch-size", settings.batch_size, "N",
            "The rows of a step [200, or less on scarce data]"),
        add(app, "--n-iter-no-change", settings.n_iter_no_change, "N",
            "The epochs without a gain of --tol that make a stall [10]"),
        app.add_flag("--early-stopping", settings.early_stopping,
                     "Keep the weights that do best on rows set aside"),
        add(app, "--validation-fraction", settings.validation_fraction, "X",
            "Their share [0.1]")}) {
    option->each([&flags](const std::string& /*value*/) { flags.has_settings = true; });
  }
}

void add_search_options(CLI::App& app, SearchFlags& search) {
  app.option_defaults()->group("Cross-validation (the default without --radius or --alpha)");
  add(app, "--radii", search.radii, "A,B,...", "The radii to try [10 or 20, scaled to the data]")
      ->delimiter(',')
      ->allow_extra_args(false);
  add(app, "--label-costs", search.label_costs, "A,B,...",
      "The label costs to try [inf, and for classes a finite one]")
      ->delimiter(',')
      ->allow_extra_args(false);
  add(app, "--scoring", search.scoring, "SCORE",
      "Classification: log_loss, accuracy, auc, average_precision\nRegression: rmse, mae, pinball "
      "[the one that suits the loss]");
  add(app, "--cv", search.folds, "N", "The number of folds [5]");
  add(app, "--repeats", search.repeats, "N",
      "How often to deal the folds [1 with --cv; else up to 4 on scarce data]");
  add(app, "--seed", search.seed, "N", "Shuffles the rows into other folds [0]");
  add(app, "--holdout", search.holdout, "FILE",
      "Score on this file instead of on folds; it is never fitted to");
}

void add_column_options(CLI::App& app, ReadOptions& data) {
  app.option_defaults()->group("A table's columns, by name or number (guessed unless given)");
  add(app, "--ignore", data.ignore, "COLUMN...", "Leave these out");
  add(app, "--numeric", data.numeric, "COLUMN...", "Use these as numbers");
  add(app, "--categorical", data.categorical, "COLUMN...", "Use these as categories");
  add(app, "--date", data.dates, "COLUMN...", "Use these as dates");
  add(app, "--missing", data.missing, "TEXT",
      "One more spelling of a missing value, as in --missing=-999; may be repeated")
      ->allow_extra_args(false);
  add(app, "--weight", data.weight, "COLUMN", "Each row's weight");
}

void add_fit(CLI::App& app, FitCommand& fit) {
  add(app, "-o,--output", fit.output, "MODEL", "Save the model to this JSON file");
  app.add_flag("--json", fit.json, "Print one JSON object instead of the summary");
  add_model_options(app, fit);
  add_ball_options(app, fit);
  add_kernel_options(app, fit.kernel);
  add_classical_options(app, fit);
  add_network_options(app, fit.network);
  add_search_options(app, fit.search);
  add_data(app, fit.data);
  add_column_options(app, fit.data);
  app.option_defaults()->group("The solver");
  add(app, "--tol", fit.tol, "X", "The relative duality gap at which to stop [1e-6]");
  add(app, "--max-iter", fit.max_iter, "N", "The most solver steps [1000]");
  add(app, "--threads", fit.options.threads, "N",
      "The number of threads; the model does not depend on it [all]");
  app.add_flag("-v,--verbose", fit.verbose, "Print every step to standard error");
  app.footer(
      "Examples:\n  wasserfit fit churn.csv --target Churn -o model.json\n"
      "  wasserfit fit news.libsvm.gz --loss hinge --norm inf --radius 0.001\n"
      "  wasserfit fit houses.csv --target price --kernel gaussian --nystroem 500");
}

void add_audit(CLI::App& app, AuditCommand& audit) {
  add(app, "MODEL", audit.model, " ", "A model file")->required();
  add(app, "--radius", audit.radii, "R...",
      "The mean moves of a row to bound the error at [a range that suits the model]")
      ->delimiter(',');
  add(app, "--limit", audit.limit, "X",
      "Find the radius at which the error rate (0 to 1) or mean absolute error can reach this");
  add(app, "--against", audit.against, "OTHER_DATA",
      "Measure the distance to this data, and bound the error at it");
  add(app, "--subsample", audit.subsample, "N", "Estimate that distance from N rows of each file");
  add(app, "--label", audit.label, "CLASS",
      "Audit the loss of one class against the rest, or one of several labels");
  add(app, "--report", audit.report, "FILE.html", "Write a report that needs no network");
  add(app, "--worst-case", audit.worst_case, "FILE",
      "Write the weighted rows that have the worst-case loss");
  app.add_flag("--json", audit.json, "Print one JSON object instead of the summary");
  app.option_defaults()->group("The adversary (the model's own unless given; see fit --help)");
  add_loss_options(app, audit.loss);
  add(app, "--norm", audit.norm, "1|2|inf", "Prices moves of the features");
  add(app, "--label-cost", audit.label_cost, "K",
      "The cost of flipping a label, or of moving a target by 1");
  add(app, "--metric", audit.metric, "separable|joint",
      "How a regression target's move is counted");
  add(app, "--feature-cost", audit.feature_costs, "NAME=C",
      "The cost of moving a feature; inf fixes it in place; may be repeated")
      ->allow_extra_args(false);
  add(app, "--support", audit.support, "SET|none", "Where the data cannot leave; may be repeated")
      ->allow_extra_args(false);
  add(app, "--radius-space", audit.radius_space, "feature|input",
      "For a kernel model [input with --against]");
  add(app, "--tol", audit.tol, "X",
      "How near --worst-case gets to a loss that is only approached [1e-6]");
  app.option_defaults()->group("Options");
  add(app, "--threads", audit.threads, "N", "The number of threads [all]");
  add_data(app, audit.data);
  add(app, "--weight", audit.data.weight, "COLUMN", "Each row's weight");
  app.footer(
      "Example:\n  wasserfit audit model.json test.csv --against march.csv --report audit.html");
}

int run_program(int count, char** arguments) {
  CLI::App app(
      "Fits the model with the smallest worst-case loss over all distributions "
      "near the data,\nand proves how close to the optimum it is.",
      "wasserfit");
  app.set_version_flag("--version", "wasserfit " + std::string(version()) + " (" +
                                        std::string(instruction_set()) + ")");
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(32);

  FitCommand fit;
  CLI::App& fit_app = *app.add_subcommand("fit", "Fit a robust model to a data file");
  add_fit(fit_app, fit);

  PredictCommand predict;
  CLI::App& predict_app =
      *app.add_subcommand("predict", "Write a model's predictions as CSV, a line for each row");
  add(predict_app, "MODEL", predict.model, " ", "A model file")->required();
  add(predict_app, "-o,--output", predict.output, "FILE",
      "Write here instead of to standard output");
  add_data(predict_app, predict.data);

  EvaluateCommand evaluate;
  CLI::App& evaluate_app = *app.add_subcommand(
      "evaluate", "Score a model: accuracy, AUC and average precision, or MAE, RMSE and R2");
  add(evaluate_app, "MODEL", evaluate.model, " ", "A model file")->required();
  evaluate_app.add_flag("--json", evaluate.json, "Print one JSON object");
  add_data(evaluate_app, evaluate.data);
  add(evaluate_app, "--weight", evaluate.data.weight, "COLUMN", "Each row's weight");

  AuditCommand audit;
  CLI::App& audit_app = *app.add_subcommand(
      "audit", "Bound a model's error if the data shifts, and find the worst case");
  add_audit(audit_app, audit);

  app.footer(
      "`wasserfit COMMAND --help` lists a command's options.\n"
      "Exit status: 0 done; 1 the fit did not reach --tol; 2 bad usage or input; 130 interrupted.");
  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadInput;
  }
  if (const int threads = std::max(fit.options.threads, audit.threads); threads > 0)
    omp_set_num_threads(std::min(threads, omp_get_num_procs()));
  if (fit_app.parsed()) return run(fit);
  if (predict_app.parsed()) return run(predict);
  if (evaluate_app.parsed()) return run(evaluate);
  if (audit_app.parsed()) return run(audit);
  std::cerr << app.help();
  return kBadInput;
}

}  // namespace
}  // namespace wasserfit::cli

int main(int count, char** arguments) {
  namespace cli = wasserfit::cli;
  cli::exit_on_interrupt();
  try {
    return cli::run_program(count, arguments);
  } catch (const std::bad_alloc&) {
    cli::write_message("error", "there is not enough memory for this data");
  } catch (const std::exception& error) {
    cli::write_message("error", error.what());
  }
  return cli::kBadInput;
}
