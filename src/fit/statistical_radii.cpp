#include "wasserfit/radius.hpp"

#include <cmath>

#include "fit/profile_radius.hpp"
#include "fit/validate.hpp"

namespace wasserfit::radius {
namespace {

void require_positive(std::initializer_list<std::pair<const char*, double>> values) {
  for (const auto& [name, value] : values)
    require(value > 0 && value < infinity, name, "positive and finite", value);
}

double risk_of(double confidence) {
  require(confidence > 0 && confidence < 1, "confidence", "between 0 and 1", confidence);
  return 1 - confidence;
}

}  // namespace

double concentration(const Concentration& given) {
  require_positive({{"the number of rows", given.rows}, {"c1", given.c1}, {"c2", given.c2}});
  require(given.features >= 2, "the number of features", "at least 2, as the theorem leaves out 1",
          given.features);
  require(given.a > 1, "a", "above 1", given.a);
  const double share =
      std::max(0.0, std::log(given.c1 / risk_of(given.confidence))) / (given.c2 * given.rows);
  return std::pow(share, 1 / (share <= 1 ? given.features + 1 : given.a));
}

double dimension_free(const DimensionFree& given) {
  require(!given.range || (given.c3 == 0 && given.c4 == 0), "range", "left out beside c3 and c4",
          given.range.value_or(0));
  const double c3 = given.range ? 2 : given.c3;
  const double c4 = given.range ? 2 / std::pow(*given.range, 2) : given.c4;
  require_positive({{"the number of rows", given.rows},
                    {"the number of features", given.features},
                    {"light_tail (A)", given.light_tail},
                    {"smallest_size", given.smallest_size},
                    {"coordinate_size (M)", given.coordinate_size},
                    {"range (B)", given.range.value_or(1)},
                    {"c4", c4}});
  require(c3 >= 1, "c3", "at least 1", c3);
  require(given.largest_size >= given.smallest_size, "largest_size", "at least smallest_size",
          given.largest_size);
  const double surprise = std::log(c3 / risk_of(given.confidence));
  const double least_rows = std::max(std::pow(16 * given.features / c4, 2), 16 * surprise / c4);
  require(given.rows >= least_rows, "for these constants, the number of rows",
          "at least " + to_string(std::ceil(least_rows)), given.rows);
  const double root = std::sqrt(given.rows);
  return 2 * given.largest_size / (given.smallest_size * root) *
         (given.coordinate_size * given.features * given.light_tail +
          std::sqrt((given.features * std::log(root) + surprise) / c4));
}

double profile(const Features& features, const Options& options, double confidence,
               std::span<const double> sample_weight) {
  risk_of(confidence);
  double radius = 0;
  with_threads(options.threads, 100 * stored_values(features), options.interrupt, [&] {
    Options plain = options;
    plain.radius.reset();
    plain.radius_rule = RadiusRule::profile;
    const MatrixPtr matrix = view_of(features);
    validate(plain, *matrix);
    const std::vector<double> no_targets(matrix->rows());
    const Outcomes outcomes = outcomes_to_fit({features, no_targets, sample_weight}, matrix->rows(),
                                              Task::regression, {});
    radius = profile_radius(Formulation(Sample(matrix, outcomes, {}), plain), confidence);
  });
  return radius;
}

}  // namespace wasserfit::radius
