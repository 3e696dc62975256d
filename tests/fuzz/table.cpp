#include "target.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace wasserfit::cli;
  ReadOptions options;
  // The length picks among the options, so that the seeds stay plain files.
  if (size % 2 == 1) options.format = "table";
  if (size % 5 == 1) options.missing = {"-999", "unknown"};
  if (size % 7 == 1) options.categorical = {"1"};
  if (size % 7 == 2) options.dates = {"1"};
  if (size % 11 == 1) options.weight = "2";
  if (size % 13 == 1) options.encoding = "windows-1252";
  unless_refused([&] { read_twice({data, data + size}, options); });
  return 0;
}
