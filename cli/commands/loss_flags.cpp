#include "commands/loss_flags.hpp"

#include <algorithm>

#include "input/text.hpp"

namespace wasserfit::cli {
namespace {

Loss kind_for(const LossFlags& flags, const Loss& usual, bool has_support) {
  if (!flags.name.empty()) return loss_from_name(flags.name, parameters_of(usual));
  if (!flags.parameters.slopes.empty() || !flags.parameters.offsets.empty())
    return PiecewiseAffine{};
  if (!has_support || is_piecewise_affine(usual)) return usual;
  return task_of(usual) == Task::classification ? Loss(Hinge{}) : Absolute{};
}

}  // namespace

Loss loss_for(const LossFlags& flags, const Loss& usual, bool has_support) {
  Loss loss = kind_for(flags, usual, has_support);
  std::vector<std::string> unused = flags.given;
  const auto take = [&](const std::string& name, auto& value) {
    if (std::erase(unused, name) > 0) copy_loss_field(name, flags.parameters, value);
  };
  std::visit([&](auto& kind) { loss_fields(take, kind); }, loss);
  if (!unused.empty()) {
    refuse(
        "the {} loss does not take --{}: --delta is for --loss huber, --epsilon for "
        "epsilon_insensitive, --quantile for pinball, and --slopes and --offsets for "
        "piecewise_affine",
        name_of(loss), unused.front());
  }
  return loss;
}

}  // namespace wasserfit::cli
