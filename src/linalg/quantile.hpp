#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace wasserfit {

struct Weighted {
  double value;
  double weight;
};

/// The value at which, from the largest down, the weights first add up to more than `mass`; `floor`
/// if they never do. A quickselect, which reorders the items.
inline double value_below_top(std::vector<Weighted>& items, double mass, double floor) {
  auto begin = items.begin();
  auto end = items.end();
  while (begin != end) {
    const auto middle = begin + (end - begin) / 2;
    std::nth_element(begin, middle, end, [](Weighted a, Weighted b) { return a.value > b.value; });
    const double upper = std::accumulate(
        begin, middle + 1, 0.0, [](double sum, Weighted item) { return sum + item.weight; });
    if (upper > mass) {
      floor = middle->value;
      end = middle;
    } else {
      mass -= upper;
      begin = middle + 1;
    }
  }
  return floor;
}

}  // namespace wasserfit
