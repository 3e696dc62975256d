#pragma once

#include "linalg/matrix.hpp"
#include "networks/activations.hpp"
#include "wasserfit/model.hpp"

namespace wasserfit {

/// Takes those rows from `values[0]` through each layer into the next of `values`. A layer's
/// weights have a row for each input, and a last one for the biases.
template <class Value>
void pass_forward(const std::vector<Sheet<Value>>& layers, Activation activation, Range rows,
                  std::vector<Sheet<Value>>& values) {
  for (std::size_t m = 0; m < layers.size(); ++m) {
    multiply(as_is(values[m], layers[m].rows), rows, layers[m], values[m + 1]);
    if (m + 1 < layers.size()) activate(activation, rows, values[m + 1]);
  }
}

/// Room for that, for so many rows.
template <class Value>
std::vector<Sheet<Value>> room_for(const std::vector<Sheet<Value>>& layers, Index rows) {
  std::vector<Sheet<Value>> values;
  values.reserve(layers.size() + 1);
  for (const Sheet<Value>& layer : layers) values.emplace_back(rows, layer.rows);
  values.emplace_back(rows, layers.back().columns);
  return values;
}

/// Throws InvalidInput unless the layers fit together.
void require_matching_layers(const Model& model);

/// A network's outputs: rows x outputs, row after row.
std::vector<double> network_scores(const Model& model, const Matrix& matrix);

/// Theorem 31's product for the hidden layers alone. `first` is the first layer's weights, with a
/// column for each unit, in the units in which moves are measured.
double hidden_modulus(const Model& model, const Eigen::MatrixXd& first, double norm);

}  // namespace wasserfit
