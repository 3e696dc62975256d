// What a fit asks its partitions, and what they answer.
#pragma once

#include "linalg/matrix.hpp"
#include "partitions/message.hpp"

namespace wasserfit {

/// The weights, and the moments of the features and then any target. Censuses add up.
struct Census {
  double rows = 0;
  double stored = 0;
  double weight = 0;
  double squared_weight = 0;
  Vector class_weights = {};  ///< of each class, or of the rows that have each label
  Vector means = {};
  Vector variances = {};

  Census& operator+=(const Census& other);
  /// How many rows the weights stand for, as in `Sample::size`.
  [[nodiscard]] double size() const { return std::max(weight, weight * weight / squared_weight); }
  [[nodiscard]] Moments of_features(Index features) const {
    return {means.head(features), variances.head(features)};
  }

  static void fields(auto& field, auto& self) {
    field(self.rows, self.stored, self.weight, self.squared_weight, self.class_weights, self.means,
          self.variances);
  }
};

/// One output's model, and which rows to send back with it.
struct Probe {
  Index output = 0;
  Vector coefficients = {};
  double intercept = 0;
  double price = 0;
  /// How many rows, and how far from a kink the next step may take a score; 0 for any rows alike.
  double wanted = 0;
  double reach = 0;
  /// Whether to prefer rows with unusual features, which takes time to find out.
  bool by_leverage = false;

  static void fields(auto& field, auto& self) {
    field(self.output, self.coefficients, self.intercept, self.price, self.wanted, self.reach,
          self.by_leverage);
  }
};

/// The tangent at a probe of the weighted mean of some rows' terms. Tangents add up.
struct Tangent {
  double value = 0;
  Vector slopes = {};  ///< by the coefficients of the centred features
  double by_intercept = 0;
  double flipped = 0;  ///< the weight whose label is flipped

  static void fields(auto& field, auto& self) {
    field(self.value, self.slopes, self.by_intercept, self.flipped);
  }
};

/// A row that was drawn, and its part in the tangent.
struct Drawn {
  double target;  ///< or a classifier's sign
  double weight;
  double chance;  ///< of being drawn
  double value;
  double slope;  ///< by the model's score
  double flipped;

  static void fields(auto& field, auto& self) {
    field(self.target, self.weight, self.chance, self.value, self.slope, self.flipped);
  }
};

struct Finding {
  Tangent tangent = {};
  std::vector<Drawn> drawn = {};
  Rows rows = {};

  Finding& operator+=(Finding other);

  static void fields(auto& field, auto& self) { field(self.tangent, self.drawn, self.rows); }
};

struct Question {
  enum class Kind {
    census,
    gram,     ///< of the centred features and target
    targets,  ///< their mean distance from their mean, and the slopes of `automatic_radius`
    survey,   ///< a finding for each probe
  };

  Kind kind = Kind::census;
  Vector class_factors = {};
  /// With Fourier features: the census of the features themselves, which settles the basis.
  Census of_inputs = {};
  Census census = {};
  double usual_target = 0;
  bool flips = false;
  std::vector<Probe> probes = {};

  static void fields(auto& field, auto& self) {
    field(self.kind, self.class_factors, self.of_inputs, self.census, self.usual_target, self.flips,
          self.probes);
  }
};

/// The Fourier features that a local fit to data with this census would draw.
Basis basis_for(const Census& census, Index features, const Options& options);

}  // namespace wasserfit
