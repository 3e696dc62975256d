// What the parts of the module share.
#pragma once

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"
#include "wasserfit/wasserfit.hpp"

namespace wasserfit::python {

using namespace nb::literals;

template <auto Member, class Class>
void bind_array(nb::class_<Class>& type, const char* name) {
  using Value = typename std::remove_cvref_t<decltype(std::declval<Class>().*Member)>::value_type;
  type.def_prop_rw(
      name, [](const Class& self) { return array_of(self.*Member); },
      [](Class& self, const nb::ndarray<const Value, nb::c_contig, nb::device::cpu>& values) {
        (self.*Member).assign(values.data(), values.data() + values.size());
      });
}

template <auto Member, class Class, class Parser>
void bind_named(nb::class_<Class>& type, const char* name, Parser from_name) {
  type.def_prop_rw(
      name, [](const Class& self) { return name_of(self.*Member); },
      [from_name](Class& self, std::string_view value) { self.*Member = from_name(value); });
}

/// The features, the targets, the weights and the classes' names.
using Arrays = std::tuple<nb::object, Doubles, std::optional<Doubles>, std::vector<Label>>;

inline Dataset dataset_of(const Arrays& arrays) {
  const auto& [matrix, targets, weights, class_names] = arrays;
  return {features_of(matrix), span_of(targets),
          weights ? span_of(*weights) : std::span<const double>(),
          targets.ndim() == 2 ? static_cast<Index>(targets.shape(1)) : 0, class_names};
}

using Reporter = std::function<void(Index, int, double, double)>;

/// The reporter, which may be empty, outlives the options.
inline void report_to(const Reporter& report, Options& options) {
  if (!report) return;
  options.progress = [&report](const Progress& at) {
    report(at.output, at.iteration, at.gap, at.seconds);
  };
}

/// Lets other Python threads run meanwhile, and answers Ctrl-C.
template <class Compute>
auto interruptibly(const Compute& compute) {
  const InterruptScope scope([] {
    const nb::gil_scoped_acquire acquire;
    return PyErr_CheckSignals() != 0;
  });
  try {
    const nb::gil_scoped_release release;
    return compute();
  } catch (const Interrupted&) {
    throw nb::python_error();  // whatever the signal's handler raised
  }
}

template <class Compute>
nb::object array_without_gil(const Compute& compute) {
  return array_of(interruptibly(compute));
}

void bind_audits(nb::module_& module);
void bind_kernels(nb::module_& module);
void bind_networks(nb::module_& module);
void bind_partitions(nb::module_& module);
void bind_support(nb::class_<Options>& options);
void bind_tables(nb::module_& module);
void bind_fitting(nb::module_& module);

}  // namespace wasserfit::python
