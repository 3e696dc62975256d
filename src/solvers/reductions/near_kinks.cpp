#include "solvers/reductions/near_kinks.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "linalg/vectors.hpp"

namespace wasserfit {
namespace {

constexpr int kMostRounds = 20;
constexpr std::size_t kMostMergedPieces = 8;  // each costs a pass

// The scores err by about the root of the relative gap.
Index first_count(const Problem& problem, double relative_gap) {
  return static_cast<Index>(3 * std::sqrt(relative_gap) * static_cast<double>(problem.rows())) +
         std::min(4 * problem.columns(), problem.rows() / 8);
}

class Reduction {
 public:
  explicit Reduction(const Problem& problem)
      : problem_(problem),
        pieces_(affine_pieces(problem.risk)),
        largest_(problem.rows()),
        leads_(problem.rows()),
        groups_(problem.rows(), kUnsorted) {}

  // The merged rows that have left their piece.
  Index count_strays(const Vector& scores, double price) {
    find_largest_pieces(scores, price);
    Index strays = 0;
    for (Index i = 0; i < problem_.rows(); ++i) strays += has_strayed(i) ? 1 : 0;
    return strays;
  }

  // Keeps, for good, those rows and the `count` nearest a kink.
  void update(const Vector& scores, double price, Index count) {
    find_largest_pieces(scores, price);
    const double near = lead_of_rank(count);
    kept_.clear();
    for (Index i = 0; i < problem_.rows(); ++i) {
      groups_[i] = groups_[i] == kKept || has_strayed(i) || leads_[i] < near ? kKept : group_of(i);
      if (groups_[i] == kKept) kept_.push_back(i);
    }
  }

  [[nodiscard]] Index kept() const { return std::ssize(kept_); }

  [[nodiscard]] Problem smaller_problem() {
    const Design& design = problem_.design;
    const bool regression = problem_.targets.size() > 0;
    Vector totals = Vector::Zero(2 * std::ssize(pieces_));
    for (Index i = 0; i < problem_.rows(); ++i) {
      if (groups_[i] >= 0) totals[groups_[i]] += problem_.weights[i];
    }
    merged_ = nonzeros(totals);
    const Index size = kept() + std::ssize(merged_);
    Vector weights(size);
    Vector outcomes(size);  // targets or signs
    weights << problem_.weights(picking(kept_)), totals(picking(merged_));
    outcomes.head(kept()) = (regression ? problem_.targets : design.signs())(picking(kept_));
    Eigen::MatrixXd means(design.matrix().columns(), merged_.size());
    Vector shares(problem_.rows());
    for (Index k = 0; k < means.cols(); ++k) {
      const auto group = static_cast<int>(merged_[k]);
      const double inverse = 1 / totals[group];
      for (Index i = 0; i < problem_.rows(); ++i)
        shares[i] = (groups_[i] == group ? inverse : 0) * problem_.weights[i];
      design.matrix().multiply_transposed(shares.data(), means.col(k).data());
      outcomes[kept() + k] = regression ? dot(shares, problem_.targets) : 1 - 2 * (group % 2);
    }
    return {Design(design.matrix().select_rows(kept_, means), design.scales(),
                   design.has_intercept(), regression ? Vector() : outcomes),
            regression ? outcomes : Vector(),
            weights,
            problem_.risk,
            problem_.penalty,
            problem_.column_sizes};
  }

  // Merged rows share their mean's multipliers, which leaves every sum of the dual as it was.
  [[nodiscard]] Multipliers lift(const Multipliers& small) const {
    const auto spread = [&](const Vector& values) {
      if (values.size() == 0) return Vector();
      Vector by_group = Vector::Zero(2 * std::ssize(pieces_));
      by_group(picking(merged_)) = values.tail(std::ssize(merged_));
      Vector all = Vector::NullaryExpr(problem_.rows(),
                                       [&](Index i) { return by_group[std::max(groups_[i], 0)]; });
      all(picking(kept_)) = values.head(kept());
      return all;
    };
    return {spread(small.kept), spread(small.flipped), spread(small.shares)};
  }

 private:
  static constexpr int kKept = -1;
  static constexpr int kUnsorted = -2;

  [[nodiscard]] int group_of(Index row) const {
    const Vector& signs = problem_.design.signs();
    return 2 * static_cast<int>(largest_[row]) + (signs.size() > 0 && signs[row] < 0 ? 1 : 0);
  }

  [[nodiscard]] bool has_strayed(Index row) const {
    return groups_[row] >= 0 && groups_[row] != group_of(row);
  }

  void find_largest_pieces(const Vector& scores, double price) {
    for_rows(problem_.rows(), 4 * static_cast<double>(pieces_.size()), [&](auto at) {
      auto best = at.all(-std::numeric_limits<double>::infinity());
      auto second = best;
      auto which = at.all(0);
      for (std::size_t j = 0; j < pieces_.size(); ++j) {
        const auto value =
            pieces_[j].slope * at(scores) + (pieces_[j].offset - pieces_[j].price_cost * price);
        which = value > best ? at.all(static_cast<double>(j)) : which;
        second = simd::max(second, simd::min(best, value));
        best = simd::max(best, value);
      }
      at.set(largest_, which);
      at.set(leads_, best - second);
    });
  }

  // Estimated from a few thousand rows.
  [[nodiscard]] double lead_of_rank(Index rank) const {
    const Index stride = problem_.rows() / 2000 | 1;
    Vector some = leads_(Eigen::seq(0, Eigen::last, stride));
    const auto place = some.begin() + std::min(rank / stride, some.size() - 1);
    std::nth_element(some.begin(), place, some.end());
    return *place;
  }

  const Problem& problem_;
  std::vector<AffinePiece> pieces_;
  Vector largest_;           // each row's largest piece
  Vector leads_;             // its lead over the next
  std::vector<int> groups_;  // twice the piece, plus 1 for a negative label; or kKept
  Indices kept_;
  Indices merged_;  // the groups that have rows
};

}  // namespace

bool suits_near_kinks(const Problem& problem, double relative_gap) {
  const LossFunction* loss = loss_of(problem.risk);
  return loss != nullptr && loss->is_kinked() &&
         loss->pieces()->slopes.size() <= kMostMergedPieces &&
         7 * first_count(problem, relative_gap) < 2 * problem.rows();
}

void solve_near_kinks(const Problem& problem, Judge& judge, double start_gap, const Method& inner) {
  Reduction reduction(problem);
  Index count = first_count(problem, start_gap / judge.scale());
  reduction.update(judge.scores(), problem.best_price(judge.coefficients(), judge.scores()), count);
  for (int round = 0; round < kMostRounds && judge.has_steps_to_spare() &&
                      3 * reduction.kept() < 2 * problem.rows();
       ++round) {
    const Problem small = reduction.smaller_problem();
    Judge part(small, judge.coefficients(),
               judge.tolerance_for_round(0.003 * judge.relative(start_gap)), judge);
    inner(small, part, start_gap);
    const Vector scores = problem.scores(part.coefficients());
    judge.offer(part.coefficients(), reduction.lift(part.multipliers()), &scores);
    if (judge.satisfied() || !part.satisfied()) return;
    start_gap = std::min(start_gap, judge.absolute_gap());

    // If many rows strayed, the model went astray too, and the best one says more about the kinks.
    const double price = small.best_price(part.coefficients(), part.scores());
    if (reduction.count_strays(scores, price) > count) {
      count *= 2;
      reduction.update(judge.scores(), problem.best_price(judge.coefficients(), judge.scores()),
                       count);
    } else {
      reduction.update(scores, price, count / 3);
    }
  }
}

}  // namespace wasserfit
