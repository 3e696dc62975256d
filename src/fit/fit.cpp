#include "wasserfit/fit.hpp"

#include <chrono>

#include "fit/automatic_radius.hpp"
#include "fit/messages.hpp"
#include "fit/risks.hpp"
#include "fit/validate.hpp"
#include "linalg/memory.hpp"
#include "solvers/solve.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

using Clock = std::chrono::steady_clock;

// Below this cost of a pass, threads do better with an output each. Above it they share each
// output, so that the calling thread never waits long without looking for an interrupt.
constexpr double kSmallPass = 1e6;

Norm transport_norm(const Options& options) {
  if (options.norm == 2) return Norm::two;
  return options.norm == 1 ? Norm::one : Norm::max;
}

class Fitter {
 public:
  Fitter(const Dataset& data, const MatrixPtr& matrix, const Options& options)
      : options_(options),
        task_(validate(options, matrix->columns())),
        loss_(make_loss(options.loss)),
        sample_(data, matrix, task_, options.class_weight),
        coordinates_(sample_.matrix(), sample_.weights(), options),
        multi_label_(data.labels > 0) {
    if (task_ == Task::regression && coordinates_.has_intercept()) {
      const Vector targets = sample_.targets();
      target_offset_ = targets[0] + sample_.weights().dot((targets.array() - targets[0]).matrix());
    }
  }

  Fit run(const WarmStart& warm, Clock::time_point start) {
    Fit fit{empty_model(), {}};
    Model& model = fit.model;
    const bool is_warm = !warm.coefficients.empty();
    if (is_warm && (warm.coefficients.size() != model.coefficients.size() ||
                    warm.intercepts.size() != model.intercepts.size())) {
      throw InvalidInput(
          "a warm start needs a model with as many features and classes as the data");
    }
    model.radius = options_.radius
                       ? *options_.radius
                       : automatic_radius(sample_, coordinates_, problem(0, 0),
                                          transport_norm(options_), options_.label_cost);
    fit.summary.certificates.resize(model.outputs());
    const auto fit_output = [&](Index output) {
      const Vector guess =
          is_warm ? coordinates_.to_solver_units(
                        warm.coefficients.subspan(output * model.features, model.features),
                        warm.intercepts[output], target_offset_)
                  : Vector();
      const Solution solution =
          solve(problem(output, model.radius), options_.tol, steps(output, start), guess);
      fit.summary.certificates[output] = solution.certificate;
      model.intercepts[output] = coordinates_.to_data_units(
          solution.coefficients, target_offset_,
          std::span(model.coefficients).subspan(output * model.features, model.features));
    };
    if (sample_.matrix()->pass_cost() < kSmallPass) {
      parallel_for(model.outputs(), fit_output);
    } else {
      for (Index output = 0; output < model.outputs(); ++output) fit_output(output);
    }
    fit.summary.warnings = warnings_about(model, fit.summary.certificates);
    fit.summary.seconds = seconds_since(start);
    return fit;
  }

 private:
  static double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
  }

  [[nodiscard]] Model empty_model() const {
    Model model;
    model.options = options_;
    model.options.task = task_;
    model.options.progress = nullptr;
    model.options.interrupt = nullptr;
    model.features = sample_.matrix()->columns();
    model.coefficients.resize(sample_.outputs() * model.features);
    model.intercepts.resize(sample_.outputs());
    model.deviations.assign(coordinates_.deviations().begin(), coordinates_.deviations().end());
    model.classes = sample_.classes();
    model.multi_label = multi_label_;
    return model;
  }

  [[nodiscard]] Problem problem(Index output, double radius) const {
    const bool classifies = task_ == Task::classification;
    Problem problem{coordinates_.design(classifies ? sample_.signs(output) : Vector()),
                    classifies ? Vector() : Vector(sample_.targets().array() - target_offset_),
                    sample_.weights(output),
                    make_risk(loss_, classifies && radius > 0 ? options_.label_cost : infinity),
                    coordinates_.penalty(radius > 0),
                    coordinates_.column_sizes()};
    problem.penalty.budget = radius * lipschitz(problem.risk);
    problem.penalty.norm = dual(transport_norm(options_));
    problem.penalty.target_size = classifies ? 0 : 1 / options_.label_cost;
    problem.penalty.joint = options_.metric == Metric::joint;
    return problem;
  }

  [[nodiscard]] StepCounter steps(Index output, Clock::time_point start) const {
    StepCounter counter{.limit = options_.max_iter};
    if (options_.progress && on_calling_thread()) {
      counter.report = [this, output, start](int taken, double gap) {
        options_.progress({output, taken, gap, seconds_since(start)});
      };
    }
    return counter;
  }

  const Options& options_;
  Task task_;
  LossPtr loss_;
  Sample sample_;
  Coordinates coordinates_;
  bool multi_label_;
  double target_offset_ = 0;
};

}  // namespace

Fit fit(const Dataset& data, const Options& options, const WarmStart& start) {
  const Clock::time_point began = Clock::now();
  constexpr double kWorkPerValue = 8;
  keep_freed_memory();
  Fit result;
  with_threads(options.threads, kWorkPerValue * stored_values(data.features), options.interrupt,
               [&] { result = Fitter(data, view_of(data.features), options).run(start, began); });
  return result;
}

}  // namespace wasserfit
