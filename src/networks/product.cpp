#include "networks/product.hpp"

namespace wasserfit {
namespace {

template <class Value>
void store_product(const Factor<Value>& left, Range rows, const Sheet<Value>& right,
                   Sheet<Value>& result) {
  multiply(left, rows, right, [&]<class Wide>(Index row, Index column, const Wide& sum) {
    pack_at<Wide>(result, row, column) = sum;
  });
}

}  // namespace

void multiply(const Factor<float>& left, Range rows, const Sheet<float>& right,
              Sheet<float>& result) {
  store_product(left, rows, right, result);
}

void multiply(const Factor<double>& left, Range rows, const Sheet<double>& right,
              Sheet<double>& result) {
  store_product(left, rows, right, result);
}

// No result depends on the cut, so it may follow the number of threads.
void share_rows(Index rows, double work, const std::function<void(Range)>& task) {
  constexpr double kLeastShare = 2e5;
  const Index strips = (rows + detail::kProductRows - 1) / detail::kProductRows;
  const auto parts = static_cast<Index>(std::clamp<double>(
      work / kLeastShare, 1, static_cast<double>(std::min<Index>(team_size(), strips))));
  const auto edge = [&](Index part) {
    return std::min(rows, strips * part / parts * detail::kProductRows);
  };
  parallel_for(
      parts,
      [&](Index part) {
        task({edge(part), edge(part + 1)});
      },
      true);
}

}  // namespace wasserfit
