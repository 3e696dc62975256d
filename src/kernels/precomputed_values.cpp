#include "kernels/values.hpp"

namespace wasserfit {
namespace {

class PrecomputedValues final : public KernelValues {
 public:
  PrecomputedValues(MatrixPtr matrix, Indices columns)
      : matrix_(std::move(matrix)), columns_(std::move(columns)) {}

  [[nodiscard]] std::unique_ptr<Tiler> make_tiler() const override {
    return std::make_unique<Reader>(*this);
  }

  [[nodiscard]] double cost() const override { return 20; }

  [[nodiscard]] Vector diagonal() const override {
    Vector values(matrix_->rows());
    for (Index i = 0; i < values.size(); ++i) matrix_->gather(i, {&columns_[i], 1}, &values[i]);
    return values;
  }

 private:
  class Reader final : public Tiler {
   public:
    explicit Reader(const PrecomputedValues& source) : source_(source) {}

    void set_left(RowList rows) override { left_ = rows; }

    void fill(RowList right, double* values) override {
      std::array<Index, kTileLines> columns{};
      for (std::size_t j = 0; j < right.size(); ++j) columns[j] = source_.columns_[right[j]];
      for (Index lane = 0; lane < kLanes; ++lane) {
        std::array<double, kTileLines> row{};
        if (lane < std::ssize(left_))
          source_.matrix_->gather(left_[lane], std::span(columns).first(right.size()), row.data());
        for (Index j = 0; j < std::ssize(right); ++j) values[j * kLanes + lane] = row[j];
      }
    }

   private:
    const PrecomputedValues& source_;
    RowList left_;
  };

  MatrixPtr matrix_;
  Indices columns_;
};

}  // namespace

ValuesPtr make_precomputed_values(MatrixPtr matrix, Indices columns) {
  return std::make_shared<PrecomputedValues>(std::move(matrix), std::move(columns));
}

}  // namespace wasserfit
