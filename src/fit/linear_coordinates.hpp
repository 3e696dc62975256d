#pragma once

#include <optional>

#include "fit/coordinates.hpp"
#include "fit/mixing.hpp"

namespace wasserfit {

/// Throws InvalidInput for values that are not finite, or too large.
Moments checked_moments(const Matrix& matrix, const Vector& weights, Index first_row = 0);

/// What `standardize` divides by.
Vector deviations_of(const Moments& moments, const Options& options);

/// The change of variables after which a move costs its plain norm: feature costs and
/// standardisation become column scales, and beside an intercept the columns are centred.
class LinearCoordinates final : public Coordinates {
 public:
  /// If the rows are a sample, `population` has the moments of all. Throws InvalidInput.
  LinearCoordinates(MatrixPtr matrix, const Vector& weights, const Options& options,
                    const Moments* population = nullptr);

  /// Of the original features, with `standardize`.
  [[nodiscard]] const Vector& deviations() const { return deviations_; }

  [[nodiscard]] bool has_intercept() const override { return intercept_; }
  [[nodiscard]] Index width() const override { return shifts_.size(); }
  [[nodiscard]] double pass_cost() const override { return matrix_->pass_cost(); }
  [[nodiscard]] Design design(Vector signs) const override;
  [[nodiscard]] Vector column_sizes() const override;
  [[nodiscard]] Penalty penalty(bool any_moves) const override;
  [[nodiscard]] Vector spreads() const override;
  double to_data_units(const Vector& solved, double offset,
                       std::span<double> coefficients) const override;
  [[nodiscard]] Vector to_solver_units(std::span<const double> coefficients, double intercept,
                                       double offset) const override;
  /// The slopes by a solver's coefficients of a function that has these by the intercept and by the
  /// coefficients of the features less `centre`.
  [[nodiscard]] Vector pull_back(Vector slopes, double by_intercept, const Vector& centre) const;

 private:
  void find_intercept_column(const Moments& moments);
  void set_scales(const Moments& moments, const Options& options);
  Moments mix(const Mixing& mixing, const Moments& moments, const Vector& weights,
              bool standardize);
  void drop_unused_columns(Moments& moments);

  MatrixPtr matrix_;
  bool intercept_;
  Vector deviations_;
  /// A constant column that plays the intercept's part, and its value.
  std::optional<std::pair<Index, double>> intercept_column_;
  Vector shifts_;  ///< by original feature
  /// With a mixing, column j is the sum over k of mixing(j, k) (feature k - shift k).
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
