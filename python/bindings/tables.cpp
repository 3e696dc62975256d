// Schemas, and predictions from raw tables.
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

// `columns` are those that `match` found.
std::pair<nb::object, std::vector<Remark>> score_table(
    const Doubles& coefficients, const Doubles& intercepts, const std::optional<Basis>& basis,
    const Schema& schema, const std::vector<Column>& columns, int threads) {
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
  std::vector<double> scores;
  std::vector<Remark> remarks;
  {
    const nb::gil_scoped_release release;
    const TypedTable typed = read_columns(table, schema, in_order);
    scores = decision_function(span_of(coefficients), span_of(intercepts), *encode(typed), threads,
                               basis);
    for (const TypedColumn& column : typed.columns) {
      if (column.unseen > 0)
        remarks.emplace_back(column.position, column.unseen, column.first_unseen);
    }
  }
  return {array_of(std::move(scores)), remarks};
}

}  // namespace

void bind_tables(nb::module_& module) {
  nb::class_<ColumnEncoding>(module, "ColumnEncoding")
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
  module.def("score_table", score_table, "coefficients"_a, "intercepts"_a, "basis"_a.none(),
             "schema"_a, "columns"_a, "threads"_a);
}

}  // namespace wasserfit::python
