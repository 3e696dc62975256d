// From typed columns to features.
#include <cmath>
#include <set>

#include "tables/fill.hpp"
#include "wasserfit/table.hpp"

namespace wasserfit {
namespace {

struct Storage {
  std::vector<double> values;
  std::vector<std::int64_t> indices;
  std::vector<std::int64_t> starts = {0};
  Features view;
};

// Calls `set(feature, value)` unless the cell gives only zeros. `first` is the column's first
// feature.
template <class Set>
void encode_cell(const TypedColumn& column, Index row, Index first, double fill, const Set& set) {
  const double value = column.values[row];
  if (column.encoding.kind != ColumnKind::category)
    return set(first, std::isnan(value) ? fill : value);
  if (!std::isnan(value)) set(first + static_cast<Index>(value), 1.0);
}

std::shared_ptr<const Features> encode_with(const TypedTable& table,
                                            const std::vector<double>& fills) {
  const Index count = std::ssize(table.columns);
  std::vector<Index> firsts = {0};
  for (const TypedColumn& column : table.columns)
    firsts.push_back(firsts.back() + column.encoding.features());
  const Index features = firsts.back();
  const auto storage = std::make_shared<Storage>();
  std::vector<double>& values = storage->values;
  if (features <= 3 * count) {
    values.resize(table.rows * features);
    for (Index j = 0; j < count; ++j) {
      for (Index row = 0; row < table.rows; ++row) {
        encode_cell(table.columns[j], row, firsts[j], fills[j], [&](Index feature, double value) {
          values[feature * table.rows + row] = value;
        });
      }
    }
    storage->view = DenseView<double>{values.data(), table.rows, features, 1, table.rows};
    return {storage, &storage->view};
  }
  values.reserve(table.rows * count);
  storage->indices.reserve(table.rows * count);
  for (Index row = 0; row < table.rows; ++row) {
    for (Index j = 0; j < count; ++j) {
      encode_cell(table.columns[j], row, firsts[j], fills[j], [&](Index feature, double value) {
        if (value == 0) return;
        storage->indices.push_back(feature);
        values.push_back(value);
      });
    }
    storage->starts.push_back(std::ssize(values));
  }
  storage->view =
      SparseView<double, std::int64_t>{values, storage->indices, storage->starts, features};
  return {storage, &storage->view};
}

}  // namespace

std::shared_ptr<const Features> encode(const TypedTable& table) {
  std::vector<double> fills;
  for (const TypedColumn& column : table.columns) fills.push_back(column.encoding.fill.value_or(0));
  return encode_with(table, fills);
}

std::shared_ptr<const Features> encode_as_learnt_from(const TypedTable& table,
                                                      std::span<const Index> rows,
                                                      std::span<const double> weights) {
  std::vector<double> fills;
  for (const TypedColumn& column : table.columns) {
    fills.push_back(column.missing > 0 ? mean_of_present(column.values, rows, weights) : 0);
  }
  return encode_with(table, fills);
}

std::vector<Index> describe_features(const TypedTable& table, Schema& schema) {
  std::vector<Index> indicators;
  std::set<std::string> taken;
  const auto add_feature = [&](std::string name) {
    while (!taken.insert(name).second) name += '\'';  // a column may be called sex=male too
    schema.feature_names.push_back(name);
  };
  schema.encodings.clear();
  schema.feature_columns.clear();
  schema.feature_names.clear();
  for (const TypedColumn& column : table.columns) {
    const ColumnEncoding& encoding = schema.encodings.emplace_back(column.encoding);
    schema.feature_columns.push_back(column.position);
    const std::string name =
        encoding.name.empty() ? std::to_string(column.position + 1) : encoding.name;
    if (encoding.kind != ColumnKind::category) add_feature(name);
    for (const std::string& category : encoding.categories) {
      indicators.push_back(std::ssize(schema.feature_names));
      add_feature(name + '=' + (category.empty() ? "(missing)" : category));
    }
  }
  return indicators;
}

}  // namespace wasserfit
