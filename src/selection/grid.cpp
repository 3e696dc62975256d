#include "selection/grid.hpp"

#include <algorithm>
#include <cmath>

#include "fit/automatic_radius.hpp"
#include "fit/risks.hpp"
#include "fit/validate.hpp"
#include "problem/constant_model.hpp"
#include "selection/effort.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

constexpr int kMostRadii = 10000;
// Of the erasing radius; low enough that flips at the default costs seldom erase the model.
constexpr double kFirstShare = 0.7;
constexpr double kBelowAutomatic = 30;

struct Scales {
  /// From this radius on, every output is constant with exact labels.
  double erasing_radius = 0;
  /// The rows' deviation along the first direction that a model takes, as a length of moves.
  double spread = 0;
};

Scales find_scales(const Formulation& formulation) {
  const Index outputs = formulation.sample().outputs();
  Scales scales;
  for (Index output = 0; output < outputs; ++output) {
    const Problem problem = formulation.problem(output, {1, infinity});
    const Penalty& penalty = problem.penalty;
    Vector direction = constant_model_gradient(problem);
    direction(picking(penalty.free)).setZero();
    const double transport = penalty.transport(direction);
    scales.erasing_radius = std::max(scales.erasing_radius, transport / lipschitz(problem.risk));
    if (!formulation.classifies() || transport == 0) continue;
    // The direction of unit size that gains most.
    direction = steepest_direction(direction, penalty.norm);
    Eigen::ArrayXd places =
        problem.scores(direction / penalty.size(direction)).cwiseProduct(problem.design.signs());
    if (problem.design.has_intercept()) places -= problem.weights.dot(places.matrix());
    scales.spread +=
        std::sqrt(problem.weights.dot(places.square().matrix())) / static_cast<double>(outputs);
  }
  // Where nothing relates the features to the target, any grid will do.
  const double noise = automatic_radius(formulation, infinity);
  if (!(scales.erasing_radius > 1e-6 * noise)) scales = {noise > 0 ? noise : 1};
  scales.spread = std::max(scales.spread, 2 * scales.erasing_radius);
  return scales;
}

// With a kernel and kinks, the weakest penalties overfit and would take most of the search's time.
bool is_costly_when_weak(const Formulation& formulation) {
  const LossPtr loss = make_loss(formulation.options().loss);
  return formulation.options().kernel && loss != nullptr && loss->is_kinked();
}

std::vector<double> geometric_steps(double first, double last, int count) {
  require(count >= 1 && count <= kMostRadii, "the number of radii or alphas", "from 1 to 10000",
          count);
  std::vector<double> steps(count);
  for (int k = 0; k < count; ++k)
    steps[k] = first * std::pow(last / first, count == 1 ? 0.5 : k / (count - 1.0));
  return steps;
}

std::vector<double> default_radii(const Formulation& formulation, double largest, int count) {
  const double first = kFirstShare * largest;
  double last = std::min(automatic_radius(formulation, infinity), first) / kBelowAutomatic *
                (is_costly_when_weak(formulation) ? 3 : 1);
  if (last == 0) last = first / 1000;
  return geometric_steps(first, last, count);
}

// With the l1 penalty, alpha is a radius but for its units. With l2 it spans the curvatures of the
// summed loss: from that of all features to a small share of one row's.
std::vector<double> default_alphas(const Formulation& formulation, int count) {
  const Problem problem = formulation.problem(0, {1, infinity});
  const double total = formulation.sample().total_weight(0);
  if (!problem.penalty.squared) {
    std::vector<double> alphas =
        default_radii(formulation, find_scales(formulation).erasing_radius, count);
    for (double& alpha : alphas) alpha *= total * lipschitz(problem.risk);
    return alphas;
  }
  const double usual_score =
      formulation.classifies() ? 4 : problem.weights.dot(problem.targets.cwiseAbs());
  const double curvature = usual_score > 0 ? lipschitz(problem.risk) / (2 * usual_score) : 1;
  const Eigen::ArrayXd squares = formulation.spreads().array().square();
  if (!(squares > 0).any()) return geometric_steps(1e3, 1e-3, count);
  const double typical = std::exp((squares > 0).select(squares.log(), 0).sum() /
                                  static_cast<double>((squares > 0).count()));
  const double row = total / formulation.sample().size();
  return geometric_steps(
      curvature * total * squares.sum(),
      (is_costly_when_weak(formulation) ? 1e-2 : 1e-3) * curvature * row * typical, count);
}

std::vector<double> descending(std::vector<double> values) {
  std::ranges::sort(values, std::greater());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

void fill_in_defaults(const Formulation& formulation, const Search& search, Grid& grid) {
  const auto [largest, spread] = find_scales(formulation);
  // A flip pays for the rows that lie further than its cost from the boundary.
  if (grid.label_costs.empty()) grid.label_costs = {infinity, 2 * spread};
  if (!grid.radii.empty()) return;
  // From half the label cost on, a classifier is all zeros.
  const double limit = formulation.classifies() ? grid.label_costs.front() / 2 : infinity;
  grid.radii = default_radii(
      formulation, std::min(largest, limit),
      search.radius_count.value_or(default_radius_count(formulation.sample().size())));
  for (double& radius : grid.radii)
    radius = formulation.given_radius({radius, grid.label_costs.front()});
}

Grid make_classical_grid(const Formulation& formulation, const Search& search) {
  for (const double alpha : search.alphas)
    require(alpha >= 0 && alpha < infinity, "each of alphas", "finite and not negative", alpha);
  Grid grid{search.alphas.empty() ? default_alphas(formulation, search.radius_count.value_or(20))
                                  : descending(search.alphas),
            {infinity}};
  for (const double alpha : grid.radii) grid.balls.push_back({alpha, infinity});
  return grid;
}

}  // namespace

Grid make_grid(const Formulation& formulation, const Search& search) {
  const Options& options = formulation.options();
  if (options.regularization ? !search.radii.empty() || !search.label_costs.empty()
                             : !search.alphas.empty())
    throw InvalidInput(
        "alphas are for a classical model, and radii and label costs for a robust one");
  if (options.regularization) return make_classical_grid(formulation, search);
  for (const double radius : search.radii) {
    require(radius >= 0 && radius < infinity, "each of radii", "finite and not negative", radius);
  }
  for (const double cost : search.label_costs) {
    require(cost > 0, "each of label_costs", "positive", cost);
  }
  Grid grid{descending(search.radii), descending(search.label_costs)};
  // A regressor's label cost only weakens the penalty, as a smaller radius does. A kernel
  // function's norm is so large beside its margins that flips seldom pay.
  if (grid.label_costs.empty() && (!formulation.classifies() || options.kernel))
    grid.label_costs = {infinity};
  if (grid.radii.empty() || grid.label_costs.empty()) fill_in_defaults(formulation, search, grid);

  // Flips pull the scores by radius / label_cost. Beyond their sampling error that does not pay,
  // and those fits cost the most. Probabilities suffer from a quarter of it.
  const bool prunes = search.radii.empty() && search.label_costs.empty();
  const double errors = std::holds_alternative<Logistic>(options.loss) ? 0.25 : 1;
  const double most_flipped = prunes ? errors / std::sqrt(formulation.sample().size()) : infinity;
  for (const double radius : grid.radii) {
    for (const double cost : grid.label_costs) {
      if (radius / cost <= most_flipped) grid.balls.push_back({radius, cost});
    }
  }
  return grid;
}

}  // namespace wasserfit
