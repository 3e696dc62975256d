// Kernels, bases and feature maps.
#include <nanobind/stl/map.h>

#include "module.hpp"

namespace wasserfit::python {
namespace {

using Mapper = std::function<Doubles(nb::object, Index)>;

// The mapper takes the rows' values and their number.
void set_warp(Kernel& kernel, Mapper mapper, std::optional<double> lipschitz) {
  kernel.warp.lipschitz = lipschitz;
  kernel.warp.function = [mapper = std::move(mapper)](const DenseView<double>& rows) {
    const nb::gil_scoped_acquire acquire;
    const Doubles result = mapper(
        array_of(std::vector(rows.values, rows.values + rows.rows * rows.columns)), rows.rows);
    return std::vector(result.data(), result.data() + result.size());
  };
}

void bind_kernel(nb::module_& module) {
  nb::class_<Kernel> kernel(module, "Kernel");
  kernel
      .def("__init__",
           [](Kernel* self, std::string_view name, const kernels::Parameters& parameters) {
             new (self) Kernel{kernels::family_from_name(name, parameters)};
           })
      .def_prop_ro("name", [](const Kernel& self) { return kernels::name_of(self.family); })
      .def_prop_ro("parameters",
                   [](const Kernel& self) { return kernels::parameters_of(self.family); })
      .def_rw("components", &Kernel::components)
      .def_rw("seed", &Kernel::seed)
      .def("set_warp", set_warp, "mapper"_a, "lipschitz"_a.none());
  bind_named<&Kernel::approximation>(kernel, "approximation", approximation_from_name);
}

void bind_basis(nb::module_& module) {
  nb::class_<Rows> rows(module, "Rows");
  rows.def_rw("count", &Rows::count).def_rw("columns", &Rows::columns);
  bind_array<&Rows::values>(rows, "values");
  bind_array<&Rows::column_indices>(rows, "column_indices");
  bind_array<&Rows::row_starts>(rows, "row_starts");

  nb::class_<Basis> basis(module, "Basis");
  basis.def(nb::init<>())
      .def_rw("kernel", &Basis::kernel)
      .def_rw("features", &Basis::features)
      .def_ro("vectors", &Basis::vectors);
  bind_array<&Basis::shifts>(basis, "shifts");
  bind_array<&Basis::scales>(basis, "scales");
  bind_array<&Basis::mixing>(basis, "mixing");
  bind_array<&Basis::products>(basis, "products");
  bind_array<&Basis::support>(basis, "support");

  nb::class_<FeatureMap> map(module, "FeatureMap");
  map.def(nb::init<>())
      .def_rw("basis", &FeatureMap::basis)
      .def_rw("components", &FeatureMap::components);
  bind_array<&FeatureMap::factor>(map, "factor");
}

}  // namespace

void bind_kernels(nb::module_& module) {
  bind_kernel(module);
  bind_basis(module);
  module.def("kernel_matrix", [](const Kernel& kernel, nb::handle left, nb::handle right) {
    const std::array sides = {features_of(left), features_of(right)};
    return array_without_gil([&] { return kernel_matrix(kernel, sides[0], sides[1]); });
  });
  module.def("growth", [](const Kernel& kernel, const Doubles& distances, nb::handle matrix) {
    return array_of(growth(kernel, span_of(distances), features_of(matrix)));
  });
  module.def("learn_feature_map", [](const Kernel& kernel, nb::handle matrix) {
    const Features features = features_of(matrix);
    return interruptibly([&] { return learn_feature_map(kernel, features); });
  });
  module.def("transform", [](const FeatureMap& map, nb::handle matrix) {
    const Features features = features_of(matrix);
    return array_without_gil([&] { return transform(map, features); });
  });
}

}  // namespace wasserfit::python
