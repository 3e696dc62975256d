#include "solvers/reductions/least_squares.hpp"

#include <cmath>

#include "linalg/dense_matrix.hpp"
#include "linalg/symmetric.hpp"
#include "solvers/interior_point/interior_point.hpp"

namespace wasserfit {
namespace {

Symmetric gram_with_targets(const Problem& problem) {
  const Index columns = problem.columns();
  const Vector weighted = problem.weights.cwiseProduct(problem.targets);
  Symmetric gram;
  problem.design.column_gram(problem.weights, gram);
  gram.conservativeResizeLike(Symmetric::Zero(columns + 1, columns + 1));
  gram.row(columns) << problem.design.multiply_transposed(weighted).transpose(),
      weighted.dot(problem.targets);
  return gram;
}

// Upper triangular, and scaled for rows of equal weight. Empty if the factorisation fails.
Eigen::MatrixXd triangular_factor(const Problem& problem) {
  Cholesky cholesky;
  if (!cholesky.factor(gram_with_targets(problem))) return {};
  return std::sqrt(static_cast<double>(problem.columns() + 1)) *
         Eigen::MatrixXd(cholesky.lower().transpose().triangularView<Eigen::Upper>());
}

Problem problem_on(const Eigen::MatrixXd& factor, const Problem& problem) {
  const Index columns = problem.columns();
  return {Design(make_matrix(factor.leftCols(columns)), Vector::Ones(columns), false),
          factor.col(columns),
          Vector::Constant(columns + 1, 1 / static_cast<double>(columns + 1)),
          problem.risk,
          problem.penalty,
          problem.column_sizes};
}

}  // namespace

bool suits_compression(const Problem& problem) {
  constexpr double kMostPasses = 500;
  return is_least_squares(problem.risk) && problem.rows() > problem.columns() &&
         factorisation_cost(problem.design, SystemKind::column_space) <
             kMostPasses * problem.design.matrix().pass_cost();
}

std::optional<Problem> compress_least_squares(const Problem& problem) {
  const Eigen::MatrixXd factor = triangular_factor(problem);
  if (factor.size() == 0) return std::nullopt;
  return problem_on(factor, problem);
}

void compressed_least_squares(const Problem& problem, Judge& judge) {
  const Index columns = problem.columns();
  const Eigen::MatrixXd factor = triangular_factor(problem);
  if (factor.size() == 0) return;
  const Problem small = problem_on(factor, problem);
  Judge inner(small, judge.coefficients(), judge.tolerance() / 2, judge);
  if (problem.penalty.penalised.empty()) {  // ordinary least squares, to full accuracy
    inner.offer(factor.topLeftCorner(columns, columns)
                    .triangularView<Eigen::Upper>()
                    .solve(factor.col(columns).head(columns)));
  }
  interior_point(small, SystemKind::column_space, inner);

  // The slopes are a combination of the columns and the targets: the same one on the real rows.
  const Vector combination = factor.triangularView<Eigen::Upper>().solve(inner.multipliers().kept);
  Vector slopes;
  problem.design.multiply(combination, slopes);
  judge.offer(inner.coefficients(), {slopes + combination[columns] * problem.targets});
}

}  // namespace wasserfit
