#pragma once

#include <optional>

#include "problem/problem.hpp"
#include "wasserfit/options.hpp"

namespace wasserfit {

/// The change of variables after which a move costs its plain norm: feature costs and
/// standardisation become column scales, and beside an intercept the columns are centred.
class Coordinates {
 public:
  /// Throws InvalidInput.
  Coordinates(MatrixPtr matrix, const Vector& weights, const Options& options);

  [[nodiscard]] bool has_intercept() const { return intercept_; }
  [[nodiscard]] Design design(Vector signs) const;
  [[nodiscard]] Vector column_sizes() const;
  /// Which columns are penalised and which are free; one of scale 0 is neither.
  [[nodiscard]] Penalty penalty(bool any_moves) const;
  /// Of the columns that can move: root mean squares, about the mean if there is an intercept.
  [[nodiscard]] Vector spreads() const;
  /// Of the original features, with `standardize`.
  [[nodiscard]] const Vector& deviations() const { return deviations_; }

  /// Writes a solver's coefficients in the data's units, and returns the intercept. `offset` is
  /// what was taken off the targets.
  double to_data_units(const Vector& solved, double offset, std::span<double> coefficients) const;
  /// The reverse, or nothing where a cost matrix would have to be inverted.
  [[nodiscard]] Vector to_solver_units(std::span<const double> coefficients, double intercept,
                                       double offset) const;

 private:
  void find_intercept_column(const Moments& moments);
  void set_scales(const Moments& moments, const Options& options);
  Moments mix(const Moments& moments, const Vector& weights, const Options& options);
  void drop_unused_columns(Moments& moments);

  MatrixPtr matrix_;
  bool intercept_;
  Vector deviations_;
  /// A constant column that plays the intercept's part, and its value.
  std::optional<std::pair<Index, double>> intercept_column_;
  Vector shifts_;  ///< by original feature
  /// With a cost matrix, column j is the sum over k of mixing(j, k) (feature k - shift k).
  Eigen::MatrixXd mixing_;
  /// If many features are unused, those that have a column.
  std::optional<Indices> kept_;
  // By column:
  Vector scales_;
  Eigen::ArrayX<bool> fixed_;
  Vector spreads_;
  Vector sizes_;
};

}  // namespace wasserfit
