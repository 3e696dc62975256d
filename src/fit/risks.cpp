#include "fit/risks.hpp"

#include "fit/validate.hpp"

namespace wasserfit {
namespace {

LossPtr build(Logistic /*loss*/) { return make_logistic_loss(); }
LossPtr build(Hinge /*loss*/) { return make_piecewise_loss({{-1, 0}, {1, 0}}); }
LossPtr build(SmoothHinge /*loss*/) { return make_piecewise_loss({{-1, 0}, {1, 0}, 1}); }
LossPtr build(Squared /*loss*/) { return nullptr; }
LossPtr build(Absolute /*loss*/) { return make_piecewise_loss({{-1, 1}, {0, 0}}); }

LossPtr build(Huber loss) {
  require(loss.delta > 0 && loss.delta < infinity, "delta", "positive and finite", loss.delta);
  return make_piecewise_loss({{-loss.delta, loss.delta}, {0, 0}, 1});
}

LossPtr build(EpsilonInsensitive loss) {
  require(loss.epsilon >= 0 && loss.epsilon < infinity, "epsilon", "finite and not negative",
          loss.epsilon);
  return make_piecewise_loss({{-1, 0, 1}, {-loss.epsilon, 0, -loss.epsilon}});
}

LossPtr build(Pinball loss) {
  require(loss.quantile > 0 && loss.quantile < 1, "quantile",
          "strictly between 0 and 1 (for an envelope, take 0.001 or 0.999)", loss.quantile);
  return make_piecewise_loss({{-loss.quantile, 1 - loss.quantile}, {0, 0}});
}

LossPtr build(const PiecewiseAffine& loss) {
  return make_piecewise_loss({loss.slopes, loss.offsets});
}

}  // namespace

LossPtr make_loss(const Loss& loss) {
  return std::visit([](const auto& kind) { return build(kind); }, loss);
}

bool is_piecewise_affine(const Loss& loss) {
  const LossPtr function = make_loss(loss);
  return function != nullptr && function->is_kinked();
}

Risk make_risk(const LossPtr& loss, double label_flip_cost) {
  if (loss == nullptr) return RootMeanSquare{};
  if (label_flip_cost == infinity) return MeanLoss{loss};
  return LossWithFlips{loss, label_flip_cost * loss->lipschitz()};
}

}  // namespace wasserfit
