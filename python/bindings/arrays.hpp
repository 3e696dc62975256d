// Between NumPy's arrays and the library's views, without copies.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <span>
#include <vector>

#include "wasserfit/data.hpp"

namespace wasserfit::python {

namespace nb = nanobind;

using Doubles = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;

inline std::span<const double> span_of(const Doubles& array) {
  return {array.data(), array.size()};
}

/// `matrix` is a 2-D float array, or a CSR matrix's (data, indices, indptr, columns). It must
/// outlive the view.
Features features_of(nb::handle matrix);

/// A 1-D array that takes over the vector's memory.
template <class Value>
nb::object array_of(std::vector<Value> values) {
  auto* owned = new std::vector<Value>(std::move(values));
  const nb::capsule owner(
      owned, [](void* pointer) noexcept { delete static_cast<std::vector<Value>*>(pointer); });
  return nb::ndarray<nb::numpy, Value>(owned->data(), {owned->size()}, owner).cast();
}

}  // namespace wasserfit::python
