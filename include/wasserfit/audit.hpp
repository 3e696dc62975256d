// How bad can a fitted model get if the data shifts? Everything here throws InvalidInput.
#pragma once

#include <memory>

#include "wasserfit/model.hpp"

namespace wasserfit {

struct Interval {
  double lower = 0;
  double upper = 0;
};

/// Weighted rows, each made from one of the audited ones.
struct Distribution {
  Rows features;
  /// A class is its position in `Model::classes`. A flip away from one of several classes goes
  /// to the likeliest other. Of several labels, this is the one picked, as 0 or 1.
  std::vector<double> targets;
  std::vector<double> weights;
  std::vector<Index> origins;
  /// The cost of each one's move, beside that of any flip.
  std::vector<double> moves;
  /// The worst-case loss.
  double value = 0;
  /// False if that is only approached; the expected loss is then within `Options::tol` of it.
  bool attained = true;
};

struct RobustLoss {
  double value = 0;
  /// Whether splitting rows would gain the adversary nothing.
  bool equals_worst_case = false;
  /// The rows after the worst move. There are none for a kernel model.
  std::optional<Distribution> rows = std::nullopt;
};

struct DistanceOptions {
  int order = 1;  ///< or 2, for the squared loss
  /// Draw at most so many rows from each data set, by `seed`. That gives an estimate, usually too
  /// large.
  std::optional<Index> subsample = std::nullopt;
  std::uint64_t seed = 0;
};

/// The exact Wasserstein distance (Definition 2), which may be infinite. Of `options` it reads the
/// task, norm, label cost, metric, feature costs, threads and interrupt. Classes are compared by
/// their numbers. The product of the two numbers of rows may be up to 1e8, and each up to 50,000.
double wasserstein_distance(const Dataset& first, const Dataset& second, const Options& options,
                            const DistanceOptions& how = {});

/// A model's standing on a data set, for any radius. Radii are in the units that the model was
/// trained in: with `standardize`, the training data's deviations.
class Audit {
 public:
  /// The model and the data outlive it. A classifier's targets are positions in `Model::classes`.
  /// Of `options` it reads the loss, norm, label cost, metric, feature costs, support, radius space
  /// and `tol`; a classifier's label cost may be 0. `output` picks one label, or for audits of a
  /// loss one class against the rest.
  Audit(const Model& model, const Dataset& data, const Options& options,
        std::optional<Index> output = std::nullopt);
  Audit(const Model& model, const Dataset& data) : Audit(model, data, model.options) {}
  Audit(Audit&& other) noexcept;
  ~Audit();

  /// On a classifier's share of errors (Theorem 42), or a regressor's mean absolute error (Theorem
  /// 41). A row on the boundary counts as wrong above and as right below.
  [[nodiscard]] std::vector<Interval> bounds(std::span<const double> radii);
  /// The smallest radius at which the upper bound reaches `limit`; infinite if none does.
  [[nodiscard]] double breaking_radius(double limit);
  /// A radius that makes a good end of a plot: it adds a quarter to the share of errors, or doubles
  /// the mean absolute error.
  [[nodiscard]] double telling_radius();

  /// Whether some distribution comes within `tol` of each bound that was given so far. They hold in
  /// any case, but need not be reached for a network, a kernel's radius in input space, the lower
  /// bound among several classes, or where rounding stalled the search within a support set.
  [[nodiscard]] bool is_tight() const;

  // With several classes or labels, these three need an output. Only a network has one loss for
  // them all.
  [[nodiscard]] std::vector<double> worst_case_loss(std::span<const double> radii);
  /// Theorems 9 and 20. A kernel model's lies in feature space, and is refused, as is a network's.
  [[nodiscard]] Distribution worst_case_distribution(double radius);
  /// Theorems 12 and 23: rows move whole, and no label flips. It takes no support set.
  [[nodiscard]] RobustLoss robust_loss(double radius) const;

  /// Each feature's share of the harm that moving features does, averaged over the outputs. Empty
  /// for a kernel model.
  [[nodiscard]] std::vector<double> feature_shares() const;
  /// For a classifier, each row's distance from the boundary: negative if it is wrong. For a
  /// regressor, its residual.
  [[nodiscard]] std::vector<double> row_standings() const;
  /// From now on the bounds and the breaking radius are those of rows with these standings. So rows
  /// that lie elsewhere can be audited. It takes no support set.
  void stand_for(std::span<const double> standings, std::span<const double> weights);

  /// In the units of the radius. A kernel model's radius must be in input space, and the other rows
  /// must be within any support.
  [[nodiscard]] double distance_to(const Dataset& other, const DistanceOptions& how = {}) const;
  /// The least label cost at which the bounds are those of exact targets (with the separable
  /// metric), and the distance to other data is finite.
  [[nodiscard]] double neutral_label_cost() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace wasserfit
