#include "fit/automatic_radius.hpp"
#include "fit/final_fit.hpp"
#include "fit/messages.hpp"
#include "fit/validate.hpp"
#include "linalg/memory.hpp"
#include "solvers/solve.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

// Below this cost of a pass, threads do better with an output each. Above it they share each
// output, so that the calling thread never waits long without looking for an interrupt.
constexpr double kSmallPass = 1e6;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

Model empty_model(const Formulation& formulation, const Options& options) {
  const Sample& sample = formulation.sample();
  const Vector& deviations = formulation.coordinates().deviations();
  Model model;
  model.options = options;
  model.options.task = formulation.classifies() ? Task::classification : Task::regression;
  model.options.progress = nullptr;
  model.options.interrupt = nullptr;
  model.radius =
      options.radius ? *options.radius : automatic_radius(formulation, options.label_cost);
  model.features = sample.matrix()->columns();
  model.coefficients.resize(sample.outputs() * model.features);
  model.intercepts.resize(sample.outputs());
  model.deviations.assign(deviations.begin(), deviations.end());
  model.classes = sample.classes();
  model.multi_label = sample.is_multi_label();
  return model;
}

StepCounter steps_for(const Options& options, Index output, Clock::time_point began) {
  StepCounter counter{.limit = options.max_iter};
  if (options.progress && on_calling_thread()) {
    counter.report = [&options, output, began](int taken, double gap) {
      options.progress({output, taken, gap, seconds_since(began)});
    };
  }
  return counter;
}

}  // namespace

Fit final_fit(const Formulation& formulation, const Options& options, const WarmStart& start,
              Clock::time_point began) {
  Fit fit{empty_model(formulation, options), {}};
  Model& model = fit.model;
  const bool is_warm = !start.coefficients.empty();
  if (is_warm && (start.coefficients.size() != model.coefficients.size() ||
                  start.intercepts.size() != model.intercepts.size())) {
    throw InvalidInput("a warm start needs a model with as many features and classes as the data");
  }
  fit.summary.certificates.resize(model.outputs());
  const auto fit_output = [&](Index output) {
    const Index first = output * model.features;
    Hints hints;
    if (is_warm) {
      hints.starts = {formulation.to_solver_units(start.coefficients.subspan(first, model.features),
                                                  start.intercepts[output])};
    }
    const Solution solution = solve(formulation.problem(output, {model.radius, options.label_cost}),
                                    options.tol, steps_for(options, output, began), hints);
    fit.summary.certificates[output] = solution.certificate;
    model.intercepts[output] = formulation.to_data_units(
        solution.coefficients, std::span(model.coefficients).subspan(first, model.features));
  };
  if (formulation.sample().matrix()->pass_cost() < kSmallPass) {
    parallel_for(model.outputs(), fit_output);
  } else {
    for (Index output = 0; output < model.outputs(); ++output) fit_output(output);
  }
  fit.summary.warnings = warnings_about(model, fit.summary.certificates);
  fit.summary.seconds = seconds_since(began);
  return fit;
}

Fit fit(const Dataset& data, const Options& options, const WarmStart& start) {
  const Clock::time_point began = Clock::now();
  constexpr double kWorkPerValue = 8;
  keep_freed_memory();
  Fit result;
  with_threads(
      options.threads, kWorkPerValue * stored_values(data.features), options.interrupt, [&] {
        const MatrixPtr matrix = view_of(data.features);
        const Task task = validate(options, matrix->columns());
        const Formulation formulation(
            Sample(matrix, outcomes_to_fit(data, matrix->rows(), task, options.class_weight),
                   options.class_weight),
            options);
        result = final_fit(formulation, options, start, began);
      });
  return result;
}

}  // namespace wasserfit
