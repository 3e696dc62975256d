#include "audit/distance.hpp"

#include <cmath>
#include <map>

#include "audit/subject.hpp"
#include "audit/transport.hpp"
#include "kernels/basis.hpp"
#include "kernels/rows.hpp"
#include "linalg/shuffle.hpp"
#include "linalg/vectors.hpp"
#include "problem/require.hpp"
#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

constexpr Index kMostPairs = 100000000;
constexpr Index kMostRows = 50000;

// Not a kernel, but the same tiles make it.
class DistanceFunction final : public KernelFunction {
 public:
  explicit DistanceFunction(Norm norm) : norm_(norm) {}

  [[nodiscard]] Pairing pairing() const override {
    return norm_ == Norm::two   ? Pairing::squared_distance
           : norm_ == Norm::one ? Pairing::absolute_distance
                                : Pairing::largest_distance;
  }

  void apply(double* values, Index count) const override {
    if (norm_ != Norm::two) return;
    simd::vectorised([&]<class Pack>() {
      for (Index i = 0; i < count; ++i) values[i] = std::sqrt(values[i]);
    });
  }

  [[nodiscard]] double growth(double distance, Extent /*extent*/) const override {
    return distance;
  }

 private:
  Norm norm_;
};

// The rows of one data set that count.
struct Side {
  Side(const Dataset& data, const DistanceOptions& how, Shuffler& shuffle)
      : matrix(view_of(data.features)) {
    const Outcomes outcomes = outcomes_to_fit({data.features, data.targets, data.sample_weight},
                                              matrix->rows(), Task::regression, {});
    rows = nonzeros(outcomes.weights);
    if (how.subsample && *how.subsample < std::ssize(rows)) {
      shuffle(rows);
      rows.resize(*how.subsample);
      std::ranges::sort(rows);
    }
    targets = outcomes.targets.row(0)(picking(rows));
    weights = outcomes.weights(picking(rows));
    weights /= weights.sum();
  }

  [[nodiscard]] Rows seen(const Geometry& geometry) const {
    require_finite(*matrix);
    return seen_rows(geometry.scaling(), *matrix->select_rows(rows, {}));
  }

  // Rows have the same number if they agree in the features that cannot move.
  [[nodiscard]] Vector groups(const Indices& fixed,
                              std::map<std::vector<double>, double>& numbers) const {
    std::vector<double> key(fixed.size());
    Vector result(rows.size());
    for (Index i = 0; i < result.size(); ++i) {
      matrix->gather(rows[i], fixed, key.data());
      result[i] = numbers.try_emplace(key, numbers.size()).first->second;
    }
    return result;
  }

  MatrixPtr matrix;
  Indices rows;
  Vector targets;
  Vector weights;
};

Eigen::MatrixXd feature_distances(const Geometry& geometry, const Side& left, const Side& right) {
  Rows seen = right.seen(geometry);
  const bool sparse = geometry.norm() != Norm::max && is_mostly_zeros(seen);
  return make_pair_values(std::make_shared<DistanceFunction>(geometry.norm()),
                          std::make_shared<Rows>(with_layout(left.seen(geometry), sparse)),
                          std::make_shared<Rows>(with_layout(std::move(seen), sparse)))
      ->block(first_indices(left.targets.size()), first_indices(right.targets.size()));
}

Eigen::MatrixXd costs_between(const Geometry& geometry, const Side& left, const Side& right,
                              const Options& options, int order) {
  Eigen::MatrixXd costs = feature_distances(geometry, left, right);
  std::map<std::vector<double>, double> numbers;
  const Indices fixed = geometry.fixed_features();
  const Vector left_groups = left.groups(fixed, numbers);
  const Vector right_groups = right.groups(fixed, numbers);
  const bool classifies = options.task == Task::classification;
  const Norm outer = !classifies && options.metric == Metric::joint ? geometry.norm() : Norm::one;
  const Blocks blocks(costs.cols(), 8 * static_cast<double>(costs.size()));
  parallel_for(blocks, [&](Index block) {
    for (Index j = blocks[block].begin; j < blocks[block].end; ++j) {
      double* const column = costs.col(j).data();
      for_rows(Range{0, costs.rows()}, [&](auto at) {
        const auto change = simd::abs(at(left.targets) - right.targets[j]);
        const auto label =
            change > 0 ? options.label_cost * (classifies ? at.all(1) : change) : at.all(0);
        const auto move = at(left_groups) == right_groups[j] ? at(column) : at.all(infinity);
        const auto cost = outer == Norm::one ? move + label : simd::max(move, label);
        at.set(column, outer == Norm::two ? move * move + label * label
                       : order == 2       ? cost * cost
                                          : cost);
      });
      if (outer == Norm::two && order == 1) costs.col(j) = costs.col(j).cwiseSqrt();
    }
  });
  return costs;
}

}  // namespace

double distance_in(const Geometry& geometry, const Dataset& first, const Dataset& second,
                   const Options& options, const DistanceOptions& how) {
  require(how.order == 1 || how.order == 2, "order", "1 or 2", how.order);
  require(how.subsample.value_or(1) >= 1, "subsample", "at least 1",
          static_cast<double>(how.subsample.value_or(1)));
  Shuffler shuffle(how.seed);
  const Side left(first, how, shuffle);
  const Side right(second, how, shuffle);
  require(right.matrix->columns() == left.matrix->columns(),
          "the second data set's number of features",
          "the first's, " + std::to_string(left.matrix->columns()),
          static_cast<double>(right.matrix->columns()));
  const Index rows = left.targets.size();
  const Index columns = right.targets.size();
  if (rows * columns > kMostPairs || std::max(rows, columns) > kMostRows) {
    throw InvalidInput(
        "the exact distance takes up to 100,000,000 pairs of rows and 50,000 rows a side, not " +
        std::to_string(rows) + " x " + std::to_string(columns) +
        "; estimate it from some rows, as with subsample=3000 (on the command line, --subsample "
        "3000)");
  }
  require_memory(static_cast<double>(rows * columns), "the costs between the rows",
                 "take a subsample");
  // The longer side runs along the vectors.
  const Side& inner = rows >= columns ? left : right;
  const Side& outer = rows >= columns ? right : left;
  double cost = 0;
  with_threads(options.threads, 8 * static_cast<double>(rows * columns), options.interrupt, [&] {
    cost = cheapest_transport(costs_between(geometry, inner, outer, options, how.order),
                              inner.weights, outer.weights);
  });
  return how.order == 2 ? std::sqrt(cost) : cost;
}

double wasserstein_distance(const Dataset& first, const Dataset& second, const Options& options,
                            const DistanceOptions& how) {
  if (!options.task)
    throw InvalidInput("the distance needs the task: classification or regression");
  const Index features = view_of(first.features)->columns();
  Options plain = options;
  plain.loss = options.task == Task::classification ? Loss(Hinge{}) : Loss(Absolute{});
  plain = checked_adversary(plain, *options.task, features);
  return distance_in(Geometry(plain, {}, features), first, second, plain, how);
}

}  // namespace wasserfit
