#pragma once

#include <utility>

#include "linalg/matrix.hpp"
#include "linalg/passes.hpp"

namespace wasserfit {

/// Rows of neighbouring values, less `shifts`.
template <class Value>
class DenseLines final : public Lines {
 public:
  DenseLines(const Value* values, Index stride, Vector shifts, std::shared_ptr<const void> owner)
      : values_(values), stride_(stride), shifts_(std::move(shifts)), owner_(std::move(owner)) {}

  [[nodiscard]] double dot(Index line, const double* vector) const override {
    return sum([&](auto at) { return entries(line, at) * at(vector); });
  }

  [[nodiscard]] double square(Index line, const double* weights) const override {
    return sum([&](auto at) { return entries(line, at) * entries(line, at) * at(weights); });
  }

  void add(Index line, double factor, const double* weights, double* result) const override {
    const Range all{0, shifts_.size()};
    const Value* const values = values_ + line * stride_;
    const double* const shifts = shifts_.data();
    if (weights == nullptr) {
      for_rows(all, [=](auto at) { at.add(result, factor * (at(values) - at(shifts))); });
    } else {
      for_rows(all,
               [=](auto at) { at.add(result, factor * (at(values) - at(shifts)) * at(weights)); });
    }
  }

  void prefetch(Index line) const override {
    constexpr Index kStep = 64 / sizeof(Value);
    for (Index k = 0; k < std::min<Index>(shifts_.size(), 64 * kStep); k += kStep)
      __builtin_prefetch(values_ + line * stride_ + k);
  }

 private:
  [[nodiscard]] auto entries(Index line, auto at) const {
    return at(values_ + line * stride_) - at(shifts_);
  }

  [[nodiscard]] double sum(const auto& term) const {
    return reduce_rows(Range{0, shifts_.size()}, [&](auto at) { return std::array{term(at)}; })[0];
  }

  const Value* values_;
  Index stride_;
  Vector shifts_;
  std::shared_ptr<const void> owner_;
};

}  // namespace wasserfit
