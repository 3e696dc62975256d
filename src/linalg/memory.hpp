// Hints to the allocator and the kernel. On large data, page faults would take a third of a fit.
#pragma once

#include "linalg/types.hpp"

namespace wasserfit {

/// glibc hands freed memory back at once, to fault it in again for the next vector, until it has
/// seen a large block freed. This shows it one.
void keep_freed_memory();

/// For `count` values that have not been written yet. Does nothing for a small array.
void prefer_huge_pages(double* values, Index count);

/// The bytes that this process can have: the least of the machine's, its control group's and its
/// own limit.
double memory_limit();

/// Not initialised, and in huge pages if it is large.
inline Vector large_vector(Index size) {
  Vector vector(size);
  prefer_huge_pages(vector.data(), size);
  return vector;
}

}  // namespace wasserfit
