// wasserfit._core: what the Python layer needs of the public C++ API. Its stub is _core.pyi.
#include "module.hpp"

namespace wasserfit::python {
namespace {

void bind_options(nb::module_& module) {
  nb::class_<LossParameters>(module, "LossParameters")
      .def(nb::init<>())
      .def_rw("delta", &LossParameters::delta)
      .def_rw("epsilon", &LossParameters::epsilon)
      .def_rw("quantile", &LossParameters::quantile)
      .def_rw("slopes", &LossParameters::slopes)
      .def_rw("offsets", &LossParameters::offsets);
  nb::class_<ClassWeight>(module, "ClassWeight")
      .def_rw("balanced", &ClassWeight::balanced)
      .def_rw("values", &ClassWeight::values);

  nb::class_<Regularization> regularization(module, "Regularization");
  regularization.def(nb::init<>()).def_rw("alpha", &Regularization::alpha);
  bind_named<&Regularization::penalty>(regularization, "penalty", penalty_from_name);
  bind_array<&Regularization::tikhonov>(regularization, "tikhonov");

  nb::class_<Options> options(module, "Options");
  options
      .def("__init__",
           [](Options* self, std::string_view task, std::string_view loss,
              const LossParameters& parameters) {
             new (self)
                 Options{.loss = loss_from_name(loss, parameters), .task = task_from_name(task)};
           })
      .def("with_loss",
           [](Options copy, std::string_view loss, const LossParameters& parameters) {
             copy.loss = loss_from_name(loss, parameters);
             return copy;
           })
      .def_prop_ro("task", [](const Options& self) { return name_of(self.task.value()); })
      .def_prop_ro("loss", [](const Options& self) { return name_of(self.loss); })
      .def_prop_ro("loss_parameters", [](const Options& self) { return parameters_of(self.loss); })
      .def_rw("radius", &Options::radius, nb::for_setter("value"_a.none()))
      .def_rw("norm", &Options::norm)
      .def_rw("label_cost", &Options::label_cost)
      .def_rw("standardize", &Options::standardize)
      .def_rw("indicators", &Options::indicators)
      .def_rw("kernel", &Options::kernel, nb::for_setter("value"_a.none()))
      .def_rw("regularization", &Options::regularization)
      .def_rw("network", &Options::network)
      .def_rw("fit_intercept", &Options::fit_intercept)
      .def_ro("class_weight", &Options::class_weight)
      .def_rw("tol", &Options::tol)
      .def_rw("max_iter", &Options::max_iter)
      .def_rw("threads", &Options::threads);
  bind_named<&Options::metric>(options, "metric", metric_from_name);
  bind_named<&Options::radius_rule>(options, "radius_rule", radius_rule_from_name);
  bind_named<&Options::radius_space>(options, "radius_space", radius_space_from_name);
  bind_array<&Options::feature_costs>(options, "feature_costs");
  bind_array<&Options::feature_cost_matrix>(options, "feature_cost_matrix");
  bind_support(options);
}

void bind_model(nb::module_& module) {
  nb::class_<Model> model(module, "Model");
  model.def_rw("options", &Model::options)
      .def_rw("radius", &Model::radius)
      .def_rw("features", &Model::features)
      .def_rw("classes", &Model::classes)
      .def_rw("multi_label", &Model::multi_label)
      .def_rw("schema", &Model::schema)
      .def_rw("basis", &Model::basis, nb::for_setter("value"_a.none()))
      .def_rw("feature_radius", &Model::feature_radius)
      .def_rw("hidden", &Model::hidden, nb::rv_policy::copy)
      .def_rw("alpha", &Model::alpha)
      .def_prop_ro("has_softmax", &Model::has_softmax)
      .def_prop_ro("is_classifier", &Model::is_classifier);
  bind_array<&Model::coefficients>(model, "coefficients");
  bind_array<&Model::intercepts>(model, "intercepts");
  bind_array<&Model::deviations>(model, "deviations");
}

void bind_summary(nb::module_& module) {
  nb::class_<Certificate> certificate(module, "Certificate");
  certificate.def(nb::init<>())
      .def_rw("worst_case_loss", &Certificate::worst_case_loss)
      .def_rw("lower_bound", &Certificate::lower_bound)
      .def_rw("duality_gap", &Certificate::duality_gap)
      .def_rw("iterations", &Certificate::iterations);
  bind_named<&Certificate::status>(certificate, "status", status_from_name);
  nb::class_<Warning> warning(module, "Warning");
  warning.def_ro("message", &Warning::message);
  bind_named<&Warning::status>(warning, "status", status_from_name);
  nb::class_<Summary>(module, "Summary")
      .def_rw("certificates", &Summary::certificates, nb::rv_policy::copy)
      .def_rw("loss_curve", &Summary::loss_curve)
      .def_ro("warnings", &Summary::warnings, nb::rv_policy::copy);
  nb::class_<Fit>(module, "Fit")
      .def(nb::init<>())
      .def_ro("model", &Fit::model)
      .def_ro("summary", &Fit::summary);
}

void bind_functions(nb::module_& module) {
  module.def(
      "decision_function",
      [](const Doubles& coefficients, const Doubles& intercepts, const std::optional<Basis>& basis,
         nb::handle matrix, int threads) {
        const Features features = features_of(matrix);
        return array_without_gil([&] {
          return decision_function(span_of(coefficients), span_of(intercepts), features, threads,
                                   basis);
        });
      },
      "coefficients"_a, "intercepts"_a, "basis"_a.none(), "features"_a, "threads"_a);
  module.def("predict_classes", [](const Doubles& scores, Index outputs, bool multi_label) {
    return array_without_gil(
        [&] { return predict_classes(span_of(scores), outputs, multi_label); });
  });
  module.def("predict_probabilities",
             [](const Doubles& scores, Index outputs, bool multi_label, bool softmax) {
               return array_without_gil([&] {
                 return predict_probabilities(span_of(scores), outputs, multi_label, softmax);
               });
             });
  module.def("save", save);
  module.def("load", load);
  module.def("version", version);
  module.def("instruction_set", instruction_set);
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const FileError& error) {
    PyErr_SetString(PyExc_OSError, error.what());
  }
}

}  // namespace
}  // namespace wasserfit::python

NB_MODULE(_core, module) {
  namespace python = wasserfit::python;
  nanobind::register_exception_translator(python::translate);
  python::bind_kernels(module);
  python::bind_networks(module);
  python::bind_options(module);
  python::bind_tables(module);
  python::bind_model(module);
  python::bind_summary(module);
  python::bind_fitting(module);
  python::bind_partitions(module);
  python::bind_audits(module);
  python::bind_functions(module);
}
