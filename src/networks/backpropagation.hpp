#pragma once

#include "networks/forward.hpp"
#include "networks/output_loss.hpp"

namespace wasserfit {

/// A batch's rows, as training sees them.
struct Batch {
  Index rows;
  /// Writes a row's inputs with the bias's 1, and its targets. Returns its weight in the batch.
  std::function<double(Index, float*, double*)> read;
};

/// The gradients of a batch's weighted loss, in single precision.
class Backpropagation {
 public:
  /// The layers and the loss outlive it. The loss sees the outputs times `unit`.
  Backpropagation(const std::vector<Sheet<float>>& layers, Activation activation,
                  const OutputLoss& loss, double unit, Index most_rows);

  /// Returns the loss. With `backward`, it also gets ready for `use_gradient`.
  double run(const Batch& batch, bool backward);

  /// Calls `use(row, column, pack)` for each pack of those rows of a layer's gradient.
  template <class Use>
  void use_gradient(std::size_t layer, Range rows, const Use& use) const {
    multiply(turned(values_[layer], rows_), rows, gradients_[layer], use);
  }

  /// What a layer was given in the last batch, with a column for each row.
  [[nodiscard]] auto inputs(std::size_t layer) {
    return values_[layer].transposed().leftCols(rows_);
  }
  /// How much larger the gradient by a layer's outputs was than that by the network's, squared.
  [[nodiscard]] double gain(std::size_t layer) const;
  /// Whether the last batch had several rows, all with the same outputs.
  [[nodiscard]] bool is_constant();

 private:
  void run_rows(const Batch& batch, Range rows, bool backward);

  const std::vector<Sheet<float>>& layers_;
  Activation activation_;
  const OutputLoss& loss_;
  double unit_;
  Index rows_ = 0;
  std::vector<Sheet<float>> values_;
  std::vector<Sheet<float>> gradients_;  ///< by each layer's outputs
  std::vector<Sheet<float>> transposes_;
  Eigen::MatrixXd scores_;
  Eigen::MatrixXd targets_;
  Vector weights_;
  Vector losses_;
};

}  // namespace wasserfit
