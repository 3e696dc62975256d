#pragma once

#include "linalg/types.hpp"

namespace wasserfit {

enum class Norm { one, two, max };

Norm dual(Norm norm);
double length(const Vector& vector, Norm norm);

/// What moving mass adds to the worst case: budget times a price that is at least `size`.
struct Penalty {
  /// The radius times the loss's Lipschitz modulus.
  double budget = 0;
  /// Of the coefficients: the dual of the transport norm.
  Norm norm = Norm::two;
  /// The columns that can move and those that cannot, each ascending.
  Indices penalised;
  Indices free;
  /// A regressor's 1 / label_cost: the size of the target's fixed coefficient.
  double target_size = 0;
  /// Whether that enters the norm, or is a floor under it.
  bool joint = false;

  /// S(w) of Theorems 4 and 14.
  [[nodiscard]] double size(const Vector& coefficients) const;
  /// The transport that a gradient v uses up: its penalised part, in the dual norm.
  [[nodiscard]] double transport(const Vector& gradient) const;
  /// What the rest of the budget gains by moving targets.
  [[nodiscard]] double target_gain(double transport) const;

  /// The penalty on some of the columns, the others held at 0.
  [[nodiscard]] Penalty select_columns(const Indices& columns) const;
};

}  // namespace wasserfit
