// Audits, distances and radii.
#include <nanobind/stl/array.h>

#include "module.hpp"

namespace wasserfit::python {
namespace {

// With what it points to.
struct OwningAudit {
  OwningAudit(Model given, Arrays data, const Options& options, std::optional<Index> output)
      : model(std::move(given)),
        arrays(std::move(data)),
        audit(interruptibly(
            [&, rows = dataset_of(arrays)] { return Audit(model, rows, options, output); })) {}

  Model model;
  Arrays arrays;
  Audit audit;
};

nb::object bounds_of(OwningAudit& self, const Doubles& radii) {
  std::vector<double> ends;
  for (const auto [lower, upper] : interruptibly([&] { return self.audit.bounds(span_of(radii)); }))
    ends.insert(ends.end(), {lower, upper});
  return array_of(std::move(ends));
}

void bind_results(nb::module_& module) {
  nb::class_<Distribution> rows(module, "Distribution");
  rows.def_ro("features", &Distribution::features)
      .def_ro("value", &Distribution::value)
      .def_ro("attained", &Distribution::attained);
  bind_array<&Distribution::targets>(rows, "targets");
  bind_array<&Distribution::weights>(rows, "weights");
  bind_array<&Distribution::origins>(rows, "origins");
  bind_array<&Distribution::moves>(rows, "moves");
  nb::class_<RobustLoss>(module, "RobustLoss")
      .def_ro("value", &RobustLoss::value)
      .def_ro("equals_worst_case", &RobustLoss::equals_worst_case)
      .def_ro("rows", &RobustLoss::rows);
}

void bind_radii(nb::module_& module) {
  module.def("concentration_radius",
             [](double rows, double features, double a, double c1, double c2, double confidence) {
               return radius::concentration({rows, features, a, c1, c2, confidence});
             });
  module.def(
      "dimension_free_radius",
      [](const std::array<double, 7>& first, std::optional<double> range, double coordinate_size,
         double confidence) {
        const auto [rows, features, light_tail, smallest, largest, c3, c4] = first;
        return radius::dimension_free({rows, features, light_tail, smallest, largest, c3, c4, range,
                                       coordinate_size, confidence});
      },
      "first"_a, "range"_a.none(), "coordinate_size"_a, "confidence"_a);
  module.def("profile_radius", [](const Arrays& arrays, const Options& options, double confidence) {
    const Dataset data = dataset_of(arrays);
    return interruptibly(
        [&] { return radius::profile(data.features, options, confidence, data.sample_weight); });
  });
}

}  // namespace

void bind_audits(nb::module_& module) {
  bind_results(module);
  bind_radii(module);
  nb::class_<OwningAudit>(module, "Audit")
      .def(nb::init<Model, Arrays, const Options&, std::optional<Index>>(), "model"_a, "data"_a,
           "options"_a, "output"_a.none())
      .def("bounds", bounds_of)
      .def("breaking_radius",
           [](OwningAudit& self, double limit) {
             return interruptibly([&] { return self.audit.breaking_radius(limit); });
           })
      .def("is_tight", [](OwningAudit& self) { return self.audit.is_tight(); })
      .def("telling_radius", [](OwningAudit& self) { return self.audit.telling_radius(); })
      .def("worst_case_loss",
           [](OwningAudit& self, const Doubles& radii) {
             return array_without_gil([&] { return self.audit.worst_case_loss(span_of(radii)); });
           })
      .def("worst_case_distribution",
           [](OwningAudit& self, double radius) {
             return interruptibly([&] { return self.audit.worst_case_distribution(radius); });
           })
      .def("robust_loss",
           [](OwningAudit& self, double radius) { return self.audit.robust_loss(radius); })
      .def("row_standings",
           [](OwningAudit& self) {
             return array_without_gil([&] { return self.audit.row_standings(); });
           })
      .def("stand_for",
           [](OwningAudit& self, const Doubles& standings, const Doubles& weights) {
             self.audit.stand_for(span_of(standings), span_of(weights));
           })
      .def("feature_shares",
           [](OwningAudit& self) { return array_of(self.audit.feature_shares()); });
  module.def(
      "wasserstein_distance",
      [](const Arrays& first, const Arrays& second, const Options& options, int order,
         std::optional<Index> subsample, std::uint64_t seed) {
        const std::array sides = {dataset_of(first), dataset_of(second)};
        return interruptibly([&] {
          return wasserstein_distance(sides[0], sides[1], options, {order, subsample, seed});
        });
      },
      "first"_a, "second"_a, "options"_a, "order"_a, "subsample"_a.none(), "seed"_a);
}

}  // namespace wasserfit::python
