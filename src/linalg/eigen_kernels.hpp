// Eigen picks its instructions when it is compiled, so eigen_kernels.cpp is compiled once for each
// instruction set, and reached through this table.
#pragma once

#include "linalg/instruction_set.hpp"
#include "wasserfit/data.hpp"

namespace wasserfit {

/// Part of a matrix that is stored column after column.
struct Patch {
  double* values;
  Index rows;
  Index columns;
  Index stride;
};

struct EigenKernels {
  /// In place, in the lower triangle. False if the matrix is not positive definite.
  bool (*cholesky)(Patch matrix);
  /// vector = inverse(L L') vector
  void (*cholesky_solve)(Patch lower, double* vector);
  /// patch = patch inverse(L')
  void (*divide_by_transposed)(Patch lower, Patch patch);
  /// result += factor left right'
  void (*add_product)(double factor, Patch left, Patch right, Patch result);
  void (*exp)(double* values, Index count);
  void (*log)(double* values, Index count);
};

extern const EigenKernels eigen_kernels_baseline;
extern const EigenKernels eigen_kernels_avx2;
extern const EigenKernels eigen_kernels_avx512;

inline const EigenKernels& eigen_kernels() {
#ifdef __x86_64__
  if (active_instruction_set() == InstructionSet::avx512) return eigen_kernels_avx512;
  if (active_instruction_set() == InstructionSet::avx2) return eigen_kernels_avx2;
#endif
  return eigen_kernels_baseline;
}

}  // namespace wasserfit
