#pragma once

#include "fit/lift.hpp"
#include "problem/region.hpp"
#include "solvers/solve.hpp"

namespace wasserfit {

/// What a search varies. A classical model has its alpha in the radius's place.
struct Ball {
  double radius;
  double label_cost;
};

/// States a sample's problems for any ball, and takes their solutions back to the data's units.
class Formulation {
 public:
  /// The options are valid, and outlive it. If the rows are drawn from more, `population` has the
  /// moments of all. Throws InvalidInput.
  Formulation(Sample sample, const Options& options, const Moments* population = nullptr);

  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const Sample& sample() const { return sample_; }
  [[nodiscard]] const Coordinates& coordinates() const { return *coordinates_; }
  [[nodiscard]] bool classifies() const { return !sample_.classes().empty(); }
  [[nodiscard]] Norm transport_norm() const;
  /// Of the original features, with `standardize`.
  [[nodiscard]] const Vector& deviations() const { return deviations_; }
  /// The coordinates' own; a kernel's features count as one.
  [[nodiscard]] Vector spreads() const;

  /// The radius where the coordinates are, which is another if it was given in input space.
  [[nodiscard]] double lifted_radius(Ball ball) const;
  /// The reverse.
  [[nodiscard]] double given_radius(Ball lifted) const;

  /// Null without a support set, or where that is the whole space.
  [[nodiscard]] const Region* region() const { return region_ ? &*region_ : nullptr; }

  /// Without any support set.
  [[nodiscard]] Problem problem(Index output, Ball ball) const;
  /// Changes the ball of such a problem, or of one that stands in for it. Which
  /// columns are free stays as it was.
  void set_ball(Index output, Ball ball, Problem& problem) const;

  /// For a linear model: slopes . coefficients + by_intercept (its score at `centre`).
  [[nodiscard]] Tilt tilt(const Vector& slopes, double by_intercept, const Vector& centre) const;

  /// With any support set, which makes no use of the hints.
  [[nodiscard]] Solution solve(Index output, Ball ball, double tolerance, const StepCounter& steps,
                               const Hints& hints) const;
  /// The solution's coefficients for the model that scores every row alike.
  [[nodiscard]] Vector constant_model(double score) const;

  /// From a solution's coefficients, writes `coordinates().width()` and returns the intercept.
  double to_data_units(const Vector& solved, std::span<double> coefficients) const;
  /// The same from those of `problem`.
  double from_coordinates(const Vector& solved, std::span<double> coefficients) const {
    return coordinates_->to_data_units(solved, target_offset_, coefficients);
  }
  [[nodiscard]] Vector to_solver_units(std::span<const double> coefficients,
                                       double intercept) const {
    return coordinates_->to_solver_units(coefficients, intercept, target_offset_);
  }
  /// With a kernel: turns those coefficients, for any number of outputs, into a basis's.
  std::optional<Basis> settle(Index outputs, std::vector<double>& coefficients) const;

 private:
  const Options& options_;
  LossPtr loss_;
  Sample sample_;
  std::optional<Lift> lift_;
  std::shared_ptr<const Coordinates> coordinates_;
  std::optional<Region> region_;
  Vector deviations_;
  double target_offset_ = 0;
};

}  // namespace wasserfit
