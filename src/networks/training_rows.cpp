#include "networks/training_rows.hpp"

#include <map>

#include "linalg/memory.hpp"
#include "linalg/vectors.hpp"

namespace wasserfit {

TrainingRows::TrainingRows(MatrixPtr matrix, Eigen::MatrixXd targets, Vector weights,
                           const Vector& shifts, const Vector& scales)
    : matrix_(std::move(matrix)),
      targets_(std::move(targets)),
      weights_(std::move(weights)),
      features_(nonzeros(scales)),
      shifts_(shifts(picking(features_))),
      scales_(scales(picking(features_))) {
  constexpr double kMostHeld = 1 << 28;
  const Index count = std::ssize(features_);
  const auto values = static_cast<double>(count * rows());
  if (values > kMostHeld / (matrix_->sparse_rows() != nullptr ? 4 : 1) && rows() > kFewTrainingRows)
    return;
  held_.resize(count, rows());
  prefer_huge_pages(reinterpret_cast<double*>(held_.data()), held_.size() / 2);
  const Blocks blocks(rows(), 4 * values);
  parallel_for(blocks, [&](Index block) {
    for (Index i = blocks[block].begin; i < blocks[block].end; ++i) convert(i, held_.col(i).data());
  });
  if (rows() <= kFewTrainingRows) merge_twins();
}

void TrainingRows::convert(Index row, float* inputs) const {
  Vector own(scales_.size());
  matrix_->read_row(row, features_, own.data());
  Eigen::Map<Eigen::VectorXf>(inputs, own.size()) =
      (own - shifts_).cwiseProduct(scales_).cast<float>();
}

void TrainingRows::merge_twins() {
  std::map<std::vector<double>, std::pair<Index, double>> distinct;
  for (Index i = 0; i < rows(); ++i) {
    std::vector<double> key(targets_.col(i).begin(), targets_.col(i).end());
    for (double& target : key) target = static_cast<float>(target);
    key.insert(key.end(), held_.col(i).begin(), held_.col(i).end());
    distinct.try_emplace(std::move(key), i, 0).first->second.second += weights_[i];
  }
  Indices order;
  weights_.resize(std::ssize(distinct));
  for (const auto& [key, found] : distinct) {
    weights_[std::ssize(order)] = found.second;
    order.push_back(found.first);
  }
  held_ = held_(Eigen::all, picking(order)).eval();
  targets_ = targets_(Eigen::all, picking(order)).eval();
}

void TrainingRows::read(Index row, float* inputs, double* targets) const {
  if (held_.cols() > 0) {
    std::copy_n(held_.col(row).data(), held_.rows(), inputs);
  } else {
    convert(row, inputs);
  }
  inputs[scales_.size()] = 1;
  std::copy_n(targets_.col(row).data(), targets_.rows(), targets);
}

}  // namespace wasserfit
