#include "partitions/refinement.hpp"

#include <cmath>
#include <utility>

#include "fit/risks.hpp"

namespace wasserfit {
namespace {

constexpr int kMostPasses = 40;
constexpr int kMostSetbacks = 6;
constexpr double kMostDrawnValues = 4e7;

// The error of a guide's optimum, over that of its probe, is about the root of features / rows.
double usual_sample(const Census& census, Index features) {
  return std::max(std::clamp(census.rows / 500, 1.5e4, 1e5), 80 * static_cast<double>(features));
}

Outcomes outcomes_of(const Finding& finding, bool classifies, bool by_chance) {
  const Index count = std::ssize(finding.drawn);
  Outcomes outcomes{Eigen::MatrixXd(1, count), Vector(count)};
  if (classifies) outcomes.classes = {0.0, 1.0};
  for (Index i = 0; i < count; ++i) {
    const Drawn& row = finding.drawn[i];
    outcomes.targets(0, i) = classifies ? (row.target + 1) / 2 : row.target;
    outcomes.weights[i] = by_chance ? row.weight / row.chance : row.weight;
  }
  return outcomes;
}

// What is left of the tangent once the drawn rows, with these weights, stand for themselves.
Tangent rest_of(const Finding& finding, const Matrix& matrix, const Vector& weights,
                const Moments& moments) {
  Tangent rest = finding.tangent;
  Vector pulls(weights.size());
  for (Index i = 0; i < weights.size(); ++i) {
    rest.value -= weights[i] * finding.drawn[i].value;
    rest.flipped -= weights[i] * finding.drawn[i].flipped;
    pulls[i] = weights[i] * finding.drawn[i].slope;
  }
  Vector shifts = moments.means;
  Vector slopes(shifts.size());
  matrix.centred(shifts, moments.variances)->multiply_transposed(pulls.data(), slopes.data());
  rest.slopes -= slopes + pulls.sum() * (shifts - moments.means);
  rest.by_intercept -= pulls.sum();
  return rest;
}

}  // namespace

Refinement::Refinement(const Census& census, const Options& options, Index output, Index features)
    : census_(census),
      options_(options),
      loss_(make_loss(options.loss)),
      probe_{output, Vector::Zero(features)},
      steps_{.limit = options.max_iter},
      budget_(options.radius.value() * loss_->lipschitz()) {
  if (options.task == Task::regression) {
    probe_.intercept = options.fit_intercept ? census.means[features] : 0;
    probe_.price = 1 / options.label_cost;
  }
  draw_more(0);
}

void Refinement::draw_more(double factor) {
  const double most = kMostDrawnValues * census_.rows / census_.stored;
  probe_.wanted = std::min(most, factor > 0 ? factor * probe_.wanted
                                            : usual_sample(census_, probe_.coefficients.size()));
  if (2 * probe_.wanted > census_.rows && census_.rows <= most) probe_.wanted = census_.rows;
  probe_.by_leverage = factor > 0;
}

std::optional<Refinement::Small> Refinement::solve_small(const Finding& finding, Kind kind,
                                                         double accuracy) {
  if (finding.drawn.empty()) return std::nullopt;
  const Index features = probe_.coefficients.size();
  const Moments moments = census_.of_features(features);
  const MatrixPtr matrix = view_of(finding.rows.view());
  Outcomes outcomes =
      outcomes_of(finding, options_.task == Task::classification, kind != Kind::relaxation);
  const Vector weights = outcomes.weights;
  const double mass = kind == Kind::sample ? 1 : weights.sum();
  const Formulation formulation(Sample(matrix, std::move(outcomes), {}), options_, &moments);
  Problem problem = formulation.problem(0, {options_.radius.value(), options_.label_cost});
  Solution solution;
  if (kind == Kind::sample) {
    solution = solve(problem, accuracy, steps_);
    steps_.taken = solution.certificate.iterations;
  } else {
    const Tangent rest = rest_of(finding, *matrix, weights, moments);
    const double toll = flip_cost(problem.risk) * rest.flipped;
    if (kind == Kind::relaxation && toll > 0 && toll >= budget_) return std::nullopt;
    const double left =
        kind == Kind::guide ? std::max(budget_ - toll, budget_ / 10) : budget_ - toll;
    problem.penalty.budget = left / mass;
    problem.tilt = formulation.tilt(rest.slopes / mass, rest.by_intercept / mass, moments.means);
    problem.tilt->value +=
        (rest.value + (budget_ - left) * probe_.price - rest.slopes.dot(probe_.coefficients) -
         rest.by_intercept * (probe_.intercept + probe_.coefficients.dot(moments.means))) /
        mass;
    problem.tilt->floor = loss_->infimum() * (1 - mass) / mass;
    const Vector start = formulation.to_solver_units(
        std::span(probe_.coefficients.data(), features), probe_.intercept);
    const double size = std::max(std::abs(standing_->objective()), 1e-6 * standing_->scale());
    solution = solve_tilted(problem, start, std::min(promised_, size) / mass, accuracy, steps_);
  }
  Small small{probe_, mass * solution.certificate.worst_case_loss,
              mass * solution.certificate.lower_bound, solution.certificate.status};
  small.optimum.intercept = formulation.to_data_units(
      solution.coefficients, std::span(small.optimum.coefficients.data(), features));
  small.optimum.price =
      problem.best_price(solution.coefficients, problem.scores(solution.coefficients));
  return small;
}

double Refinement::change_of_scores(const Finding& finding, const Probe& next) const {
  const Vector change = next.coefficients - probe_.coefficients;
  Vector scores(finding.rows.count);
  view_of(finding.rows.view())->multiply(change.data(), scores.data());
  scores.array() += next.intercept - probe_.intercept;
  const bool flips = options_.task == Task::classification && options_.label_cost < infinity;
  return std::sqrt(scores.squaredNorm() / static_cast<double>(scores.size())) +
         (flips ? options_.label_cost * std::abs(next.price - probe_.price) : 0);
}

void Refinement::advance(const Finding& finding) {
  const double tolerance = options_.tol;
  const double objective = finding.tangent.value + budget_ * probe_.price;
  const bool is_first = passes_++ == 0;
  if (is_first) standing_.emplace(objective, loss_->infimum(), false, tolerance, steps_);
  Standing& standing = standing_.value();
  if (standing.accept_objective(objective) || is_first) {
    best_ = probe_;
    is_best_erased_ = is_erased_;
  }
  if (probe_.wanted >= census_.rows) {  // so few rows are solved as they are
    const Small all = solve_small(finding, Kind::sample, tolerance).value();
    best_ = all.optimum;
    Standing exact(standing.objective(), all.lower_bound, false, tolerance, steps_);
    exact.accept_objective(all.objective);
    of_all_rows_ = {all.objective, all.lower_bound, exact.gap(), steps_.taken, all.status};
    is_done_ = true;
    return;
  }

  const double excess = objective - standing.objective();
  if (!is_first &&
      excess > std::max(promised_, tolerance / standing.relative(1))) {  // the guide misled
    ++setbacks_;
    probe_.coefficients = 0.7 * best_.coefficients + 0.3 * probe_.coefficients;
    probe_.intercept = 0.7 * best_.intercept + 0.3 * probe_.intercept;
    probe_.price = 0.7 * best_.price + 0.3 * probe_.price;
    is_erased_ = is_erased_ && is_best_erased_;
    draw_more(3);
  } else if (!standing.satisfied()) {
    // A smooth row that is not drawn has no curvature in the relaxation, which magnifies its gap.
    const double magnifier = loss_->is_kinked() ? 1 : census_.rows / probe_.wanted;
    const double accuracy =
        std::clamp(standing.relative(promised_) * 1e-5, tolerance / (20 * magnifier), 1e-5);
    const std::optional<Small> guide =
        solve_small(finding, is_first ? Kind::sample : Kind::guide, std::max(accuracy, 1e-11));
    const double gain = guide ? std::max(0.0, objective - guide->objective) : infinity;
    const double earlier = std::exchange(promised_, gain);
    if (!is_first && standing.relative(gain) * magnifier < 3 * tolerance) {
      const std::optional<Small> relaxed = solve_small(finding, Kind::relaxation, tolerance / 10);
      if (relaxed) standing.accept_bound(relaxed->lower_bound);
    }
    if (guide) {
      const double reach =
          change_of_scores(finding, guide->optimum) *
          std::sqrt(static_cast<double>(probe_.coefficients.size()) / probe_.wanted);
      probe_ = guide->optimum;
      probe_.reach =
          std::max({3 * reach, 1e-9 * standing.scale() / loss_->lipschitz(), probe_.reach / 100});
      is_erased_ = guide->status == Status::constant;
    }
    if (passes_ > 2 && !(gain < earlier / 4) && !standing.satisfied()) {
      ++setbacks_;
      draw_more(3);
    }
  }
  if (options_.progress && on_calling_thread())
    options_.progress({probe_.output, steps_.taken, standing.gap()});
  is_done_ = standing.satisfied() || standing.out_of_steps() || passes_ >= kMostPasses ||
             setbacks_ > kMostSetbacks;
}

Certificate Refinement::certificate() const {
  if (of_all_rows_) return *of_all_rows_;
  return standing_.value().certificate(is_best_erased_, !loss_->attains_minimum());
}

}  // namespace wasserfit
