#include "fit/formulation.hpp"

#include <utility>

#include "fit/risks.hpp"

namespace wasserfit {

Formulation::Formulation(Sample sample, const Options& options)
    : options_(options),
      loss_(make_loss(options.loss)),
      sample_(std::move(sample)),
      coordinates_(sample_.matrix(), sample_.weights(), options) {
  if (!classifies() && coordinates_.has_intercept()) {
    const Vector targets = sample_.targets();
    target_offset_ = targets[0] + sample_.weights().dot((targets.array() - targets[0]).matrix());
  }
}

Norm Formulation::transport_norm() const {
  if (options_.norm == 2) return Norm::two;
  return options_.norm == 1 ? Norm::one : Norm::max;
}

Problem Formulation::problem(Index output, Ball ball) const {
  Problem problem{coordinates_.design(classifies() ? sample_.signs(output) : Vector()),
                  classifies() ? Vector() : Vector(sample_.targets().array() - target_offset_),
                  sample_.weights(output),
                  {},
                  {},
                  coordinates_.column_sizes()};
  set_ball(ball, problem);
  return problem;
}

void Formulation::set_ball(Ball ball, Problem& problem) const {
  problem.risk = make_risk(loss_, classifies() && ball.radius > 0 ? ball.label_cost : infinity);
  problem.penalty = coordinates_.penalty(ball.radius > 0);
  problem.penalty.budget = ball.radius * lipschitz(problem.risk);
  problem.penalty.norm = dual(transport_norm());
  problem.penalty.target_size = classifies() ? 0 : 1 / ball.label_cost;
  problem.penalty.joint = options_.metric == Metric::joint;
}

}  // namespace wasserfit
