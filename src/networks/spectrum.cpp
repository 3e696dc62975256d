// Subspace iteration on the Gram matrix, with Chebyshev's polynomials. It could miss a singular
// value, so a Cholesky factorisation then proves that none is left above the level.
#include "networks/spectrum.hpp"

#include <Eigen/Eigenvalues>
#include <cmath>
#include <random>
#include <utility>

#include "linalg/symmetric.hpp"

namespace wasserfit {
namespace {

using Dense = Eigen::MatrixXd;
/// From descending eigenvalues, the level above which they are wanted.
using Level = std::function<double(const Vector&)>;

constexpr Index kLeastBlock = 12;
constexpr Index kSpareVectors = 6;
constexpr double kProofMargin = 1e-10;

// left right'
Dense times_transposed(const Dense& left, const Dense& right) {
  Dense result = Dense::Zero(left.rows(), right.rows());
  const Blocks blocks(left.rows(), static_cast<double>(left.size() * right.rows()) / 8);
  parallel_for(blocks, [&](Index block) {
    const auto [begin, end] = blocks[block];
    if (begin < end)
      eigen_kernels().add_product(1, patch_of(left, begin, 0, end - begin, left.cols()),
                                  whole(right),
                                  patch_of(result, begin, 0, end - begin, result.cols()));
  });
  return result;
}

Dense gram_of(const Dense& wide) {
  Symmetric gram;
  const auto fill = [&](Range range, Patch panel) {
    Eigen::Map<Dense, 0, Eigen::OuterStride<>>(panel.values, range.size(), panel.columns,
                                               Eigen::OuterStride<>(panel.stride)) =
        wide.middleCols(range.begin, range.size()).transpose();
  };
  sum_outer_products(wide.cols(), wide.rows(), fill, gram);
  return gram.selfadjointView<Eigen::Lower>();
}

// Damps the eigenvalues up to the block's least, and raises none by more than 1e8.
void filter(const Dense& gram, const Vector& values, const Dense& images, Dense& vectors) {
  const double half = std::max(values.tail(1)[0], 1e-8 * values[0]) / 2;
  const double growth = std::acosh(std::max(values[0] / half - 1, 1.0));
  const auto degree = static_cast<int>(std::clamp(18 / growth, 1.0, 12.0));
  Dense earlier = std::exchange(vectors, Dense(images / half - vectors));
  for (int k = 1; k < degree; ++k) {
    Dense next = 2 * (times_transposed(gram, vectors.transpose()) / half - vectors) - earlier;
    earlier = std::exchange(vectors, std::move(next));
  }
}

bool has_none_left_above(const Dense& gram, const Vector& values, const Dense& vectors,
                         double level) {
  const Dense cut = vectors * (values.array() - level).max(0.0).sqrt().matrix().asDiagonal();
  Dense rest = times_transposed(cut, cut) - gram;
  rest.diagonal().array() += level + kProofMargin * values[0];
  return eigen_kernels().cholesky(whole(rest));
}

// Eigenvalues and their vectors, among them all those above the level.
Vector leading_pairs(const Dense& gram, const Level& level_of, Dense& vectors) {
  constexpr int kMostRounds = 30;
  const Index order = gram.rows();
  Index block = std::max(kLeastBlock, vectors.cols());
  for (int round = 0; round < kMostRounds && 3 * block <= order; ++round) {
    checkpoint();
    const Index known = vectors.cols();
    vectors.conservativeResize(order, block);
    vectors.rightCols(block - known) = arbitrary_columns(order, block - known, round);
    orthonormalise(vectors);
    Dense images = times_transposed(gram, vectors.transpose());
    Dense rotation = times_transposed(vectors.transpose(), images.transpose());
    Vector values = decompose(rotation);
    for (Dense* side : {&vectors, &images}) *side = times_transposed(*side, rotation.transpose());
    const double level = level_of(values);
    const Index wanted = std::max<Index>(1, (values.array() > level).count());
    const double error = (images - vectors * values.asDiagonal()).leftCols(wanted).norm();
    if (wanted + kSpareVectors > block && round > 0) {
      block *= 2;
    } else if (error <= 1e-11 * values[0]) {
      if (has_none_left_above(gram, values, vectors, level)) return values;
      block += kSpareVectors;
    }
    filter(gram, values, images, vectors);
  }
  return decompose(vectors = gram);
}

}  // namespace

double capping_level(const Vector& singular_values, double eta) {
  double level = 0;
  double sum = -eta;
  for (Index k = 0; k < singular_values.size(); ++k)
    level = std::max(level, (sum += singular_values[k]) / static_cast<double>(k + 1));
  return level;
}

Vector decompose(Dense& matrix) {
  const Eigen::SelfAdjointEigenSolver<Dense> solver(matrix);
  matrix = solver.eigenvectors().rowwise().reverse();
  return solver.eigenvalues().reverse().cwiseMax(0);
}

void orthonormalise(Dense& columns) {
  for (Index k = 0; k < columns.cols(); ++k) {
    auto own = columns.col(k);
    for (int round = 0; round < 8; ++round) {
      const double before = own.norm();
      for (Index j = 0; j < k; ++j) own -= columns.col(j).dot(own) * columns.col(j);
      const double after = own.norm();
      if (after > 1e-14 * before) {
        own /= after;
        if (after > 0.1 * before) break;
      } else {
        own = arbitrary_columns(columns.rows(), 1, 1000 + k);
      }
    }
  }
}

Dense arbitrary_columns(Index rows, Index columns, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  Dense result(rows, columns);
  for (double& entry : result.reshaped()) entry = static_cast<double>(random() >> 11) * 0x1p-52 - 1;
  return result;
}

void cap_singular_values(Eigen::Ref<Dense> matrix, double eta, Dense& directions) {
  const double unit = matrix.cwiseAbs().maxCoeff();
  if (unit == 0 || eta == 0) return;
  const bool is_tall = matrix.rows() > matrix.cols();
  const Dense wide = is_tall ? Dense(matrix.transpose() / unit) : Dense(matrix / unit);
  const Level squared_level = [&](const Vector& values) {
    return std::pow(capping_level(values.cwiseSqrt(), eta / unit), 2);
  };
  const Vector values = leading_pairs(gram_of(wide), squared_level, directions);
  const Index wanted = (values.array() >= squared_level(values)).count();
  directions.conservativeResize(Eigen::NoChange,
                                std::min(directions.cols(), wanted + kSpareVectors));

  // The Gram matrix has lost the small singular values' digits, which these lengths still have.
  const Dense parts = times_transposed(wide.transpose(), directions.transpose());
  const Vector sizes = parts.colwise().norm();
  const double level = capping_level(sizes, eta / unit);
  if (level == 0) return static_cast<void>(matrix.setZero());
  const Dense cut =
      directions * (unit * (1 - level / sizes.array().max(level))).matrix().asDiagonal();
  matrix -= is_tall ? times_transposed(parts, cut) : times_transposed(cut, parts);
}

double spectral_norm(const Eigen::Ref<const Dense>& matrix) {
  const double unit = matrix.cwiseAbs().maxCoeff();
  if (unit == 0) return 0;
  const Dense gram = gram_of(matrix.rows() > matrix.cols() ? Dense(matrix.transpose() / unit)
                                                           : Dense(matrix / unit));
  Dense vectors;
  const Vector values = leading_pairs(
      gram, [](const Vector& found) { return found[0]; }, vectors);
  return unit * std::sqrt(values[0] * (1 + 4 * kProofMargin));
}

}  // namespace wasserfit
