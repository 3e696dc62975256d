// A target may refuse its input with InvalidInput. Any other exception, or a crash, is a fault.
#pragma once

#include <cstdint>
#include <stdexcept>

#include "input/targets.hpp"
#include "wasserfit/wasserfit.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace wasserfit::cli {

inline void expect(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

template <class Body>
void unless_refused(const Body& body) {
  try {
    body();
  } catch (const InvalidInput&) {
    return;
  }
}

/// Reads the bytes as `fit` would, and then as `evaluate` would with the model of that fit.
inline void read_twice(const std::string& bytes, const ReadOptions& options) {
  const Examples first = parse_examples(bytes, options);
  if (first.feature_count() > 100000) return;
  Model model;
  model.features = first.feature_count();
  model.coefficients.assign(model.features, 1e-300);
  model.intercepts = {0};
  model.schema = first.schema;
  const std::vector<double> scores = decision_function(model, first.features);
  expect(std::ssize(scores) == first.rows() && scores.size() == first.targets.size(),
         "the rows differ in number");
  const Examples second = parse_examples(bytes, options, &model);
  expect(second.feature_count() == model.features, "the features differ in number");
  decision_function(model, second.features);
  if (guess_task(first).task == Task::regression) {
    numeric_targets(first);
  } else {
    doubt_about(find_classes(first), first);
  }
}

}  // namespace wasserfit::cli
