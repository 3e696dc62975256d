#include "audit/within_support.hpp"

#include <algorithm>
#include <cmath>

#include "audit/plan_rows.hpp"
#include "fit/support_checks.hpp"
#include "linalg/vectors.hpp"

namespace wasserfit {
namespace {

Confinement confine(const Subject& subject, const Region& region) {
  const Vector targets = subject.classifies() ? Vector() : subject.targets();
  require_inside(region, subject.matrix(), targets);
  return {{subject.matrix(), targets, subject.weights(), subject.model().deviations},
          region,
          subject.options(),
          subject.options().label_cost,
          true};
}

}  // namespace

WithinSupport::WithinSupport(const Subject& subject, Region region)
    : subject_(subject), region_(std::move(region)), confinement_(confine(subject, region_)) {}

void WithinSupport::require_inside(const Matrix& matrix, const Vector& targets) const {
  wasserfit::require_inside(region_, matrix, subject_.classifies() ? Vector() : targets);
}

Vector WithinSupport::variables_of(Index output, std::optional<Index> rival) const {
  const Model& model = subject_.model();
  const Vector own =
      confinement_.to_variables(as_vector(model.coefficients_of(output)), model.intercepts[output]);
  return rival ? own - variables_of(*rival) : own;
}

Confined WithinSupport::with_pieces(std::vector<RowPiece> pieces) const {
  Confined problem = confinement_.problem();
  problem.variables = variables_of(subject_.output());
  problem.pieces = std::move(pieces);
  if (subject_.classifies())
    problem.signs =
        subject_.targets().unaryExpr([&](double target) { return subject_.sign_of(target); });
  return problem;
}

Vector WithinSupport::standings() const {
  const auto signed_costs = [](const Confined& problem) -> Vector {
    const Vector costs = costs_of_reaching_zero(problem);
    return (problem.scores(problem.variables).array() < 0).select(-costs, costs);
  };
  if (!subject_.has_rivals()) return signed_costs(with_pieces({}));
  Vector distances = Vector::Constant(subject_.weights().size(), infinity);
  for (Index own = 0; own < subject_.model().outputs(); ++own) {
    const Indices rows =
        nonzeros((subject_.targets().array() == static_cast<double>(own)).cast<double>());
    if (rows.empty()) continue;
    Confined problem = confinement_.problem().select_rows(rows);
    for (Index rival = 0; rival < subject_.model().outputs(); ++rival) {
      if (rival == own) continue;
      problem.variables = variables_of(own, rival);
      distances(picking(rows)) = distances(picking(rows)).cwiseMin(signed_costs(problem));
    }
  }
  return distances;
}

double WithinSupport::noted(FixedModel::Outcome outcome) {
  is_tight_ = is_tight_ && outcome.is_tight;
  return outcome.value;
}

FixedModel& WithinSupport::of_loss() {
  if (loss_) return *loss_;
  const Options& options = subject_.options();
  const LossPtr loss = make_confined_loss(options.loss);
  return loss_.emplace(with_pieces(row_pieces(
                           *loss->pieces(), subject_.classifies() ? options.label_cost : infinity)),
                       options.tol);
}

FixedModel& WithinSupport::of_error() {
  return error_ ? *error_ : error_.emplace(with_pieces({{-1, 0}, {1, 0}}), subject_.options().tol);
}

// The best case raises minus each residual's size, but not above 0.
double WithinSupport::least_error(double radius, double plain) {
  if (!improvement_) {
    Confined problem = with_pieces({{1, 0}});
    const Vector residuals = problem.scores(problem.variables);
    problem.signs = (residuals.array() > 0).select(-problem.signs, problem.signs);
    const bool is_box = problem.region.is_box();
    if (!is_box && !problem.variables.head(problem.moving).isZero(0)) problem.keep_scores_down();
    const Confined& own =
        improvement_.emplace(std::move(problem), subject_.options().tol).problem();
    if (is_box) {
      const auto best = [&own, responses = BoxResponses(own, own.variables),
                         costs = costs_of_reaching_zero(own)](double price) {
        Bargain total{price};
        for (Index i = 0; i < own.rows(); ++i) {
          Bargain row = price < responses.moves(i, 0).least_price() ? Bargain{price, 1}
                                                                    : responses.best(i, 0, price);
          if (row.gain > 0) row = {price, 0, costs[i] < infinity ? costs[i] : row.cost};
          total.gain += own.weights[i] * row.gain;
          total.cost += own.weights[i] * row.cost;
        }
        return total;
      };
      improvement_in_box_.emplace(best, 0);
    }
  }
  return std::max(plain, improvement_in_box_ ? -improvement_in_box_->best(radius).bound_for(radius)
                                             : -noted(improvement_->at(radius, -plain)));
}

Interval WithinSupport::error_bounds(double radius, Interval plain) {
  return {least_error(radius, plain.lower), noted(of_error().at(radius, plain.upper))};
}

// The bound is concave in the radius, so Newton's method stays below the answer.
double WithinSupport::breaking_radius(double limit, double plain) {
  constexpr int kMostSteps = 60;
  const double error = subject_.weights().dot(subject_.points().cwiseAbs());
  double radius = plain;
  double before = 0;
  for (int step = 0; step < kMostSteps && radius < infinity; ++step) {
    const FixedModel::Outcome outcome = of_error().at(radius, error + radius * subject_.size());
    const double value = noted(outcome);
    const double price = outcome.price;
    const double accuracy = (region_.is_box() ? 1e-12 : subject_.options().tol) * limit;
    if (value >= limit - accuracy) break;
    if (price == 0 || (step > 0 && value < before + accuracy / 2)) return infinity;
    before = value;
    radius = std::min(radius + (limit - value) / price, radius > 0 ? 8 * radius : infinity);
  }
  return radius;
}

double WithinSupport::worst_case_loss(double radius, double plain) {
  return noted(of_loss().at(radius, plain));
}

Distribution WithinSupport::distribution(double radius, double plain) {
  Plan plan;
  const FixedModel::Outcome outcome = of_loss().at(radius, plain, &plan);
  Distribution result =
      rows_of(std::move(plan), {subject_, region_, confinement_, of_loss().problem()});
  result.value = noted(outcome);
  result.attained = result.attained && outcome.is_tight;
  return result;
}

}  // namespace wasserfit
