#include "solvers/linear_systems/row_space.hpp"

#include "linalg/symmetric.hpp"

namespace wasserfit {
namespace {

constexpr double kMostOutweighing = 1e9;

// inverse(E + A' D A) = F - F A' R inverse(I + R A F A' R) R A F, with F = inverse(E), R^2 = D.
// The identity needs E > 0 and loses digits as E gets small. Conjugate gradients make up for both.
class RowSpacePreconditioner final : public Preconditioner {
 public:
  explicit RowSpacePreconditioner(const Design& design)
      : design_(design), squares_(design.column_squares(Vector::Ones(design.rows()))) {}

  bool factor(const Curvature& curvature, int /*last_steps*/) override {
    roots_ = curvature.rows.cwiseSqrt();
    invert_diagonal(curvature);
    update_kernel();
    matrix_.noalias() = roots_.asDiagonal() * kernel_ * (kernel_factor_ * roots_).asDiagonal();
    matrix_.diagonal().array() += 1;
    return cholesky_.factor(matrix_);
  }

  void apply(const Vector& vector, Vector& result) const override {
    const auto given = vector.head(inverse_.size());
    Vector scores;
    design_.multiply(inverse_.cwiseProduct(given), scores);
    scores.array() *= roots_.array();
    cholesky_.solve(scores);
    result.head(inverse_.size()) =
        inverse_.cwiseProduct(given - design_.multiply_transposed(scores.cwiseProduct(roots_)));
  }

  [[nodiscard]] bool is_exact() const override { return true; }

 private:
  // A free column is made to outweigh the others by as much as the digits allow.
  void invert_diagonal(const Curvature& curvature) {
    const auto diagonal = curvature.diagonal.head(design_.columns()).array();
    inverse_ = (diagonal > 0).select(diagonal.inverse(), 0);
    const double trace = inverse_.dot(squares_);
    const double reach = trace > 0 ? 1e4 * trace : kMostOutweighing / curvature.rows.mean();
    inverse_ = (diagonal <= 0 && squares_.array() > 0).select(reach / squares_.array(), inverse_);
    // No column may outweigh what the rows say about it by more than that either.
    inverse_ =
        inverse_.cwiseMin(kMostOutweighing * design_.column_squares(curvature.rows).cwiseInverse());
  }

  // With the 2-norm F only changes by a factor, so A F A' is formed once.
  void update_kernel() {
    if (kernel_weights_.size() > 0) {
      kernel_factor_ = inverse_.sum() / kernel_weights_.sum();
      const auto change = (kernel_factor_ * kernel_weights_ - inverse_).array().abs();
      if ((change <= 1e-11 * inverse_.array()).all()) {
        inverse_ = kernel_factor_ * kernel_weights_;
        return;
      }
    }
    design_.row_gram(inverse_, kernel_);
    kernel_weights_ = inverse_;
    kernel_factor_ = 1;
  }

  const Design& design_;
  Vector squares_;
  Vector roots_;
  Vector inverse_;
  Symmetric kernel_;
  Vector kernel_weights_;
  double kernel_factor_ = 1;
  Symmetric matrix_;
  Cholesky cholesky_;
};

}  // namespace

std::unique_ptr<Preconditioner> make_row_space_preconditioner(const Design& design) {
  return std::make_unique<RowSpacePreconditioner>(design);
}

}  // namespace wasserfit
