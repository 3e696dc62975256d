#include "solvers/reductions/row_sample.hpp"

#include "problem/constant_model.hpp"

namespace wasserfit {
namespace {

constexpr Index kStride = 8;
constexpr Index kLeastRows = 200;
constexpr Index kLeastRowsAColumn = 8;

bool has_both_classes(const Problem& sample) {
  const Vector& signs = sample.design.signs();
  const Index positives = (signs.array() > 0).count();
  return signs.size() == 0 || std::min(positives, signs.size() - positives) >= 10;
}

}  // namespace

double row_sample_error(const Problem& problem) {
  return static_cast<double>(kStride * (problem.columns() + 1)) /
         static_cast<double>(problem.rows());
}

double start_from_row_sample(const Problem& problem, Judge& judge, const Method& inner) {
  const Index count = problem.rows() / kStride;
  if (count < std::max<Index>(kLeastRows, kLeastRowsAColumn * problem.columns())) return 0;
  // One row from each stretch, at an offset that no period in the data can follow.
  Indices rows(count);
  for (Index i = 0; i < count; ++i) {
    rows[i] = i * kStride + static_cast<Index>((i * 0x9E3779B97F4A7C15U >> 40) % kStride);
  }
  const Problem sample = problem.select_rows(rows);
  if (!has_both_classes(sample)) return 0;

  // A sample's optimum is about this far from the whole's, so it need not be found more exactly.
  const double error = row_sample_error(problem);
  Judge rough(sample, best_constant_model(sample), std::max(error / 2, judge.tolerance()), judge);
  inner(sample, rough, 0);
  judge.offer(rough.coefficients());
  return error * judge.scale();
}

}  // namespace wasserfit
