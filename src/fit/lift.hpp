#pragma once

#include "fit/coordinates.hpp"
#include "fit/sample.hpp"
#include "kernels/growth.hpp"

namespace wasserfit {

/// A sample's rows in the feature space of a kernel, exact or approximate.
class Lift {
 public:
  /// The options have a kernel. Throws InvalidInput.
  Lift(const Sample& sample, const Options& options);

  [[nodiscard]] const std::shared_ptr<const Coordinates>& coordinates() const {
    return coordinates_;
  }
  /// With `standardize`.
  [[nodiscard]] const Vector& deviations() const { return deviations_; }
  /// For a radius in input space.
  [[nodiscard]] const std::optional<Growth>& growth() const { return growth_; }

  /// Turns the coordinates' coefficients, output after output, into those of the basis returned.
  Basis settle(const Sample& sample, Index outputs, std::vector<double>& coefficients) const;

 private:
  void set_scaling(const Sample& sample, const Options& options);

  FeatureMap map_;
  Vector deviations_;
  std::optional<Growth> growth_;
  std::shared_ptr<const Coordinates> coordinates_;
};

/// The values that a fit holds beside the data, at most.
double kernel_values_held(const Options& options, Index rows);

}  // namespace wasserfit
