// Closed convex sets that the data cannot leave. They are in the data's own units. A classifier's
// set is over the features, and a regressor's over the features and then the target.
#pragma once

#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "wasserfit/data.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit::support {

/// Each list has one entry for all coordinates, or one for each. A bound may be infinite.
struct Box {
  static constexpr std::string_view name = "box";
  std::vector<double> lower;
  std::vector<double> upper;
};

/// ||x - center|| <= radius, in the norm 1, 2 or infinity. The center has one entry, or one each.
struct Ball {
  static constexpr std::string_view name = "ball";
  std::vector<double> center;
  double radius = 1;
  double norm = 2;
};

/// ||shape (x - center)||_2 <= 1, for a matrix of any rank, row after row.
struct Ellipsoid {
  static constexpr std::string_view name = "ellipsoid";
  std::vector<double> center;
  std::vector<double> shape;
};

/// A x <= b, with A row after row.
struct Polyhedron {
  static constexpr std::string_view name = "polyhedron";
  std::vector<double> a;
  std::vector<double> b;
};

using Set = std::variant<Box, Ball, Ellipsoid, Polyhedron>;

/// The smallest box around the rows, and any targets of a regressor.
Box range_of(const Features& features, std::span<const double> targets = {});

/// Calls `field(name, value)` for each of a set's members.
void set_fields(const auto& field, auto& set) {
  if constexpr (requires { set.lower; }) field("lower", set.lower);
  if constexpr (requires { set.upper; }) field("upper", set.upper);
  if constexpr (requires { set.center; }) field("center", set.center);
  if constexpr (requires { set.radius; }) field("radius", set.radius);
  if constexpr (requires { set.norm; }) field("norm", set.norm);
  if constexpr (requires { set.shape; }) field("shape", set.shape);
  if constexpr (requires { set.a; }) field("A", set.a);
  if constexpr (requires { set.b; }) field("b", set.b);
}

std::string_view name_of(const Set& set);
/// With no members set. Throws InvalidInput.
Set set_from_name(std::string_view name);

/// Thrown for a row that lies outside the sets.
class RowOutside : public InvalidInput {
 public:
  /// Its message has the `cause` after the row and any coordinate.
  RowOutside(Index which, std::optional<Index> where, Index features, std::string why);

  Index row;
  std::optional<Index> coordinate;
  std::string cause;
};

}  // namespace wasserfit::support
