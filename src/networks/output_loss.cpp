#include "networks/output_loss.hpp"

#include "linalg/eigen_kernels.hpp"
#include "linalg/types.hpp"

namespace wasserfit {

double OutputLoss::curvature(double unit) const {
  if (kind_ != Kind::residual) return loss_->lipschitz() / 2;
  std::array scores = {-unit, 0.0, unit};
  const std::array<double, 3> targets{};
  std::array<double, 3> losses{};
  evaluate(3, scores.data(), targets.data(), losses.data());
  const double bend = losses[0] + losses[2] - 2 * losses[1];
  return bend > 0 ? bend : unit * loss_->lipschitz();
}

void OutputLoss::evaluate(Index rows, double* scores, const double* targets, double* losses) const {
  Eigen::Map<Eigen::ArrayXXd> table(scores, outputs_, rows);
  const Eigen::Map<const Eigen::ArrayXXd> truth(targets, outputs_, rows);
  Eigen::Map<Eigen::ArrayXd> result(losses, rows);
  if (kind_ == Kind::softmax) {
    table.rowwise() -= table.colwise().maxCoeff().eval();
    result = -(truth > 0).select(table, 0).colwise().sum();
    table = table.max(-700.0);
    eigen_kernels().exp(scores, table.size());
    Eigen::ArrayXd totals = table.colwise().sum();
    table = table.rowwise() / totals.transpose() - (truth + 1) / 2;
    eigen_kernels().log(totals.data(), rows);
    result += totals;
    return;
  }
  if (kind_ == Kind::residual) table -= truth;
  if (kind_ == Kind::margins) table *= truth;
  if (loss_ == nullptr) {
    result = table.square().transpose();
    table *= 2;
    return;
  }
  result.setZero();
  Expansion at;
  for (Index first = 0; first < table.size(); first += kTileRows) {
    const Index count = std::min(kTileRows, table.size() - first);
    loss_->expand(scores + first, count, at);
    for (Index k = 0; k < count; ++k) result[(first + k) / outputs_] += at.values[k];
    std::copy_n(at.slopes.data(), count, scores + first);
  }
  if (kind_ == Kind::margins) table *= truth;
}

}  // namespace wasserfit
