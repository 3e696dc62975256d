#include "solvers/linear_systems/conjugate_gradients.hpp"

#include <Eigen/LU>
#include <utility>

#include "linalg/vectors.hpp"

namespace wasserfit {
namespace {

// With K the coefficients' block, the price and one unknown for each rank-one part make the
// bordered matrix [K B; B' C], which is inverted through its small Schur complement.
class ConjugateGradients final : public LinearSystem {
 public:
  ConjugateGradients(const Design& design, std::unique_ptr<Preconditioner> block)
      : design_(design), block_(std::move(block)) {}

  bool factor(const Curvature& curvature) override {
    curvature_ = &curvature;
    if (!block_->factor(curvature, steps_)) return false;
    const Index columns = design_.columns();
    std::vector<const Curvature::RankOne*> parts;
    for (const auto& part : curvature.rank_ones) {
      if (part.weight > 0 || (part.weight < 0 && block_->is_exact())) parts.push_back(&part);
    }
    const Index extra = 1 + std::ssize(parts);
    Eigen::MatrixXd corner = Eigen::MatrixXd::Zero(extra, extra);
    borders_.clear();
    const auto add_border = [&](Index position, const Vector& column) {
      if (column.isZero(0)) return;
      block_->apply(column,
                    borders_.emplace_back(Border{position, column, Vector(columns)}).solved);
    };
    const bool coupled = curvature.rows_with_price.size() > 0 && block_->is_exact();
    add_border(0, coupled ? curvature.columns_with_price +
                                design_.multiply_transposed(curvature.rows_with_price)
                          : curvature.columns_with_price);
    corner(0, 0) = curvature.diagonal[columns];
    for (Index k = 1; k < extra; ++k) {
      add_border(k, parts[k - 1]->direction.head(columns));
      corner(0, k) = corner(k, 0) = parts[k - 1]->direction[columns];
      corner(k, k) = -1 / parts[k - 1]->weight;
    }
    const double own = std::abs(corner(0, 0));
    if (corner.row(0).isZero(0)) corner(0, 0) = 1;  // nothing depends on the price
    for (const Border& left : borders_) {
      for (const Border& right : borders_) {
        corner(left.position, right.position) -= dot(left.column, right.solved);
      }
    }
    // The complement must stay positive although the block is known to only some digits.
    if (coupled) corner(0, 0) += 1e-4 * own;
    schur_.compute(corner);
    return corner.allFinite();
  }

  Vector solve(const Vector& right_side, double accuracy, const Vector* guess) override {
    const int most_steps = block_->is_exact() ? 100 : 1000;
    Vector solution = Vector::Zero(right_side.size());
    if (accuracy >= 1 && block_->is_exact() && curvature_->rows_with_price.size() == 0) {
      precondition(right_side, solution);
      return solution;
    }
    // An exact block makes steps few, and a step that is not accurate is wasted.
    if (block_->is_exact()) accuracy = std::min(accuracy / 10, 1e-3);
    Vector residual = right_side;
    Vector image;
    if (guess != nullptr && !block_->is_exact()) {
      solution = *guess;
      multiply(*curvature_, design_, solution, image);
      residual -= image;
    }
    Vector direction;
    Vector descent;
    double error = precondition(residual, direction);
    const double enough = accuracy * accuracy * error;
    for (steps_ = 0; steps_ < most_steps && error > enough; ++steps_) {
      checkpoint();
      multiply(*curvature_, design_, direction, image);
      const double length = error / dot(direction, image);
      if (!(length > 0 && std::isfinite(length))) break;
      for_rows(solution.size(), 4, [&](auto at) {
        at.add(solution, length * at(direction));
        at.add(residual, -length * at(image));
      });
      const double previous = std::exchange(error, precondition(residual, descent));
      const double kept = error / previous;
      for_rows(solution.size(), 2,
               [&](auto at) { at.set(direction, at(descent) + kept * at(direction)); });
    }
    return solution;
  }

  [[nodiscard]] int passes() const override { return 2 * steps_; }

 private:
  // Returns vector' result.
  double precondition(const Vector& vector, Vector& result) const {
    const Index columns = design_.columns();
    result.resize(columns + 1);
    block_->apply(vector, result);
    Vector extra = Vector::Zero(schur_.rows());
    for (const Border& border : borders_) extra[border.position] = -dot(border.solved, vector);
    extra[0] += vector[columns];
    extra = schur_.solve(extra).eval();
    result[columns] = extra[0];
    for (const Border& border : borders_) {
      const double factor = extra[border.position];
      for_rows(columns, 2, [&](auto at) { at.add(result, -factor * at(border.solved)); });
    }
    return dot(vector, result);
  }

  // A column of B that is not 0, and inverse(K) times it.
  struct Border {
    Index position;
    Vector column;
    Vector solved;
  };

  const Design& design_;
  std::unique_ptr<Preconditioner> block_;
  const Curvature* curvature_ = nullptr;
  int steps_ = 0;
  std::vector<Border> borders_;
  Eigen::PartialPivLU<Eigen::MatrixXd> schur_;
};

}  // namespace

std::unique_ptr<LinearSystem> make_conjugate_gradients(const Design& design,
                                                       std::unique_ptr<Preconditioner> block) {
  return std::make_unique<ConjugateGradients>(design, std::move(block));
}

}  // namespace wasserfit
