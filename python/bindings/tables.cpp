// Schemas, and the features of raw tables.
#include "module.hpp"

namespace wasserfit::python {
namespace {

// Numbers; or with a list of distinct cells, each row's position among them, or -1 if its value is
// missing.
using Column = std::pair<Doubles, std::optional<std::vector<std::variant<double, std::string>>>>;
// A column's position, its count of unseen categories, and the first of them.
using Remark = std::tuple<Index, Index, std::string>;

using EncodingState =
    std::tuple<std::string, std::string, std::optional<double>, std::optional<bool>,
               std::vector<std::string>, std::vector<std::string>>;

std::vector<Index> match(const Schema& schema, std::vector<std::string> names, Index width) {
  return match_columns({.width = width, .names = std::move(names), .source = "X"}, schema, 0)
      .features;
}

// As `features_of` takes them. The arrays keep the features alive.
nb::object arrays_of(std::shared_ptr<const Features> features) {
  using Shared = std::shared_ptr<const Features>;
  const Features& views = *features;
  const nb::capsule owner(new Shared(std::move(features)),
                          [](void* kept) noexcept { delete static_cast<Shared*>(kept); });
  const auto list = [&]<class Value>(std::span<const Value> values) {
    return nb::ndarray<nb::numpy, const Value>(values.data(), {values.size()}, owner).cast();
  };
  if (const auto* dense = std::get_if<DenseView<double>>(&views)) {
    return nb::ndarray<nb::numpy, const double>(
               dense->values,
               {static_cast<std::size_t>(dense->rows), static_cast<std::size_t>(dense->columns)},
               owner, {dense->row_stride, dense->column_stride})
        .cast();
  }
  const auto& sparse = std::get<SparseView<double, std::int64_t>>(views);
  return nb::make_tuple(list(sparse.values), list(sparse.column_indices), list(sparse.row_starts),
                        sparse.columns);
}

// `columns` are those that `match` found.
std::pair<nb::object, std::vector<Remark>> encode_table(const Schema& schema,
                                                        const std::vector<Column>& columns) {
  TableView table{static_cast<Index>(columns.at(0).first.size()), std::ssize(columns),
                  column_names(schema)};
  table.source = "X";
  table.decimal_mark = schema.decimal_comma ? ',' : '.';
  table.cell = [&](Index row, Index column) -> Cell {
    const auto& [values, cells] = columns[column];
    const double value = values.data()[row];
    if (!cells) return value;
    if (value < 0) return std::string_view();
    return std::visit([](const auto& one) { return Cell(one); },
                      cells->at(static_cast<std::size_t>(value)));
  };
  ColumnMatch in_order;
  for (Index j = 0; j < table.width; ++j) in_order.features.push_back(j);
  std::shared_ptr<const Features> features;
  std::vector<Remark> remarks;
  {
    const nb::gil_scoped_release release;
    const TypedTable typed = read_columns(table, schema, in_order);
    features = encode(typed);
    for (const TypedColumn& column : typed.columns) {
      if (column.unseen > 0)
        remarks.emplace_back(column.position, column.unseen, column.first_unseen);
    }
  }
  return {arrays_of(std::move(features)), remarks};
}

}  // namespace

void bind_tables(nb::module_& module) {
  nb::class_<ColumnEncoding>(module, "ColumnEncoding")
      .def_prop_ro("kind", [](const ColumnEncoding& self) { return name_of(self.kind); })
      .def("__getstate__",
           [](const ColumnEncoding& self) {
             return EncodingState(self.name, name_of(self.kind), self.fill, self.day_first,
                                  self.categories, self.missing);
           })
      .def("__setstate__", [](ColumnEncoding* self, const EncodingState& state) {
        const auto& [name, kind, fill, day_first, categories, missing] = state;
        new (self)
            ColumnEncoding{name, column_kind_from_name(kind), fill, day_first, categories, missing};
      });

  nb::class_<Schema>(module, "Schema")
      .def(nb::init<>())
      .def_rw("encodings", &Schema::encodings, nb::rv_policy::copy)
      .def_rw("decimal_comma", &Schema::decimal_comma)
      .def_rw("feature_names", &Schema::feature_names)
      .def_rw("target_name", &Schema::target_name, nb::for_setter("value"_a.none()))
      .def_rw("table_width", &Schema::table_width, nb::for_setter("value"_a.none()))
      .def_rw("feature_columns", &Schema::feature_columns)
      .def_rw("target_column", &Schema::target_column, nb::for_setter("value"_a.none()))
      .def_rw("first_index", &Schema::first_index, nb::for_setter("value"_a.none()));

  module.def("class_key",
             [](std::string_view text) { return cells::class_key(cells::trim(text)); });
  module.def("column_names", column_names);
  module.def("match_columns", match);
  module.def("encode_table", encode_table);
}

}  // namespace wasserfit::python
