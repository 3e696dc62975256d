#pragma once

#include "linalg/kernel_matrix.hpp"

namespace wasserfit {

enum class Norm { one, two, max };

/// For 1, 2 or infinity.
Norm norm_from_order(double order);
Norm dual(Norm norm);
double length(const Eigen::Ref<const Vector>& vector, Norm norm);

/// Of length 1 in this norm, and with the largest product with the vector; 0 for 0. Entries that
/// tie share alike.
Vector steepest_direction(const Vector& vector, Norm norm);

/// What moving mass adds to the worst case: budget times a price that is at least `size`. A
/// classical penalty has the same form, with alpha over the total weight for a budget.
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
  /// The ridge penalty: the size is the square of the 2-norm.
  bool squared = false;
  /// If there is one, the 2-norm is that of its space.
  const KernelMatrix* kernel = nullptr;

  /// S(w) of Theorems 4 and 14.
  [[nodiscard]] double size(const Vector& coefficients) const;
  /// The same, from the coefficients' norm.
  [[nodiscard]] double size_from(double own) const;
  /// The transport that a gradient v uses up: its penalised part, in the dual norm.
  [[nodiscard]] double transport(const Vector& gradient) const;
  /// The factor that makes multipliers feasible, if they use this transport and spend this on
  /// flips.
  [[nodiscard]] double feasible_share(double transport, double spent) const;
  /// Its part of the dual: what the rest of the budget gains by moving targets, or minus the ridge
  /// penalty's conjugate.
  [[nodiscard]] double dual_value(double transport) const;
  /// With the 2-norm, the optimum has the coefficients -reach v for one reach. This is the factor
  /// by which a reach is too small, were v to stay as it is. The slopes are in units of
  /// `slope_size`.
  [[nodiscard]] double reach_shortfall(double reach, double transport, double slope_size = 1) const;

  /// For a budget of 0: makes them all free.
  void release_columns();

  /// The penalty on some of the columns, the others held at 0.
  [[nodiscard]] Penalty select_columns(const Indices& columns) const;
};

}  // namespace wasserfit
