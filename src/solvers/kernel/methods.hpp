#pragma once

#include <memory>
#include <optional>

#include "linalg/partial_cholesky.hpp"
#include "solvers/certificate/judge.hpp"
#include "solvers/kernel/block_ascent.hpp"
#include "solvers/kernel/ridge_space.hpp"
#include "solvers/method.hpp"

namespace wasserfit {

/// What each method has learnt about one output's problem.
struct KernelMemory {
  AscentState ascent;
  std::optional<RidgeSpace> ridge;
  std::optional<PartialCholesky> span;

  /// Whether the first method goes on from the last problem without being handed its solution.
  [[nodiscard]] bool has_own_start() const { return ridge || ascent.slopes.size() > 0; }
};

/// Picks among the methods for a design with a kernel. The last of them hands a design without one
/// to `linear`.
void solve_with_kernel(const Problem& problem, Judge& judge, KernelMemory& memory,
                       const Method& linear);

/// Whether those methods multiply by all of the kernel matrix again and again.
bool needs_whole_kernel(const LossFunction* loss);

}  // namespace wasserfit
