// A block holds the rows that sit at a kink and those that violate optimality most; the others are
// left out until a product with K shows that they matter (shrinking). Between blocks the reach
// moves toward the value at which the budget is used up.
#include "solvers/kernel/block_ascent.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/memory.hpp"
#include "linalg/shuffle.hpp"
#include "linalg/vectors.hpp"
#include "solvers/certificate/spend_budget.hpp"

namespace wasserfit {
namespace {

constexpr Index kWholeBlock = 600;  // rows up to which one block holds them all
constexpr Index kMostKept = 4000;
constexpr int kBlocksInStep = 8;
constexpr int kPatience = 150;  // blocks in which the estimate must halve

class BlockAscent {
 public:
  BlockAscent(const Problem& problem, const Judge& judge, AscentState& state)
      : problem_(problem),
        penalty_(problem.penalty),
        kernel_(*problem.design.kernel()),
        loss_(*loss_of(problem.risk)),
        rows_(problem),
        state_(state),
        ups_(problem.rows()),
        downs_(problem.rows()) {
    Indices order = first_indices(problem.rows());
    Shuffler()(order);
    lucks_ = ((picking(order).cast<double>() + 1) / static_cast<double>(problem.rows())).pow(5);
    if (state.slopes.size() == 0) {
      state.slopes = state.values = Vector::Zero(problem.rows());
      // Rather too large: at a small reach, many slopes move that must later move back.
      state.reach = 80 * static_cast<double>(problem.rows()) * judge.scale() /
                    (std::pow(loss_.lipschitz(), 2) * problem.weights.dot(kernel_.diagonal()));
    } else {
      state.reach *= std::pow(state.budget / penalty_.budget, 1.3);
    }
    if (penalty_.squared) state.reach = 1 / (2 * penalty_.budget);
    state.budget = penalty_.budget;
    first_reach_ = state.reach;
    find_derivatives();
  }

  void take_block() {
    choose_block();
    const Vector before = state_.slopes;
    const double share = holds_all_violators_ ? 0.01 : (loss_.is_kinked() ? 0.1 : 0.03);
    const auto [taken, intercept] = take_pair_steps(
        rows_, state_.block, state_.values, state_.reach, problem_.design.has_intercept(),
        std::max(share * overlap_, rounding()), state_.slopes);
    intercept_ = intercept;
    state_.work += static_cast<double>(taken) * static_cast<double>(state_.block.rows.size());
    const Vector changes = (state_.slopes - before).cwiseProduct(rows_.rates());
    is_stuck_ = changes.isZero(0);
    if (!is_stuck_) state_.values += kernel_.multiply(changes);
    measure();
    find_derivatives();
  }

  /// Of the relative gap. An error of the reach costs its square while `spend_budget` repairs it.
  [[nodiscard]] double estimate() const {
    const double error = std::min(1.0, std::abs(error_));
    const double penalty = state_.reach * transport_ * transport_;
    return (gap_ + penalty * (repairs_error_ ? error * error : error)) / objective_;
  }

  /// Whether only rounding errors are left at this reach.
  [[nodiscard]] bool is_settled() const { return is_stuck_ || !(overlap_ > rounding()); }

  // The secant method on the logarithms, once the error is known well enough.
  bool steer(double aim) {
    if (penalty_.squared ||
        (gap_ / objective_ > 0.6 * std::min(1.0, std::abs(error_)) && !is_settled()) ||
        (estimate() - gap_ / objective_ < aim / 4) || std::abs(error_) < 1e-14)
      return false;
    if (last_move_ != 0) {
      const double slope = (last_error_ - error_) / last_move_;
      slope_ = std::clamp(slope, std::max(slope_ / 3, 0.01), 1.0);
    }
    last_error_ = error_;
    last_move_ = std::clamp(error_ / slope_, -2.0, 2.0);
    state_.reach *= std::exp(last_move_);
    find_derivatives();
    return true;
  }

  /// The reach tends to 0 where the constant model is the best.
  [[nodiscard]] bool is_collapsing() const {
    return error_ < 0 && state_.reach < 1e-4 * first_reach_;
  }

