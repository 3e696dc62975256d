#include "solvers/reductions/row_span.hpp"

#include <numeric>

#include "linalg/dense_matrix.hpp"
#include "linalg/symmetric.hpp"
#include "problem/constant_model.hpp"

namespace wasserfit {

bool allows_row_span(const Problem& problem) {
  const Penalty& penalty = problem.penalty;
  return penalty.norm == Norm::two && problem.rows() < std::ssize(penalty.penalised) &&
         !problem.has_free_features();
}

void solve_in_row_span(const Problem& problem, Judge& judge, const Method& inner) {
  const Design& design = problem.design;
  const Index rows = problem.rows();
  const Design features(design.shared_matrix(), design.scales(), false);
  Symmetric gram;
  features.row_gram(Vector::Ones(features.columns()), gram);
  Cholesky cholesky;
  if (!cholesky.factor(gram)) return;
  Eigen::MatrixXd factor = cholesky.lower().triangularView<Eigen::Lower>();
  factor.diagonal().array() *= (gram.diagonal().array() > 0).cast<double>();  // empty rows

  Problem small{Design(make_matrix(std::move(factor)), Vector::Ones(rows), design.has_intercept(),
                       design.signs()),
                problem.targets,
                problem.weights,
                problem.risk,
                problem.penalty,
                {}};
  small.column_sizes = small.design.column_squares(problem.weights).cwiseSqrt();
  small.penalty.penalised.resize(rows);
  std::iota(small.penalty.penalised.begin(), small.penalty.penalised.end(), 0);
  small.penalty.free.assign(problem.penalty.free.size(), rows);
  Judge part(small, best_constant_model(small), judge.tolerance() / 2, judge);
  inner(small, part, 0);

  const Vector combination = cholesky.lower().transpose().triangularView<Eigen::Upper>().solve(
      part.coefficients().head(rows));
  Vector coefficients(problem.columns());
  coefficients << features.multiply_transposed(combination),
      part.coefficients().tail(small.columns() - rows);
  judge.offer(coefficients, part.multipliers());
}

}  // namespace wasserfit
