#include "arrays.hpp"

namespace wasserfit::python {
namespace {

using Table = nb::ndarray<nb::ro, nb::ndim<2>, nb::device::cpu>;
using List = nb::ndarray<nb::ro, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <class Value, class Array>
const Value* typed_data(const Array& array) {
  if (array.dtype() != nb::dtype<Value>()) throw nb::type_error("an array has an unexpected dtype");
  return static_cast<const Value*>(array.data());
}

template <class Value>
Features dense(const Table& table) {
  return DenseView<Value>{typed_data<Value>(table), static_cast<Index>(table.shape(0)),
                          static_cast<Index>(table.shape(1)), table.stride(0), table.stride(1)};
}

template <class Value, class Integer>
Features sparse(const List& values, const List& indices, const List& starts, Index columns) {
  return SparseView<Value, Integer>{{typed_data<Value>(values), values.size()},
                                    {typed_data<Integer>(indices), indices.size()},
                                    {typed_data<Integer>(starts), starts.size()},
                                    columns};
}

template <class Value>
Features sparse(const List& values, const nb::tuple& parts) {
  const auto indices = nb::cast<List>(parts[1], false);
  const auto starts = nb::cast<List>(parts[2], false);
  const auto columns = nb::cast<Index>(parts[3]);
  return indices.dtype() == nb::dtype<std::int32_t>()
             ? sparse<Value, std::int32_t>(values, indices, starts, columns)
             : sparse<Value, std::int64_t>(values, indices, starts, columns);
}

}  // namespace

Features features_of(nb::handle matrix) {
  if (!nb::isinstance<nb::tuple>(matrix)) {
    const auto table = nb::cast<Table>(matrix, false);
    return table.dtype() == nb::dtype<float>() ? dense<float>(table) : dense<double>(table);
  }
  const auto parts = nb::borrow<nb::tuple>(matrix);
  const auto values = nb::cast<List>(parts[0], false);
  return values.dtype() == nb::dtype<float>() ? sparse<float>(values, parts)
                                              : sparse<double>(values, parts);
}

}  // namespace wasserfit::python
