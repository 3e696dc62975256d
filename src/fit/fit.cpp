#include <cmath>

#include "fit/automatic_radius.hpp"
#include "fit/final_fit.hpp"
#include "fit/messages.hpp"
#include "fit/network_fit.hpp"
#include "fit/profile_radius.hpp"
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
  const Vector& deviations = formulation.deviations();
  Model model;
  model.options = options;
  model.options.task = formulation.classifies() ? Task::classification : Task::regression;
  model.options.progress = nullptr;
  model.options.interrupt = nullptr;
  if (!options.regularization) {
    const double cost = options.label_cost;
    model.radius = options.radius ? *options.radius
                   : options.radius_rule == RadiusRule::profile
                       ? profile_radius(formulation)
                       : formulation.given_radius({automatic_radius(formulation, cost), cost});
    model.feature_radius = formulation.lifted_radius({model.radius, cost});
  }
  model.features = sample.matrix()->columns();
  model.coefficients.resize(sample.outputs() * formulation.coordinates().width());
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

void for_each_output(const Formulation& formulation, double most_cost,
                     const std::function<void(Index)>& task) {
  const Index outputs = formulation.sample().outputs();
  const double passes = formulation.region() != nullptr ? 100 : 1;
  if (passes * formulation.coordinates().pass_cost() < most_cost)
    return parallel_for(outputs, task);
  for (Index output = 0; output < outputs; ++output) task(output);
}

double work_of(const Dataset& data, bool has_kernel) {
  return 8 * (stored_values(data.features) + (has_kernel ? std::pow(data.targets.size(), 2) : 0));
}

Fit final_fit(const Formulation& formulation, const Options& options, const WarmStart& start,
              Clock::time_point began) {
  Fit fit{empty_model(formulation, options), {}};
  Model& model = fit.model;
  const bool is_warm = !start.coefficients.empty() && !options.kernel;
  if (is_warm && (start.coefficients.size() != model.coefficients.size() ||
                  start.intercepts.size() != model.intercepts.size())) {
    throw InvalidInput("a warm start needs a model with as many features and classes as the data");
  }
  fit.summary.certificates.resize(model.outputs());
  const Index width = formulation.coordinates().width();
  const Ball ball{options.regularization ? options.regularization->alpha : model.radius,
                  options.label_cost};
  const auto fit_output = [&](Index output) {
    const Index first = output * width;
    Hints hints;
    if (is_warm) {
      hints.starts = {formulation.to_solver_units(start.coefficients.subspan(first, width),
                                                  start.intercepts[output])};
    }
    const Solution solution =
        formulation.solve(output, ball, options.tol, steps_for(options, output, began), hints);
    Certificate& certificate = fit.summary.certificates[output] = solution.certificate;
    if (options.regularization) {  // its objective is a sum
      for (double* value : {&certificate.worst_case_loss, &certificate.lower_bound})
        *value *= formulation.sample().total_weight(output);
    }
    model.intercepts[output] = formulation.to_data_units(
        solution.coefficients, std::span(model.coefficients).subspan(first, width));
  };
  for_each_output(formulation, kSmallPass, fit_output);
  model.basis = formulation.settle(model.outputs(), model.coefficients);
  fit.summary.warnings = warnings_about(model, fit.summary.certificates);
  fit.summary.seconds = seconds_since(began);
  return fit;
}

Fit fit(const Dataset& data, const Options& options, const WarmStart& start) {
  const Clock::time_point began = Clock::now();
  keep_freed_memory();
  Fit result;
  with_threads(
      options.threads,
      work_of(data, options.kernel.has_value()) *
          (options.support.empty() && !options.network ? 1 : 20),
      options.interrupt, [&] {
        const MatrixPtr matrix = view_of(data.features);
        const Task task = validate(options, *matrix);
        Sample sample(matrix, outcomes_to_fit(data, matrix->rows(), task, options.class_weight),
                      options.class_weight);
        if (options.network) {
          Options own = options;
          own.task = task;
          result = fit_network(sample, own);
        } else {
          result = final_fit(Formulation(std::move(sample), options), options, start, began);
        }
      });
  return result;
}

}  // namespace wasserfit
