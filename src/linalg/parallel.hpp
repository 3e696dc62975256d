// Threads and interruption. Work is cut into blocks by its size alone, and the blocks' results
// are added in order, so no result depends on the number of threads.
#pragma once

#include <functional>

#include "wasserfit/data.hpp"

namespace wasserfit {

struct Range {
  Index begin = 0;
  Index end = 0;
  [[nodiscard]] Index size() const { return end - begin; }
};

/// Cuts [0, size) into a power of two of blocks, each worth handing to a thread.
class Blocks {
 public:
  static constexpr Index kMost = 16;

  /// `work` is the cost of the whole range and `overhead` the cost that each block adds, both in
  /// multiply-adds of a simple vectorised loop.
  Blocks(Index size, double work, double overhead = 0);

  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] Range operator[](Index block) const { return {edge(block), edge(block + 1)}; }

 private:
  [[nodiscard]] Index edge(Index block) const;

  Index size_;
  Index count_ = 1;
};

/// Runs `body` on this thread, with helpers standing by for its parallel loops if `work` (the cost
/// of its largest loop) is worth their start. 0 threads leaves their number to OpenMP.
void with_threads(int threads, double work, const std::function<bool()>& interrupt,
                  const std::function<void()>& body);

/// Throws Interrupted once `interrupt` has returned true. Cheap enough for any block of work.
void checkpoint();

/// The threads that a loop started here would have.
int team_size();

/// False on a helper.
bool on_calling_thread();

/// Runs `task(0)` to `task(count - 1)`, and rethrows an exception that any of them threw. A loop
/// within a task runs on that task's thread.
/// With `in_batches`, each thread claims its whole share at once.
void run_tasks(Index count, const std::function<void(Index)>& task, bool in_batches);

template <class Task>
void parallel_for(Index count, const Task& task, bool in_batches = false) {
  if (count == 1) {
    task(0);
  } else {
    run_tasks(count, std::cref(task), in_batches);
  }
}

/// Small blocks are alike, and claiming each by itself would cost a tenth of their time.
template <class Task>
void parallel_for(const Blocks& blocks, const Task& task) {
  parallel_for(blocks.count(), task, blocks.count() < Blocks::kMost);
}

}  // namespace wasserfit
