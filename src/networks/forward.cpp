#include "networks/forward.hpp"

#include "wasserfit/errors.hpp"
#include "wasserfit/operators.hpp"

namespace wasserfit {
namespace {

std::vector<Sheet<double>> sheets_of(const Model& model) {
  std::vector<Sheet<double>> layers;
  Index inputs = model.features;
  for (const Layer& layer : model.hidden) {
    layers.emplace_back(inputs + 1, layer.outputs()).transposed()
        << as_vector(layer.weights).reshaped(layer.outputs(), inputs),
        as_vector(layer.biases);
    inputs = layer.outputs();
  }
  layers.emplace_back(inputs + 1, model.outputs()).transposed()
      << as_vector(model.coefficients).reshaped(inputs, model.outputs()).transpose(),
      as_vector(model.intercepts);
  return layers;
}

double norm_of_columns(const Eigen::MatrixXd& by_output, double norm) {
  return lipschitz_of::matrix(std::span(by_output.data(), by_output.size()), by_output.cols(),
                              norm);
}

Eigen::MatrixXd by_output(const Layer& layer) {
  return as_vector(layer.weights).reshaped(layer.outputs(), Eigen::AutoSize).transpose();
}

}  // namespace

void require_matching_layers(const Model& model) {
  Index inputs = model.features;
  for (const Layer& layer : model.hidden) {
    if (layer.outputs() == 0 || std::ssize(layer.weights) != inputs * layer.outputs() ||
        !model.options.network)
      throw InvalidInput("the network's layers do not fit together");
    inputs = layer.outputs();
  }
}

std::vector<double> network_scores(const Model& model, const Matrix& matrix) {
  constexpr Index kRowsAtOnce = 96;
  require_matching_layers(model);
  if (matrix.columns() != model.features ||
      std::ssize(model.coefficients) != model.width() * model.outputs())
    throw InvalidInput("the data has " + std::to_string(matrix.columns()) +
                       " features, but the model has " + std::to_string(model.features));
  const std::vector<Sheet<double>> layers = sheets_of(model);
  const Indices all = first_indices(model.features);
  std::vector<double> scores(matrix.rows() * model.outputs());
  share_rows(
      matrix.rows(), static_cast<double>(matrix.rows() * layers[0].values.size()), [&](Range part) {
        std::vector<Sheet<double>> values = room_for(layers, std::min(kRowsAtOnce, part.size()));
        for (Index first = part.begin; first < part.end; first += kRowsAtOnce) {
          checkpoint();
          const Index count = std::min(kRowsAtOnce, part.end - first);
          for (Index i = 0; i < count; ++i) {
            matrix.read_row(first + i, all, values[0].row(i));
            values[0].row(i)[model.features] = 1;
          }
          if (!std::isfinite(values[0].values.sum())) require_finite(matrix);
          pass_forward(layers, model.options.network.value().activation, {0, count}, values);
          for (Index i = 0; i < count; ++i)
            std::copy_n(values.back().row(i), model.outputs(),
                        &scores[(first + i) * model.outputs()]);
        }
      });
  return scores;
}

double hidden_modulus(const Model& model, const Eigen::MatrixXd& first, double norm) {
  double modulus = 1;
  for (std::size_t m = 0; m < model.hidden.size(); ++m) {
    modulus *= lipschitz_of::activation(model.options.network.value().activation) *
               norm_of_columns(m == 0 ? first : by_output(model.hidden[m]), norm);
  }
  return modulus;
}

double lipschitz_bound(const Model& model, std::optional<double> norm) {
  if (!model.options.network) throw InvalidInput("the model is not a network");
  require_matching_layers(model);
  const double order = norm.value_or(norm_of(model.options.network->penalty));
  return (model.hidden.empty() ? 1 : hidden_modulus(model, by_output(model.hidden[0]), order)) *
         lipschitz_of::matrix(model.coefficients, model.outputs(), order);
}

double norm_of(LayerPenalty penalty) {
  return penalty == LayerPenalty::macs ? 1 : penalty == LayerPenalty::mars ? infinity : 2;
}

}  // namespace wasserfit
