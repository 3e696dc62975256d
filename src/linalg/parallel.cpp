// A small fit has thousands of loops of a few microseconds. An OpenMP region for each would cost as
// much again, and would stall whenever another process holds a core. So one region spans the whole
// call, and the calling thread never waits for a task that no helper has begun.
#include "linalg/parallel.hpp"

#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

#include "wasserfit/errors.hpp"
#include "wasserfit/runtime.hpp"

namespace wasserfit {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double kLeastWork = 10000;  // a few times the cost of handing over a task
constexpr Index kAlignment = 8;       // blocks share no cache line and start on whole packs
constexpr std::chrono::milliseconds kPollInterval{50};
constexpr int kSpinsBeforeYield = 2000;
constexpr int kSpinsBeforeSleep = 2400;

void relax(int spins) {
  if (spins > kSpinsBeforeYield) return std::this_thread::yield();
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it parts the cache lines
class Team {
 public:
  explicit Team(const std::function<bool()>& interrupt) : interrupt_(interrupt) {}

  void poll(bool may_ask) {
    if (!interrupt_) return;
    if (may_ask && !stopped_ && Clock::now() >= next_poll_) {
      stopped_ = interrupt_();
      next_poll_ = Clock::now() + kPollInterval;
    }
    if (stopped_) throw Interrupted();
  }

  void share(Index count, const std::function<void(Index)>& task, bool in_batches);
  void help();
  void dismiss() { post(kDismissed); }

 private:
  static constexpr int kHalf = 16;  // `unclaimed_` holds a range of tasks: begin, then end
  static constexpr std::uint32_t kDismissed = ~std::uint32_t{0};

  static std::uint32_t begin(std::uint32_t range) { return range >> kHalf; }
  static std::uint32_t end(std::uint32_t range) { return range & ((1 << kHalf) - 1); }

  void post(std::uint32_t range) {
    unclaimed_ = range;
    if (sleepers_ > 0) unclaimed_.notify_all();
  }
  bool run_batch(bool from_front);

  const std::function<bool()>& interrupt_;
  Clock::time_point next_poll_ = Clock::now() + kPollInterval;
  std::atomic<bool> stopped_ = false;
  std::exception_ptr failure_;

  // These change with every loop, so they have a cache line of their own.
  alignas(64) std::atomic<std::uint32_t> unclaimed_ = 0;
  std::atomic<std::uint32_t> batch_ = 1;
  std::atomic<Index> unfinished_ = 0;
  std::atomic<int> sleepers_ = 0;
  std::atomic<bool> failed_ = false;
  const std::function<void(Index)>* task_ = nullptr;
};

struct Role {
  Team* team = nullptr;
  bool is_helper = false;
  bool may_share = false;
};
thread_local Role role;
thread_local std::function<bool()> scoped_interrupt;

// The caller works from the front and helpers from the back, so each tends to keep its own rows.
bool Team::run_batch(bool from_front) {
  std::uint32_t range = unclaimed_.load(std::memory_order_relaxed);
  std::uint32_t size = 0;
  do {
    if (begin(range) >= end(range)) return false;
    size = std::min(batch_.load(std::memory_order_relaxed), end(range) - begin(range));
  } while (!unclaimed_.compare_exchange_weak(range,
                                             from_front ? range + (size << kHalf) : range - size));
  const std::function<void(Index)>& task = *task_;
  const std::uint32_t first = from_front ? begin(range) : end(range) - size;
  try {
    for (std::uint32_t k = failed_ ? size : 0; k < size; ++k) task(first + k);
  } catch (...) {
    if (!failed_.exchange(true)) failure_ = std::current_exception();
  }
  unfinished_ -= size;
  return true;
}

void Team::share(Index count, const std::function<void(Index)>& task, bool in_batches) {
  task_ = &task;
  batch_.store(in_batches ? static_cast<std::uint32_t>((count - 1) / omp_get_num_threads() + 1) : 1,
               std::memory_order_relaxed);
  unfinished_.store(count, std::memory_order_relaxed);
  post(static_cast<std::uint32_t>(count));
  role.may_share = false;
  while (run_batch(true)) {
  }
  role.may_share = true;
  for (int spins = 0; unfinished_ > 0; spins = std::min(spins + 1, kSpinsBeforeSleep)) {
    relax(spins);
    try {
      if (spins == kSpinsBeforeSleep) poll(true);
    } catch (...) {  // the helpers still use the task
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
  }
  if (!failed_) return;
  failed_ = false;
  std::rethrow_exception(failure_);
}

void Team::help() {
  for (int spins = 0; unclaimed_ != kDismissed; ++spins) {
    if (run_batch(false)) {
      spins = 0;
    } else if (spins < kSpinsBeforeSleep) {
      relax(spins);
    } else {
      ++sleepers_;
      const std::uint32_t range = unclaimed_;
      if (range != kDismissed && begin(range) >= end(range)) unclaimed_.wait(range);
      --sleepers_;
      spins = 0;
    }
  }
}

// GNU OpenMP waits for ever for the threads that a forked process has lost.
bool has_lost_threads() {
  static std::atomic<bool> forked = false;
  static std::once_flag once;
  std::call_once(once, [] { pthread_atfork(nullptr, nullptr, [] { forked = true; }); });
  return forked;
}

}  // namespace

InterruptScope::InterruptScope(std::function<bool()> interrupt)
    : outer_(std::exchange(scoped_interrupt, std::move(interrupt))) {}

InterruptScope::~InterruptScope() { scoped_interrupt = std::move(outer_); }

Blocks::Blocks(Index size, double work, double overhead) : size_(size) {
  const double least = kLeastWork + 2 * overhead;
  // Each doubling must be earned by four times the work, which keeps the overhead small.
  while (count_ < kMost && work >= 2 * least * static_cast<double>(count_ * count_)) count_ *= 2;
}

Index Blocks::edge(Index block) const {
  return block == count_ ? size_ : size_ * block / count_ / kAlignment * kAlignment;
}

void with_threads(int threads, double work, const std::function<bool()>& interrupt,
                  const std::function<void()>& body) {
  if (threads <= 0) threads = omp_get_max_threads();
  threads = static_cast<int>(std::clamp<double>(work / (8 * kLeastWork), 1, threads));
  if (threads > 1) threads = has_lost_threads() ? 1 : std::min(threads, omp_get_num_procs());
  const std::function<bool()> asked = interrupt ? interrupt : scoped_interrupt;
  Team team(asked);
  std::exception_ptr failure;
  const auto take_part = [&](bool is_helper) {
    const Role outer = std::exchange(role, {&team, is_helper, !is_helper && threads > 1});
    try {
      is_helper ? team.help() : body();
    } catch (...) {
      failure = std::current_exception();
    }
    if (!is_helper) team.dismiss();
    role = outer;
  };
  if (threads == 1) {
    take_part(false);
  } else {
#pragma omp parallel num_threads(threads)
    take_part(omp_get_thread_num() != 0);
  }
  if (failure) std::rethrow_exception(failure);
}

void checkpoint() {
  if (role.team != nullptr) role.team->poll(!role.is_helper);
}

int team_size() { return role.may_share ? omp_get_num_threads() : 1; }

bool on_calling_thread() { return !role.is_helper; }

void run_tasks(Index count, const std::function<void(Index)>& task, bool in_batches) {
  constexpr Index kMostShared = 65535;
  checkpoint();
  if (role.may_share && count <= kMostShared) return role.team->share(count, task, in_batches);
  for (Index i = 0; i < count; ++i) task(i);
}

}  // namespace wasserfit