  /// Whether the pair steps have cost more than solving in a span would. That needs a function for
  /// each row at a kink, unless the kernel's rank is lower, which a share of the work goes to find
  /// out.
  bool is_outclassed(PartialCholesky& span) {
    constexpr double kLeastWork = 2e7;
    const auto kept = static_cast<double>(kept_ + 100);
    const auto rows = static_cast<double>(problem_.rows());
    if (state_.work < kLeastWork) return false;
    const auto affordable = static_cast<Index>(std::sqrt(state_.work / rows) / 2);
    if (affordable > 2 * span.rank()) span.add_rows(affordable - span.rank(), problem_.weights);
    const double rank = span.is_complete() ? std::min<double>(kept, span.rank()) : kept;
    return state_.work > 0.3 * rank * rank * (rows + 10 * rank);
  }

  void offer(Judge& judge) {
    Vector coefficients = Vector::Constant(problem_.columns(), intercept_);
    coefficients.head(problem_.rows()) = measured_reach_ * amounts();
    const double imbalance = problem_.design.has_intercept() ? -amounts().sum() : 0;
    judge.offer(coefficients,
                is_collapsing() ? Multipliers{state_.slopes}
                                : spend_budget(problem_, {state_.slopes, scores_, intercept_,
                                                          measured_reach_, transport_, imbalance}),
                &scores_);
    repairs_error_ = false;  // were there a next time, it did not
  }

 private:
  [[nodiscard]] Vector amounts() const { return state_.slopes.cwiseProduct(rows_.rates()); }
  [[nodiscard]] double rounding() const { return 4e-15 * usual_prediction_; }

  void measure() {
    measured_reach_ = state_.reach;
    scores_ = (state_.reach * state_.values.array() + intercept_) * problem_.signs().array();
    if (problem_.targets.size() > 0) scores_ -= problem_.targets;
    transport_ = std::sqrt(std::max(1e-300, dot(amounts(), state_.values)));
    error_ = std::log(penalty_.reach_shortfall(state_.reach, transport_));
    const auto& risk = std::get<MeanLoss>(problem_.risk);
    const double loss = risk.worst_case(scores_, problem_.weights, 0, 0);
    gap_ = std::max(0.0, loss - risk.dual_value({state_.slopes}, problem_.weights) -
                             dot(problem_.weights.cwiseProduct(state_.slopes), scores_));
    objective_ = std::abs(loss) + penalty_.budget * penalty_.size_from(state_.reach * transport_);
  }

  void find_derivatives() {
    for (Index i = 0; i < problem_.rows(); ++i) {
      const double slope = state_.slopes[i];
      const double pull =
          state_.reach * state_.values[i] + rows_.softness(i) * rows_.rates()[i] * slope;
      ups_[i] = rows_.move(i, slope, 1).wanted - pull;
      downs_[i] = rows_.move(i, slope, -1).wanted - pull;
    }
    const bool balanced = problem_.design.has_intercept();
    highest_ = balanced ? ups_.maxCoeff() : std::max(0.0, ups_.maxCoeff());
    lowest_ = balanced ? downs_.minCoeff() : std::min(0.0, downs_.minCoeff());
    overlap_ = highest_ - lowest_;
    usual_prediction_ = state_.reach * state_.values.cwiseAbs().maxCoeff() + std::abs(intercept_);
  }

  // Adds up to `count` rows with the largest merits, and returns how many above `level` it left
  // out.
  Index admit(const Vector& merits, double level, Index count, std::vector<bool>& taken,
              Indices& fresh) const {
    const double most = merits.maxCoeff();
    std::vector<std::pair<double, Index>> ranked;
    for (Index k = 0; k < problem_.rows(); ++k) {
      const double excess = merits[k] - level;
      const double luck = merits[k] == most ? 2 : lucks_[(k + turn_) % problem_.rows()];
      if (!taken[k] && std::isfinite(excess))
        ranked.emplace_back(excess > 0 ? -excess * luck : -excess, k);
    }
    const auto end = ranked.begin() + std::min(count, std::ssize(ranked));
    std::ranges::nth_element(ranked, end);
    std::sort(ranked.begin(), end);
    for (auto entry = ranked.begin(); entry != end; ++entry) {
      fresh.push_back(entry->second);
      taken[fresh.back()] = true;
    }
    return std::count_if(end, ranked.end(), [&](const auto& entry) { return entry.first < 0; });
  }

