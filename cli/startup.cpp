// Settings that only a process's owner may choose. Together they save a third of a small job.
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

namespace wasserfit::cli {
namespace {

// A new thread often starts on its parent's core, and GNU OpenMP then spins for milliseconds. It
// reads its settings as it loads, and only a static copy loads after this.
[[gnu::constructor(101)]] void shorten_thread_waits() { setenv("GOMP_SPINCOUNT", "3000", 0); }

// Fresh memory costs a fault for each page, so the start of the heap gets huge pages, and keeps
// them.
[[gnu::constructor]] void prepare_heap() {
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
  constexpr int kHeap = 128 << 20;
  constexpr std::uintptr_t kPage = 4096;
  mallopt(M_MMAP_THRESHOLD, kHeap / 4);
  mallopt(M_TRIM_THRESHOLD, 2 * kHeap);
  mallopt(M_TOP_PAD, kHeap);
  char* const before = static_cast<char*>(sbrk(0));
  void* volatile block = std::malloc(1 << 20);  // makes the heap grow
  std::free(block);
  mallopt(M_TOP_PAD, kHeap / 16);
  char* const first = before - reinterpret_cast<std::uintptr_t>(before) % kPage;
  madvise(first, static_cast<char*>(sbrk(0)) - first, MADV_HUGEPAGE);
#endif
}

}  // namespace
}  // namespace wasserfit::cli
