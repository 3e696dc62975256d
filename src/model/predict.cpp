#include <algorithm>
#include <cmath>
#include <string>

#include "kernels/basis.hpp"
#include "linalg/eigen_kernels.hpp"
#include "linalg/matrix.hpp"
#include "linalg/memory.hpp"
#include "linalg/passes.hpp"
#include "model/scores.hpp"
#include "networks/forward.hpp"
#include "wasserfit/errors.hpp"
#include "wasserfit/model.hpp"

namespace wasserfit {
namespace {

using Table = Eigen::Array<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Index count_rows(std::span<const double> scores, Index outputs) {
  if (outputs < 1 || std::ssize(scores) % outputs != 0) {
    throw InvalidInput("the scores must hold one number for each row and output");
  }
  return std::ssize(scores) / outputs;
}

// values = 1 / (1 + exp(-values)), to full relative accuracy on both sides
void apply_sigmoid(std::vector<double>& values) {
  const Range all{0, std::ssize(values)};
  for_rows(all, [&](auto at) { at.set(values, simd::clamp(-at(values), -700.0, 700.0)); });
  eigen_kernels().exp(values.data(), all.size());
  for_rows(all, [&](auto at) { at.set(values, 1 / (1 + at(values))); });
}

std::vector<double> linear_scores(std::span<const double> coefficients,
                                  std::span<const double> intercepts, const Matrix& matrix) {
  const Index outputs = std::ssize(intercepts);
  const Index columns = matrix.columns();
  if (std::ssize(coefficients) != outputs * columns) {
    throw InvalidInput("the data has " + std::to_string(columns) + " features, but the model has " +
                       std::to_string(std::ssize(coefficients) / outputs));
  }
  std::vector<double> scores;
  scores.reserve(matrix.rows() * outputs);
  prefer_huge_pages(scores.data(), matrix.rows() * outputs);
  scores.resize(matrix.rows() * outputs);
  Vector products(outputs == 1 ? 0 : matrix.rows());
  double* const column = outputs == 1 ? scores.data() : products.data();
  const Blocks blocks(matrix.rows(), matrix.pass_cost() * static_cast<double>(outputs));
  parallel_for(blocks, [&](Index block) {
    // A tile at a time, so that all outputs share one reading of the features.
    for (Index first = blocks[block].begin; first < blocks[block].end; first += kTileRows) {
      const Range tile{first, std::min(first + kTileRows, blocks[block].end)};
      for (Index k = 0; k < outputs; ++k) {
        matrix.multiply(tile, coefficients.data() + k * columns, column);
        for (Index i = tile.begin; i < tile.end; ++i) {
          scores[i * outputs + k] = column[i] + intercepts[k];
        }
      }
    }
  });
  if (!as_vector(scores).allFinite()) require_finite(matrix);
  return scores;
}

}  // namespace

std::vector<double> scores_of(const std::optional<Basis>& basis,
                              std::span<const double> coefficients,
                              std::span<const double> intercepts, const MatrixPtr& matrix) {
  const Index outputs = std::ssize(intercepts);
  if (outputs == 0) throw InvalidInput("the model has not been fitted");
  if (!basis) return linear_scores(coefficients, intercepts, *matrix);
  validate(*basis);
  if (std::ssize(coefficients) != outputs * basis->size())
    throw InvalidInput("the model's coefficients do not match its support vectors");
  std::vector<double> scores(matrix->rows() * outputs);
  Eigen::Map<Table>(scores.data(), matrix->rows(), outputs) =
      combine_basis(*basis, matrix,
                    Eigen::Map<const Eigen::MatrixXd>(coefficients.data(), basis->size(), outputs))
          .rowwise() +
      as_vector(intercepts).transpose();
  if (!as_vector(scores).allFinite())
    throw InvalidInput(
        "the kernel's values overflow at these rows; they are far larger than the training rows");
  return scores;
}

std::vector<double> scores_of(const Model& model, const MatrixPtr& matrix) {
  return model.hidden.empty() ? scores_of(model.basis, model.coefficients, model.intercepts, matrix)
                              : network_scores(model, *matrix);
}

Eigen::MatrixXd function_products(const Model& model) {
  const Basis& basis = model.basis.value();
  const Index outputs = model.outputs();
  if (basis.kernel.is_precomputed()) {
    if (std::ssize(basis.products) != outputs * outputs)
      throw InvalidInput("the model does not hold its functions' norms");
    return as_vector(basis.products).reshaped(outputs, outputs);
  }
  const Eigen::MatrixXd table = as_vector(model.coefficients).reshaped(basis.size(), outputs);
  const bool is_orthonormal = basis.kernel.approximation == Approximation::fourier;
  return table.transpose().lazyProduct(
      is_orthonormal ? table : combine_basis(basis, view_of(basis.vectors.view()), table));
}

bool Model::has_probabilities() const { return std::holds_alternative<Logistic>(options.loss); }

std::vector<double> decision_function(const Model& model, const Features& features) {
  if (model.hidden.empty())
    return decision_function(model.coefficients, model.intercepts, features, model.options.threads,
                             model.basis);
  std::vector<double> scores;
  with_threads(model.options.threads,
               stored_values(features) * static_cast<double>(model.hidden[0].outputs()), {},
               [&] { scores = scores_of(model, view_of(features)); });
  return scores;
}

std::vector<double> decision_function(std::span<const double> coefficients,
                                      std::span<const double> intercepts, const Features& features,
                                      int threads, const std::optional<Basis>& basis) {
  std::vector<double> scores;
  with_threads(threads,
               stored_values(features) *
                   static_cast<double>(basis ? 8 * coefficients.size() : intercepts.size()),
               {}, [&] { scores = scores_of(basis, coefficients, intercepts, view_of(features)); });
  return scores;
}

std::vector<Index> predict_classes(std::span<const double> scores, Index outputs,
                                   bool multi_label) {
  const Index rows = count_rows(scores, outputs);
  const bool by_sign = multi_label || outputs == 1;
  std::vector<Index> classes(by_sign ? scores.size() : rows);
  for (Index i = 0; i < std::ssize(classes); ++i) {
    if (by_sign) {
      classes[i] = scores[i] > 0 ? 1 : 0;
    } else {
      const auto row = scores.subspan(i * outputs, outputs);
      classes[i] = std::ranges::max_element(row) - row.begin();
    }
  }
  return classes;
}

std::vector<double> predict_probabilities(std::span<const double> scores, Index outputs,
                                          bool multi_label, bool softmax) {
  const Index rows = count_rows(scores, outputs);
  const bool binary = outputs == 1 && !multi_label;
  const Eigen::Map<const Table> table(scores.data(), rows, outputs);
  std::vector<double> probabilities(binary ? 2 * rows : rows * outputs);
  Eigen::Map<Table> result(probabilities.data(), rows, binary ? 2 : outputs);
  if (binary) {
    result << -table, table;
  } else if (multi_label) {
    result = table;
  } else {
    // This far below 0 the sigmoid is an exponential, so a shift leaves the ratios as they are.
    constexpr double kTail = -40;
    // A shift all the way there gives the softmax.
    const Eigen::ArrayXd shifts =
        (table.rowwise().maxCoeff() - kTail).min(softmax ? infinity : 0.0);
    result = table.colwise() - shifts;
  }
  apply_sigmoid(probabilities);
  if (binary || multi_label) return probabilities;
  result.colwise() /= result.rowwise().sum().eval();
  // Large scores all round to a sigmoid of 1, but the predicted class must stay the likeliest.
  const std::vector<Index> chosen = predict_classes(scores, outputs, false);
  for (Index i = 0; i < rows; ++i) {
    const double rival = chosen[i] > 0 ? result.row(i).head(chosen[i]).maxCoeff() : 0;
    if (result(i, chosen[i]) <= rival) result(i, chosen[i]) = std::nextafter(rival, 1.0);
  }
  return probabilities;
}

}  // namespace wasserfit
