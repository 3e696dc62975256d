#include "wasserfit/audit.hpp"

#include <algorithm>
#include <cmath>

#include "audit/crossing.hpp"
#include "audit/distance.hpp"
#include "audit/within_support.hpp"
#include "audit/worst_case.hpp"
#include "fit/support_checks.hpp"
#include "linalg/vectors.hpp"
#include "problem/require.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {

struct Audit::State {
  State(const Model& model, const Dataset& data, const Options& options,
        std::optional<Index> output)
      : subject(model, data, options, output) {
    const std::vector<support::Set>& sets = subject.options().support;
    if (sets.empty()) return;
    Region region = intersect(sets, model.features, !subject.classifies());
    if (!region.is_whole_space()) support.emplace(subject, std::move(region));
  }

  template <class Body>
  void on_threads(const Body& body) {
    with_threads(subject.options().threads,
                 (support ? 1000 : 8) * static_cast<double>(subject.weights().size()),
                 subject.options().interrupt, body);
  }

  // To the wrong side for 0, and to the right one for 1.
  Crossing& crossing(Index which) {
    if (!crossings[0]) {
      on_threads([&] {
        const Vector& standings = this->standings();
        parallel_for(2, [&](Index k) {
          crossings[k].emplace(standings, weights(), subject.options().label_cost, k == 0 ? 1 : -1);
        });
      });
    }
    return crossings[which].value();
  }

  [[nodiscard]] const Vector& weights() const {
    return other_weights.size() > 0 ? other_weights : subject.weights();
  }

  [[nodiscard]] double mean_error() const {
    const Vector& residuals = other_weights.size() > 0 ? distances : subject.points();
    return sum_rows(residuals.size(), 2,
                    [&](auto at) { return at(weights()) * simd::abs(at(residuals)); });
  }

  const Vector& standings() {
    if (distances.size() == 0)
      on_threads([&] { distances = support ? support->standings() : subject.standings(); });
    return distances;
  }

  Interval error_bounds(double error, double budget) {
    Interval interval{std::max(0.0, error - budget * subject.size()),
                      error + budget * subject.size()};
    if (support) on_threads([&] { interval = support->error_bounds(budget, interval); });
    return interval;
  }

  WorstCase& worst_case() { return worst ? *worst : worst.emplace(subject); }

  Subject subject;
  std::optional<WithinSupport> support;
  Vector distances;
  Vector other_weights;  ///< of the rows that it stands for, if any
  std::array<std::optional<Crossing>, 2> crossings;
  std::optional<WorstCase> worst;
};

Audit::Audit(const Model& model, const Dataset& data, const Options& options,
             std::optional<Index> output) {
  keep_freed_memory();
  with_threads(options.threads,
               stored_values(data.features) * static_cast<double>(model.basis ? model.width() : 1),
               options.interrupt,
               [&] { state_ = std::make_unique<State>(model, data, options, output); });
}

Audit::Audit(Audit&& other) noexcept = default;
Audit::~Audit() = default;

std::vector<Interval> Audit::bounds(std::span<const double> radii) {
  const Subject& subject = state_->subject;
  const double error = subject.classifies() ? 0 : state_->mean_error();
  std::vector<Interval> intervals;
  for (const double radius : radii) {
    const double budget = subject.lifted(radius);
    intervals.push_back(subject.classifies() ? Interval{1 - state_->crossing(1).mass_at(budget),
                                                        state_->crossing(0).mass_at(budget)}
                                             : state_->error_bounds(error, budget));
    intervals.back().lower = std::min(intervals.back().lower, intervals.back().upper);
  }
  return intervals;
}

double Audit::breaking_radius(double limit) {
  const Subject& subject = state_->subject;
  require(limit >= 0 && (limit <= 1 || !subject.classifies()), "limit",
          subject.classifies() ? "a share from 0 to 1" : "at least 0", limit);
  if (subject.classifies()) return subject.lowered(state_->crossing(0).budget_for(limit));
  const double room = limit - state_->mean_error();
  if (state_->support) {
    double radius = std::max(0.0, room) / subject.size();
    state_->on_threads([&] { radius = state_->support->breaking_radius(limit, radius); });
    return radius;
  }
  return room > 0 ? subject.lowered(room / subject.size()) : 0;
}

