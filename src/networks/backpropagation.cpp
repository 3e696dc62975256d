#include "networks/backpropagation.hpp"

namespace wasserfit {

Backpropagation::Backpropagation(const std::vector<Sheet<float>>& layers, Activation activation,
                                 const OutputLoss& loss, double unit, Index most_rows)
    : layers_(layers),
      activation_(activation),
      loss_(loss),
      unit_(unit),
      values_(room_for(layers, most_rows)),
      scores_(loss.outputs(), most_rows),
      targets_(loss.outputs(), most_rows),
      weights_(most_rows),
      losses_(most_rows) {
  for (const Sheet<float>& layer : layers) {
    transposes_.emplace_back(gradients_.empty() ? 0 : layer.columns, layer.rows - 1);
    gradients_.emplace_back(most_rows, layer.columns);
  }
}

double Backpropagation::run(const Batch& batch, bool backward) {
  rows_ = batch.rows;
  double work = 0;
  for (std::size_t m = 0; m < layers_.size(); ++m) {
    const Sheet<float>& layer = layers_[m];
    work += static_cast<double>(rows_ * layer.values.size());
    for (Index j = 0; j < transposes_[m].rows && backward; ++j) {
      for (Index i = 0; i + 1 < layer.rows; ++i) transposes_[m].row(j)[i] = layer.row(i)[j];
    }
  }
  share_rows(rows_, work, [&](Range rows) { run_rows(batch, rows, backward); });
  return weights_.head(rows_).dot(losses_.head(rows_));
}

double Backpropagation::gain(std::size_t layer) const {
  const auto square = [&](const Sheet<float>& sheet) {
    return sheet.values.head(rows_ * sheet.stride).squaredNorm();
  };
  const double last = square(gradients_.back());
  return last > 0 ? square(gradients_[layer]) / last : 0;
}

bool Backpropagation::is_constant() {
  const auto outputs = values_.back().transposed().leftCols(rows_);
  return rows_ > 1 && (outputs.colwise() - outputs.col(0)).isZero(1e-6F);
}

void Backpropagation::run_rows(const Batch& batch, Range rows, bool backward) {
  for (Index i = rows.begin; i < rows.end; ++i)
    weights_[i] = batch.read(i, values_[0].row(i), targets_.col(i).data());
  pass_forward(layers_, activation_, rows, values_);
  auto scores = scores_.middleCols(rows.begin, rows.size());
  scores = unit_ * values_.back().transposed().middleCols(rows.begin, rows.size()).cast<double>();
  loss_.evaluate(rows.size(), scores.data(), targets_.col(rows.begin).data(), &losses_[rows.begin]);
  if (!backward) return;
  // The gradient is in units of the loss's curvature. What is too small to count would be slow.
  const double factor = unit_ / loss_.curvature(unit_);
  for (Index i = rows.begin; i < rows.end; ++i) {
    for (Index k = 0; k < scores_.rows(); ++k) {
      const double slope = factor * weights_[i] * scores_(k, i);
      gradients_.back().row(i)[k] = std::abs(slope) < 1e-15 ? 0 : static_cast<float>(slope);
    }
  }
  for (std::size_t m = layers_.size() - 1; m > 0; --m) {
    multiply(as_is(gradients_[m], layers_[m].columns), rows, transposes_[m], gradients_[m - 1]);
    pull_through(activation_, rows, values_[m], gradients_[m - 1]);
  }
}

}  // namespace wasserfit
