// What flips add to a smooth loss: a kink for the undecided rows, and a linear term for those that
// are held flipped.
#include "solvers/interior_point/terms.hpp"

namespace wasserfit {
namespace {

std::unique_ptr<BarrierTerm> make_kink(const Risk& risk, const Vector& weights, Start start) {
  const double gain = lipschitz(risk);
  return make_largest_piece(weights, {{0, 0}, {gain, 0, flip_cost(risk), 0, -gain, 1}}, 0, 1,
                            start);
}

// Shows the kink's term the undecided rows alone, with the price as their only variable.
class GuessedFlips final : public BarrierTerm {
 public:
  GuessedFlips(const Problem& problem, const FlipGuess& guess, Start start)
      : problem_(problem),
        guess_(guess),
        weights_(problem.weights(undecided())),
        flipped_weights_(problem.weights(flipped())),
        curvature_(weights_.size(), 0),
        point_(narrowed(start.point)),
        kink_(make_kink(problem.risk, weights_, {point_, start.product})) {}

  [[nodiscard]] double degree() const override { return weights_.sum() * kink_->degree(); }

  void add_curvature(const Point& point, Curvature& curvature) override {
    point_ = narrowed(point);
    curvature_.clear();
    kink_->add_curvature(point_, curvature_);
    if (curvature.rows_with_price.size() == 0) curvature.rows_with_price.setZero(problem_.rows());
    curvature.rows(undecided()) += curvature_.rows;
    curvature.rows_with_price(undecided()) += curvature_.rows_with_price;
    curvature.diagonal.tail(1) += curvature_.diagonal;
  }

  void add_gradient(const Point& /*point*/, Aim aim, Gradient& gradient) override {
    Gradient part{Vector::Zero(weights_.size()), Vector::Zero(1)};
    kink_->add_gradient(point_, aim, part);
    gradient.rows(undecided()) += part.rows;
    gradient.rows(flipped()) += lipschitz(problem_.risk) * flipped_weights_;
    gradient.variables.tail(1)[0] +=
        part.variables[0] - flip_cost(problem_.risk) * flipped_weights_.sum();
  }

  Forecast follow(const Point& /*point*/, const Point& direction, Aim aim) override {
    return kink_->follow(point_, narrowed(direction), aim);
  }

  void advance(Step step) override { kink_->advance(step); }

  void add_multipliers(Multipliers& multipliers) const override {
    Multipliers part = zero_multipliers(problem_.risk, weights_.size());
    kink_->add_multipliers(part);
    multipliers.shares(undecided()) += part.shares;
    multipliers.flipped(undecided()) += part.flipped;
    multipliers.shares(flipped()).array() += 1;
    multipliers.flipped(flipped()).array() -= lipschitz(problem_.risk);
  }

 private:
  [[nodiscard]] Picking undecided() const { return picking(guess_.undecided()); }
  [[nodiscard]] Picking flipped() const { return picking(guess_.flipped()); }
  [[nodiscard]] Point narrowed(const Point& point) const {
    return {point.variables.tail(1), point.scores(undecided())};
  }

  const Problem& problem_;
  const FlipGuess& guess_;
  Vector weights_;
  Vector flipped_weights_;
  Curvature curvature_;
  Point point_;
  std::unique_ptr<BarrierTerm> kink_;
};

}  // namespace

std::unique_ptr<BarrierTerm> make_smooth_flips(const Problem& problem, Start start) {
  if (start.flips == nullptr) return make_kink(problem.risk, problem.weights, start);
  return std::make_unique<GuessedFlips>(problem, *start.flips, start);
}

}  // namespace wasserfit
