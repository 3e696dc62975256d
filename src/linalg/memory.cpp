#include "linalg/memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <mutex>

namespace wasserfit {

void keep_freed_memory() {
  static std::once_flag once;
  std::call_once(once, [] {
    void* volatile block = std::malloc(std::size_t{24} << 20);
    std::free(block);
  });
}

double memory_limit() {
  double bytes =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (double most = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> most)
    bytes = std::min(bytes, most);
  if (rlimit own{}; getrlimit(RLIMIT_AS, &own) == 0)
    bytes = std::min(bytes, static_cast<double>(own.rlim_cur));
  return bytes;
}

void prefer_huge_pages([[maybe_unused]] double* values, [[maybe_unused]] Index count) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kPage = std::size_t{2} << 20;
  void* start = values;
  std::size_t bytes = count * sizeof(double);
  if (bytes >= 2 * kPage && std::align(kPage, kPage, start, bytes) != nullptr) {
    madvise(start, bytes / kPage * kPage, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace wasserfit
