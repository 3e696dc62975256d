// How a model's features come from the columns of a table or a LIBSVM file.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "wasserfit/data.hpp"

namespace wasserfit {

enum class ColumnKind {
  number,    ///< one feature
  date,      ///< one feature: the days since 1970
  category,  ///< an indicator feature for each category
};

std::string_view name_of(ColumnKind kind);
ColumnKind column_kind_from_name(std::string_view name);

struct ColumnEncoding {
  std::string name;  ///< empty in a table without a header
  ColumnKind kind = ColumnKind::number;
  /// Stands in for a missing number or date. Without it, a missing one is refused.
  std::optional<double> fill = std::nullopt;
  /// Whether 01/02/2030 is in February. Empty if the training table did not tell.
  std::optional<bool> day_first = std::nullopt;
  /// As most often spelt. The empty one stands for missing values.
  std::vector<std::string> categories = {};
  /// What means "missing" here, beside the usual spellings.
  std::vector<std::string> missing = {};

  [[nodiscard]] Index features() const {
    return kind == ColumnKind::category ? std::ssize(categories) : 1;
  }
};

/// `fit` leaves it for the caller to fill.
struct Schema {
  std::vector<std::string> feature_names = {};  ///< empty where the features have no names
  std::optional<std::string> target_name = std::nullopt;
  /// Of the training table: its width, and from 0 the columns that gave features and the target.
  std::optional<Index> table_width = std::nullopt;
  std::vector<Index> feature_columns = {};
  std::optional<Index> target_column = std::nullopt;
  /// For a LIBSVM file: the index of the first feature, 0 or 1.
  std::optional<Index> first_index = std::nullopt;
  /// One for each of `feature_columns`; or empty, and then each feature is a column of numbers.
  std::vector<ColumnEncoding> encodings = {};
  /// Whether the training table had decimal commas, which then settles what 1.234 means.
  bool decimal_comma = false;
};

}  // namespace wasserfit
