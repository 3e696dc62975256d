#pragma once

#include <exception>
#include <vector>

#include "linalg/parallel.hpp"

namespace wasserfit {

/// Runs `task(j)` for each column on all threads. Of several errors, the first column's is thrown.
template <class Task>
void for_each_column(Index count, const Task& task) {
  std::vector<std::exception_ptr> errors(count);
  parallel_for(count, [&](Index j) {
    try {
      task(j);
    } catch (...) {
      errors[j] = std::current_exception();
    }
  });
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace wasserfit