  void choose_block() {
    Block& block = state_.block;
    const Index rows = problem_.rows();
    kept_ = (ups_.array() == downs_.array()).count();
    if (rows <= kWholeBlock) {
      if (block.rows.empty())
        block = {first_indices(rows), kernel_.block(first_indices(rows), first_indices(rows))};
      holds_all_violators_ = true;
      return;
    }
    Indices places;
    for (Index k = 0; k < std::ssize(block.rows); ++k) {
      if (ups_[block.rows[k]] == downs_[block.rows[k]]) places.push_back(k);
    }
    // Too many to keep: then they take turns.
    if (kept_ > kMostKept)
      places.erase(places.begin(),
                   places.end() - std::min<Index>(std::ssize(places), kMostKept / 2));
    Indices chosen;
    std::vector<bool> taken(rows);
    for (const Index k : places) {
      chosen.push_back(block.rows[k]);
      taken[chosen.back()] = true;
    }
    const Index half = std::max<Index>(128, rows / 100);
    const double level = problem_.design.has_intercept()
                             ? std::max(std::min(intercept_, highest_), std::min(lowest_, highest_))
                             : 0;
    turn_ += problem_.rows() / 3 + 101;
    Indices fresh;
    holds_all_violators_ =
        admit(ups_, level, half, taken, fresh) + admit(-downs_, -level, half, taken, fresh) == 0;
    chosen.insert(chosen.end(), fresh.begin(), fresh.end());

    const Index kept = std::ssize(places);
    const Index added = std::ssize(fresh);
    Eigen::MatrixXd kernel(kept + added, kept + added);
    prefer_huge_pages(kernel.data(), kernel.size());
    kernel.rightCols(added) = kernel_.block(chosen, fresh);
    const Blocks blocks(kept, 4.0 * static_cast<double>(kept * kernel.rows()));
    parallel_for(blocks, [&](Index part) {
      for (Index j = blocks[part].begin; j < blocks[part].end; ++j) {
        kernel.col(j).head(kept) = block.kernel.col(places[j])(picking(places));
        kernel.col(j).tail(added) = kernel.row(j).tail(added);
      }
    });
    block = {std::move(chosen), std::move(kernel)};
  }

  const Problem& problem_;
  const Penalty& penalty_;
  const KernelMatrix& kernel_;
  const LossFunction& loss_;
  DualRows rows_;
  AscentState& state_;
  // The worst violators tend to be alike, and a step by one would settle them all. Luck mixes them.
  Vector lucks_;
  Index turn_ = 0;

  // The derivatives by a rise and by a fall of each amount.
  Vector ups_;
  Vector downs_;
  double highest_ = 0;
  double lowest_ = 0;
  double overlap_ = 0;
  double usual_prediction_ = 0;
  bool holds_all_violators_ = false;
  bool is_stuck_ = false;
  Index kept_ = 0;

  // As of the last block.
  Vector scores_;
  double intercept_ = 0;
  double measured_reach_ = 0;
  double transport_ = 0;
  double gap_ = 0;  // at that reach
  double objective_ = 0;
  double error_ = 0;  // the logarithm of the reach's shortfall

  bool repairs_error_ = penalty_.target_size == 0;
  double first_reach_ = 0;
  double last_error_ = 0;
  double last_move_ = 0;
  double slope_ = 0.6;
};

}  // namespace

void block_ascent(const Problem& problem, Judge& judge, AscentState& state, PartialCholesky& span,
                  double aim) {
  if (problem.design.kernel()->diagonal().isZero(0)) return;
  BlockAscent method(problem, judge, state);
  double estimate = 1;
  double best = std::numeric_limits<double>::infinity();
  for (int block = 0, idle = 0; idle < kPatience + problem.rows() / 100; ++block, ++idle) {
    if (block % kBlocksInStep == 0 &&
        !(judge.has_steps_to_spare() && judge.allows_step(estimate))) {
      if (block == 0) return;
      break;
    }
    method.take_block();
    estimate = method.estimate();
    if (estimate < best / 2) {
      best = estimate;
      idle = 0;
    }
    if (estimate <= aim / 2 || method.is_collapsing()) {
      method.offer(judge);
      if (judge.satisfied() || method.estimate() < 1e-3 * judge.tolerance()) return;
      aim = std::min(aim, method.estimate());
    }
    if (method.is_outclassed(span)) break;
    if (method.steer(aim)) {
      best = std::numeric_limits<double>::infinity();
    } else if (method.is_settled()) {
      break;
    }
  }
  method.offer(judge);
}

}  // namespace wasserfit
