#pragma once

#include <cstdint>

#include "linalg/types.hpp"

namespace wasserfit {

/// The same orders on every platform, which std::shuffle does not promise.
class Shuffler {
 public:
  explicit Shuffler(std::uint64_t seed = 0) : state_(seed) {}

  void operator()(Indices& items) {
    for (std::uint64_t left = items.size(); left > 1; --left) {
      state_ = state_ * 6364136223846793005U + 1442695040888963407U;
      std::swap(items[left - 1], items[(state_ >> 32) * left >> 32]);
    }
  }

 private:
  std::uint64_t state_;
};

}  // namespace wasserfit
