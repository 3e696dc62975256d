#include "solvers/reductions/row_span.hpp"

#include "linalg/dense_matrix.hpp"
#include "linalg/symmetric.hpp"
#include "problem/constant_model.hpp"

namespace wasserfit {

bool allows_row_span(const Problem& problem) {
  const Penalty& penalty = problem.penalty;
  return penalty.norm == Norm::two && problem.rows() < std::ssize(penalty.penalised) &&
         !problem.has_free_features();
}

std::optional<StandIn> in_row_span(const Problem& problem) {
  const Design features(problem.design.shared_matrix(), problem.design.scales(), false);
  Symmetric gram;
  features.row_gram(Vector::Ones(features.columns()), gram);
  const auto cholesky = std::make_shared<Cholesky>();
  if (!cholesky->factor(gram)) return std::nullopt;

  Eigen::MatrixXd factor = cholesky->lower().triangularView<Eigen::Lower>();
  factor.diagonal().array() *= (gram.diagonal().array() > 0).cast<double>();  // empty rows
  const auto lift = [features, cholesky](const Vector& weights) {
    const Index rows = features.rows();
    const Vector combination =
        cholesky->lower().transpose().triangularView<Eigen::Upper>().solve(weights.head(rows));
    Vector coefficients(features.columns() + weights.size() - rows);
    coefficients << features.multiply_transposed(combination), weights.tail(weights.size() - rows);
    return coefficients;
  };
  return StandIn{problem.on_orthonormal_features(make_matrix(std::move(factor))), lift};
}

void solve_in_row_span(const Problem& problem, Judge& judge, const Method& inner) {
  const std::optional<StandIn> small = in_row_span(problem);
  if (!small) return;
  Judge part(small->problem, best_constant_model(small->problem), judge.tolerance() / 2, judge);
  inner(small->problem, part, 0);
  judge.offer(small->lift(part.coefficients()), part.multipliers());
}

}  // namespace wasserfit
