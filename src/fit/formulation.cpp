#include "fit/formulation.hpp"

#include "fit/confined_fit.hpp"
#include "fit/linear_coordinates.hpp"
#include "fit/risks.hpp"
#include "fit/support_checks.hpp"

namespace wasserfit {

Formulation::Formulation(Sample sample, const Options& options, const Moments* population)
    : options_(options), loss_(make_loss(options.loss)), sample_(std::move(sample)) {
  if (options.kernel) {
    coordinates_ = lift_.emplace(sample_, options).coordinates();
    deviations_ = lift_->deviations();
  } else {
    const auto linear = std::make_shared<LinearCoordinates>(sample_.matrix(), sample_.weights(),
                                                            options, population);
    coordinates_ = linear;
    deviations_ = linear->deviations();
  }
  if (!options.support.empty()) {
    const Matrix& matrix = *sample_.matrix();
    region_ = intersect(options.support, matrix.columns(), !classifies());
    require_inside(*region_, matrix, classifies() ? Vector() : sample_.targets(),
                   sample_.origins(first_indices(matrix.rows())));
    if (region_->is_whole_space()) region_.reset();
  }
  if (classifies()) return;
  const Eigen::ArrayXd targets = sample_.targets();
  if (coordinates_->has_intercept())
    target_offset_ = targets[0] + sample_.weights().dot((targets - targets[0]).matrix());
  if (loss_ == nullptr && options.regularization)
    loss_ = make_square_loss(sample_.weights().dot((targets - target_offset_).abs().matrix()));
}

Norm Formulation::transport_norm() const {
  if (options_.regularization)
    return options_.regularization->penalty == PenaltyKind::l1 ? Norm::max : Norm::two;
  return norm_from_order(options_.norm);
}

Vector Formulation::spreads() const {
  return lift_ ? Vector::Constant(1, coordinates_->spreads().norm()) : coordinates_->spreads();
}

double Formulation::lifted_radius(Ball ball) const {
  return lift_ && lift_->growth() ? lift_->growth()->lift(ball.radius, ball.label_cost)
                                  : ball.radius;
}

double Formulation::given_radius(Ball lifted) const {
  return lift_ && lift_->growth() ? lift_->growth()->lower(lifted.radius, lifted.label_cost)
                                  : lifted.radius;
}

Problem Formulation::problem(Index output, Ball ball) const {
  Problem problem{coordinates_->design(classifies() ? sample_.signs(output) : Vector()),
                  classifies() ? Vector() : Vector(sample_.targets().array() - target_offset_),
                  sample_.weights(output),
                  {},
                  coordinates_->penalty(ball.radius > 0),
                  coordinates_->column_sizes()};
  set_ball(output, ball, problem);
  return problem;
}

void Formulation::set_ball(Index output, Ball ball, Problem& problem) const {
  Penalty& penalty = problem.penalty;
  problem.risk = make_risk(loss_, classifies() && ball.radius > 0 ? ball.label_cost : infinity);
  penalty.norm = dual(transport_norm());
  if (options_.regularization) {
    penalty.budget = ball.radius / sample_.total_weight(output);
    penalty.squared = penalty.norm == Norm::two && penalty.budget > 0;
    return;
  }
  penalty.budget = lifted_radius(ball) * lipschitz(problem.risk);
  penalty.target_size = classifies() ? 0 : 1 / ball.label_cost;
  penalty.joint = options_.metric == Metric::joint;
}

Tilt Formulation::tilt(const Vector& slopes, double by_intercept, const Vector& centre) const {
  const auto& linear = dynamic_cast<const LinearCoordinates&>(*coordinates_);
  return {linear.pull_back(slopes, by_intercept, centre), by_intercept * target_offset_};
}

Solution Formulation::solve(Index output, Ball ball, double tolerance, const StepCounter& steps,
                            const Hints& hints) const {
  return region_ ? solve_within_support(*this, output, ball, tolerance, steps)
                 : wasserfit::solve(problem(output, ball), tolerance, steps, hints);
}

Vector Formulation::constant_model(double score) const {
  Vector constant =
      Vector::Zero(region_ ? coordinates_->width() + 1 : coordinates_->column_sizes().size());
  if (region_ ? options_.fit_intercept : coordinates_->has_intercept()) constant.tail(1)[0] = score;
  return constant;
}

double Formulation::to_data_units(const Vector& solved, std::span<double> coefficients) const {
  if (!region_) return from_coordinates(solved, coefficients);
  std::copy_n(solved.begin(), coefficients.size(), coefficients.begin());
  return solved.tail(1)[0];
}

std::optional<Basis> Formulation::settle(Index outputs, std::vector<double>& coefficients) const {
  if (!lift_) return std::nullopt;
  return lift_->settle(sample_, outputs, coefficients);
}

}  // namespace wasserfit
