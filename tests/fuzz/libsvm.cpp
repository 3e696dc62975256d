#include "target.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace wasserfit::cli;
  ReadOptions options;
  options.format = "libsvm";
  unless_refused([&] { read_twice({data, data + size}, options); });
  // For a model with fewer features, which drops the others.
  wasserfit::Model narrow;
  narrow.features = 2;
  narrow.schema.first_index = size % 2;
  unless_refused([&] { parse_examples({data, data + size}, options, &narrow); });
  return 0;
}
