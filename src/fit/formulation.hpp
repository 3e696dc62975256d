#pragma once

#include "fit/coordinates.hpp"
#include "fit/sample.hpp"

namespace wasserfit {

/// What a search varies.
struct Ball {
  double radius;
  double label_cost;
};

/// States a sample's problems for any ball, and takes their solutions back to the data's units.
class Formulation {
 public:
  /// The options are valid, and outlive it. Throws InvalidInput.
  Formulation(Sample sample, const Options& options);

  [[nodiscard]] const Sample& sample() const { return sample_; }
  [[nodiscard]] const Coordinates& coordinates() const { return coordinates_; }
  [[nodiscard]] bool classifies() const { return !sample_.classes().empty(); }
  [[nodiscard]] Norm transport_norm() const;

  [[nodiscard]] Problem problem(Index output, Ball ball) const;
  /// Changes the ball of such a problem, or of one that stands in for it with the same columns.
  void set_ball(Ball ball, Problem& problem) const;

  /// Writes the coefficients, and returns the intercept.
  double to_data_units(const Vector& solved, std::span<double> coefficients) const {
    return coordinates_.to_data_units(solved, target_offset_, coefficients);
  }
  [[nodiscard]] Vector to_solver_units(std::span<const double> coefficients,
                                       double intercept) const {
    return coordinates_.to_solver_units(coefficients, intercept, target_offset_);
  }

 private:
  const Options& options_;
  LossPtr loss_;
  Sample sample_;
  Coordinates coordinates_;
  double target_offset_ = 0;
};

}  // namespace wasserfit
