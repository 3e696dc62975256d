// The build names the table (WASSERFIT_KERNEL_TABLE) and renames Eigen's namespace in each copy,
// so that the linker cannot merge code for different instruction sets.
#include "linalg/eigen_kernels.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>

namespace wasserfit {
namespace {

using PatchMap = Eigen::Map<Eigen::MatrixXd, 0, Eigen::OuterStride<>>;

PatchMap map(Patch patch) {
  return {patch.values, patch.rows, patch.columns, Eigen::OuterStride<>(patch.stride)};
}

bool cholesky(Patch matrix) {
  PatchMap lower = map(matrix);
  // Eigen::LLT would also compute a norm of the matrix, which costs as much at small sizes.
  return Eigen::internal::llt_inplace<double, Eigen::Lower>::blocked(lower) == -1;
}

void cholesky_solve(Patch lower, double* vector) {
  Eigen::Map<Eigen::VectorXd> solution(vector, lower.rows);
  const PatchMap factor = map(lower);
  factor.triangularView<Eigen::Lower>().solveInPlace(solution);
  factor.transpose().triangularView<Eigen::Upper>().solveInPlace(solution);
}

void divide_by_transposed(Patch lower, Patch patch) {
  const PatchMap factor = map(lower);
  factor.transpose().triangularView<Eigen::Upper>().solveInPlace<Eigen::OnTheRight>(map(patch));
}

void add_product(double factor, Patch left, Patch right, Patch result) {
  map(result).noalias() += factor * map(left) * map(right).transpose();
}

// In groups of a fixed size: Eigen would treat the ends of a longer array by scalar code, so a
// result's last bit would depend on where the array lies in memory.
template <class Function>
void transform(double* values, Index count, Function function) {
  using Group = Eigen::Array<double, 8, 1>;
  Index i = 0;
  for (; i + Group::SizeAtCompileTime <= count; i += Group::SizeAtCompileTime) {
    Eigen::Map<Group>(values + i) = function(Group(Eigen::Map<Group>(values + i)));
  }
  if (i == count) return;
  Group last = Group::Ones();
  last.head(count - i) = Eigen::Map<Eigen::ArrayXd>(values + i, count - i);
  Eigen::Map<Eigen::ArrayXd>(values + i, count - i) = function(last).head(count - i);
}

[[gnu::flatten]] void exp(double* values, Index count) {
  transform(values, count, [](const auto& group) { return group.exp().eval(); });
}

[[gnu::flatten]] void log(double* values, Index count) {
  transform(values, count, [](const auto& group) { return group.log().eval(); });
}

}  // namespace

constinit const EigenKernels WASSERFIT_KERNEL_TABLE = {
    cholesky, cholesky_solve, divide_by_transposed, add_product, exp, log};

}  // namespace wasserfit