double Audit::telling_radius() {
  const double error = bounds(std::array{0.0})[0].upper;
  const double radius =
      breaking_radius(state_->subject.classifies() ? std::min(1.0, error + 0.25) : 2 * error);
  return radius > 0 && radius < infinity ? radius : 1;
}

bool Audit::is_tight() const {
  const Subject& subject = state_->subject;
  const Model& model = subject.model();
  return !subject.has_rivals() && model.hidden.empty() &&
         !(model.basis && subject.options().radius_space == RadiusSpace::input) &&
         (!state_->support || state_->support->is_tight());
}

std::vector<double> Audit::worst_case_loss(std::span<const double> radii) {
  std::vector<double> values;
  state_->on_threads([&] {
    for (const double radius : radii) {
      const double value = state_->worst_case().value(state_->subject.lifted(radius));
      values.push_back(state_->support ? state_->support->worst_case_loss(radius, value) : value);
    }
  });
  return values;
}

Distribution Audit::worst_case_distribution(double radius) {
  const double budget = state_->subject.lifted(radius);
  if (!state_->support) return state_->worst_case().distribution(budget);
  Distribution result;
  state_->on_threads(
      [&] { result = state_->support->distribution(budget, state_->worst_case().value(budget)); });
  return result;
}

RobustLoss Audit::robust_loss(double radius) const {
  if (state_->support)
    throw InvalidInput(
        "the worst case of whole rows is known only without a support set; give an empty support, "
        "or take the worst-case loss, which bounds it");
  return state_->worst_case().with_whole_rows(state_->subject.lifted(radius));
}

std::vector<double> Audit::feature_shares() const {
  const Subject& subject = state_->subject;
  const Model& model = subject.model();
  if (model.basis || !model.hidden.empty()) return {};
  Vector shares = Vector::Zero(model.features);
  for (Index k = 0; k < model.outputs(); ++k) {
    if (subject.has_output() && k != subject.output()) continue;
    const Vector coefficients = as_vector(model.coefficients_of(k));
    const Vector harms =
        coefficients.cwiseProduct(subject.geometry().steepest_move(coefficients)).cwiseAbs();
    if (harms.sum() > 0) shares += harms / harms.sum();
  }
  if (shares.sum() > 0) shares /= shares.sum();
  return {shares.begin(), shares.end()};
}

std::vector<double> Audit::row_standings() const {
  const Subject& subject = state_->subject;
  const Vector standings = subject.classifies() ? state_->standings() : subject.points();
  return {standings.begin(), standings.end()};
}

void Audit::stand_for(std::span<const double> standings, std::span<const double> weights) {
  if (state_->support) throw InvalidInput("an audit with a support set does not distribute");
  if (standings.empty())
    throw InvalidInput("every sample_weight is zero; at least one must be positive");
  for (std::optional<Crossing>& crossing : state_->crossings) crossing.reset();
  state_->other_weights = checked_weights(weights, std::ssize(standings));
  state_->other_weights /= state_->other_weights.sum();
  state_->distances = as_vector(standings);
}

double Audit::distance_to(const Dataset& other, const DistanceOptions& how) const {
  const Subject& subject = state_->subject;
  if (subject.model().basis && subject.options().radius_space == RadiusSpace::feature)
    throw InvalidInput(
        "the distance between data sets is in input space, so a kernel model's radius must be too");
  const Vector targets = subject.targets_of(other, view_of(other.features)->rows());
  if (state_->support) state_->support->require_inside(*view_of(other.features), targets);
  const auto with_targets = [](const Dataset& data, const Vector& values) {
    return Dataset{data.features, std::span(values.data(), values.size()), data.sample_weight};
  };
  return distance_in(subject.geometry(), with_targets(subject.data(), subject.targets()),
                     with_targets(other, targets), subject.options(), how);
}

// A flip at the farthest row's distance is never cheaper than a move.
double Audit::neutral_label_cost() const {
  const Subject& subject = state_->subject;
  const Eigen::ArrayXd distances = subject.classifies() ? state_->standings() : Vector();
  const double cost = subject.classifies()
                          ? distances.isFinite().select(distances.abs(), 0).maxCoeff()
                          : 1 / subject.feature_size();
  return cost > 0 && cost < infinity ? cost : 1;
}

}  // namespace wasserfit
