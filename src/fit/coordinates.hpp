#pragma once

#include "problem/problem.hpp"

namespace wasserfit {

/// The variables in which a sample's problems are solved.
class Coordinates {
 public:
  virtual ~Coordinates() = default;

  [[nodiscard]] virtual bool has_intercept() const = 0;
  /// The number of coefficients that `to_data_units` writes.
  [[nodiscard]] virtual Index width() const = 0;
  /// The rough cost of a pass over the data; infinite if threads cannot make passes side by side.
  [[nodiscard]] virtual double pass_cost() const = 0;
  [[nodiscard]] virtual Design design(Vector signs) const = 0;
  [[nodiscard]] virtual Vector column_sizes() const = 0;
  /// Which columns are penalised and which are free; one of scale 0 is neither.
  [[nodiscard]] virtual Penalty penalty(bool any_moves) const = 0;
  /// Of the columns that can move: root mean squares, about the mean if there is an intercept.
  [[nodiscard]] virtual Vector spreads() const = 0;

  /// Writes a solver's coefficients in the data's units, and returns the intercept. `offset` is
  /// what was taken off the targets.
  virtual double to_data_units(const Vector& solved, double offset,
                               std::span<double> coefficients) const = 0;
  /// The reverse, or nothing where that is not worth its cost.
  [[nodiscard]] virtual Vector to_solver_units(std::span<const double> /*coefficients*/,
                                               double /*intercept*/, double /*offset*/) const {
    return {};
  }
};

/// A coefficient for each row. The weights add up to 1.
std::unique_ptr<Coordinates> make_kernel_coordinates(KernelMatrixPtr kernel, Vector weights,
                                                     bool intercept);

}  // namespace wasserfit
