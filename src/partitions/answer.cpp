#include <algorithm>

#include "fit/automatic_radius.hpp"
#include "fit/linear_coordinates.hpp"
#include "fit/outcomes.hpp"
#include "fit/risks.hpp"
#include "kernels/basis.hpp"
#include "linalg/dense_matrix.hpp"
#include "linalg/memory.hpp"
#include "linalg/vectors.hpp"
#include "partitions/slab.hpp"

namespace wasserfit {
namespace {

Index class_of(const Layout& layout, double target) {
  const auto place = std::ranges::lower_bound(layout.classes, target);
  if (place == layout.classes.end() || *place != target)
    throw InvalidInput("the class " + to_string(target) + " is not among the layout's");
  return place - layout.classes.begin();
}

Census census_of(const Slab& slab) {
  const Vector weights = slab.all_weights();
  Census census{static_cast<double>(slab.rows()), slab.matrix->pass_cost(), weights.sum(),
                weights.squaredNorm()};
  const Indices kept = weights.minCoeff() > 0 ? Indices() : nonzeros(weights);
  if (weights.minCoeff() == 0) require_finite(*slab.matrix, slab.first_row);
  if (census.weight == 0) return census;
  const Vector shares = (kept.empty() ? weights : Vector(weights(picking(kept)))) / census.weight;
  Moments moments = checked_moments(
      kept.empty() ? *slab.matrix : *slab.matrix->select_rows(kept, {}), shares, slab.first_row);
  census.means = std::move(moments.means);
  census.variances = std::move(moments.variances);
  if (!slab.classifies()) {
    const Vector targets =
        kept.empty() ? Vector(slab.targets.row(0)) : Vector(slab.targets(0, picking(kept)));
    moments = make_matrix(Eigen::MatrixXd(targets))->moments(shares);
    for (Vector* values : {&census.means, &census.variances})
      values->conservativeResize(values->size() + 1);
    census.means.tail(1) = moments.means;
    census.variances.tail(1) = moments.variances;
  } else if (slab.layout.labels > 0) {
    census.class_weights = slab.targets * weights;
  } else {
    census.class_weights.setZero(std::ssize(slab.layout.classes));
    for (Index k = 0; k < census.class_weights.size(); ++k)
      census.class_weights[k] = sum_rows(slab.rows(), 2, [&](auto at) {
        return at(slab.targets) == slab.layout.classes[k] ? at(weights) : at.all(0);
      });
  }
  return census;
}

Vector centred_targets(const Slab& slab, const Census& census) {
  return slab.targets.row(0).transpose().array() - census.means.tail(1)[0];
}

// The lower triangle, with the target last.
Vector gram_of(const Slab& slab, const Census& census) {
  const Index features = slab.matrix->columns();
  const Vector weights = slab.all_weights() / census.weight;
  Vector shifts = census.means.head(features);
  const MatrixPtr centred = slab.matrix->centred(shifts, census.variances.head(features));
  const Vector rest = census.means.head(features) - shifts;
  Symmetric gram;
  centred->column_gram(weights, gram);
  const Vector sums = gram.row(features).head(features);
  if (!rest.isZero(0)) {
    gram.topLeftCorner(features, features)
        .selfadjointView<Eigen::Lower>()
        .rankUpdate(rest, weights.sum() / 2 * rest - sums);
  }
  const Vector targets = centred_targets(slab, census);
  const Vector pulls = weights.cwiseProduct(targets);
  Vector products(features);
  centred->multiply_transposed(pulls.data(), products.data());
  gram.row(features) << (products - pulls.sum() * rest).transpose(), pulls.dot(targets);
  gram.triangularView<Eigen::StrictlyUpper>().setZero();
  return gram.reshaped();
}

Vector target_sizes(const Slab& slab, const Question& question, const Options& options) {
  const Vector targets = centred_targets(slab, question.census);
  const Vector weights = slab.all_weights() / question.census.weight;
  return Eigen::Vector2d(
      weights.dot(targets.cwiseAbs()),
      mean_square_slope(*make_loss(options.loss), targets, weights, question.usual_target));
}

// Fourier features are made for a few thousand rows at a time.
template <class Use>
void for_slabs(const Slab& whole, const Question& question, const Options& options,
               const Use& use) {
  if (question.of_inputs.weight == 0) return use(whole);
  constexpr Index kSlabValues = Index{1} << 22;
  const Basis basis = basis_for(question.of_inputs, whole.matrix->columns(), options);
  const Index count = std::max<Index>(64, kSlabValues / basis.size());
  for (Index first = 0; first < whole.rows(); first += count) {
    Indices rows = first_indices(std::min(count, whole.rows() - first));
    for (Index& row : rows) row += first;
    use(Slab{make_matrix(basis_values(basis, whole.matrix->select_rows(rows, {}))),
             whole.first_row + first,
             {whole.targets.col(first).data(), whole.targets.rows(), std::ssize(rows)},
             whole.weights.size() > 0 ? Vector(whole.weights(picking(rows))) : Vector(),
             whole.layout});
  }
}

Message answer_for(const Slab& whole, const Question& question, const Options& options) {
  Census census;
  Vector sums;
  std::vector<Finding> findings(question.probes.size());
  for_slabs(whole, question, options, [&](const Slab& slab) {
    if (question.kind == Question::Kind::census) {
      census += census_of(slab);
    } else if (question.kind == Question::Kind::survey) {
      std::vector<Finding> more = survey(slab, question, options);
      for (std::size_t k = 0; k < more.size(); ++k) findings[k] += std::move(more[k]);
    } else {
      const Vector more = question.kind == Question::Kind::gram
                              ? gram_of(slab, question.census)
                              : target_sizes(slab, question, options);
      sums = sums.size() > 0 ? Vector(sums + more) : more;
    }
  });
  return question.kind == Question::Kind::census   ? pack(census)
         : question.kind == Question::Kind::survey ? pack(findings)
                                                   : pack(sums);
}

}  // namespace

Message answer(std::span<const double> question, const Dataset& partition, Index first_row,
               const Layout& layout, const Options& options) {
  const auto asked = unpack<Question>(question);
  keep_freed_memory();
  Message result;
  with_threads(options.threads, stored_values(partition.features), options.interrupt, [&] {
    const MatrixPtr matrix = view_of(partition.features);
    const Index rows = matrix->rows();
    if (rows == 0) return;
    if (matrix->columns() != layout.features || partition.labels != layout.labels)
      throw InvalidInput("the partition from row " + std::to_string(first_row) +
                         " on has another number of features or labels");
    require_outcomes(partition, rows, asked.kind == Question::Kind::census);
    Slab slab{matrix,
              first_row,
              {partition.targets.data(), std::max<Index>(1, layout.labels), rows},
              as_vector(partition.sample_weight),
              layout};
    if (asked.class_factors.size() > 0) {
      slab.weights = slab.all_weights();
      for (Index i = 0; i < rows; ++i)
        slab.weights[i] *= asked.class_factors[class_of(layout, partition.targets[i])];
    }
    result = answer_for(slab, asked, options);
  });
  return result;
}

}  // namespace wasserfit
