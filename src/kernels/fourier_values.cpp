#include <cmath>

#include "kernels/values.hpp"
#include "linalg/elementary.hpp"
#include "linalg/passes.hpp"

namespace wasserfit {
namespace {

class FourierTiler final : public Tiler {
 public:
  FourierTiler(std::unique_ptr<Tiler> products, Index count)
      : products_(std::move(products)), count_(count) {}

  void set_left(RowList rows) override { products_->set_left(rows); }

  void fill(RowList right, double* values) override {
    std::array<Index, kTileLines> frequencies{};
    std::array<Index, kTileLines> places{};
    Index distinct = 0;
    for (std::size_t j = 0; j < right.size(); ++j) {
      if (j == 0 || right[j] / 2 != frequencies[distinct - 1])
        frequencies[distinct++] = right[j] / 2;
      places[j] = distinct - 1;
    }
    products_->fill(std::span(frequencies).first(distinct), angles_.data());
    const double height = std::sqrt(2 / static_cast<double>(count_));
    for (Index j = 0; j < std::ssize(right); ++j) {
      // An odd one out is the mean of its cosine and sine, which is unbiased too.
      const double delay = right[j] % 2 == 1 ? 0.25 : right[j] == count_ - 1 ? 0.125 : 0;
      const double* const angles = &angles_[places[j] * kLanes];
      double* const line = values + j * kLanes;
      for_rows(Range{0, kLanes}, [=](auto at) {
        at.set(line, height * simd::cos_of_turns(at(angles) * (std::numbers::inv_pi / 2) - delay));
      });
    }
  }

 private:
  std::unique_ptr<Tiler> products_;
  Index count_;
  std::array<double, kLanes * kTileLines> angles_{};
};

class FourierValues final : public KernelValues {
 public:
  FourierValues(ValuesPtr products, Index count) : products_(std::move(products)), count_(count) {}

  [[nodiscard]] std::unique_ptr<Tiler> make_tiler() const override {
    return std::make_unique<FourierTiler>(products_->make_tiler(), count_);
  }

  [[nodiscard]] double cost() const override { return products_->cost(); }

 private:
  ValuesPtr products_;
  Index count_;
};

}  // namespace

ValuesPtr make_fourier_values(RowsPtr left, RowsPtr frequencies, Index count) {
  return std::make_shared<FourierValues>(
      make_pair_values(make_function(kernels::Linear{}), std::move(left), std::move(frequencies)),
      count);
}

}  // namespace wasserfit
