// A classifier's loss is a function of the margin m = y (w.x + b) with y = -1 or +1, and a
// regressor's of the residual z = w.x + b - y.
#pragma once

#include <optional>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

namespace wasserfit {

enum class Task { classification, regression };

/// log(1 + exp(-m)). The only loss that gives probabilities.
struct Logistic {
  static constexpr std::string_view name = "logistic";
  static constexpr std::optional<Task> task = Task::classification;
};

/// max(0, 1 - m)
struct Hinge {
  static constexpr std::string_view name = "hinge";
  static constexpr std::optional<Task> task = Task::classification;
};

/// 1/2 - m up to m = 0, then max(0, 1 - m)^2 / 2
struct SmoothHinge {
  static constexpr std::string_view name = "smooth_hinge";
  static constexpr std::optional<Task> task = Task::classification;
};

/// z^2, over the type-2 Wasserstein ball
struct Squared {
  static constexpr std::string_view name = "squared";
  static constexpr std::optional<Task> task = Task::regression;
};

/// |z|
struct Absolute {
  static constexpr std::string_view name = "absolute";
  static constexpr std::optional<Task> task = Task::regression;
};

/// z^2 / 2 up to |z| = delta, then delta (|z| - delta / 2)
struct Huber {
  static constexpr std::string_view name = "huber";
  static constexpr std::optional<Task> task = Task::regression;
  double delta = 1.0;
};

/// max(0, |z| - epsilon)
struct EpsilonInsensitive {
  static constexpr std::string_view name = "epsilon_insensitive";
  static constexpr std::optional<Task> task = Task::regression;
  double epsilon = 0.1;
};

/// max(-quantile z, (1 - quantile) z); 0.9 predicts the 90th percentile
struct Pinball {
  static constexpr std::string_view name = "pinball";
  static constexpr std::optional<Task> task = Task::regression;
  double quantile = 0.5;
};

/// The largest of `slopes[j] * t + offsets[j]`, where t is the margin or the residual.
struct PiecewiseAffine {
  static constexpr std::string_view name = "piecewise_affine";
  static constexpr std::optional<Task> task = std::nullopt;
  std::vector<double> slopes;
  std::vector<double> offsets;
};

using Loss = std::variant<Logistic, Hinge, SmoothHinge, Squared, Absolute, Huber,
                          EpsilonInsensitive, Pinball, PiecewiseAffine>;

/// The parameters of all losses, for callers that choose a loss by its name.
struct LossParameters {
  double delta = Huber{}.delta;
  double epsilon = EpsilonInsensitive{}.epsilon;
  double quantile = Pinball{}.quantile;
  std::vector<double> slopes = {};
  std::vector<double> offsets = {};
};

/// Calls `field(name, member)` for each parameter of a loss, or of `LossParameters`.
void loss_fields(const auto& field, auto& loss) {
  if constexpr (requires { loss.delta; }) field("delta", loss.delta);
  if constexpr (requires { loss.epsilon; }) field("epsilon", loss.epsilon);
  if constexpr (requires { loss.quantile; }) field("quantile", loss.quantile);
  if constexpr (requires { loss.slopes; }) field("slopes", loss.slopes);
  if constexpr (requires { loss.offsets; }) field("offsets", loss.offsets);
}

/// Sets `value` to the parameter of that name, if `loss` has one.
template <class Value>
void copy_loss_field(std::string_view name, const auto& loss, Value& value) {
  const auto copy = [&]<class Own>(std::string_view own_name, const Own& own) {
    if constexpr (std::is_same_v<Own, Value>) {
      if (own_name == name) value = own;
    }
  };
  loss_fields(copy, loss);
}

/// The loss of that name, with those of the parameters that it has. Throws InvalidInput.
Loss loss_from_name(std::string_view name, const LossParameters& parameters = {});
std::string_view name_of(const Loss& loss);
LossParameters parameters_of(const Loss& loss);
/// Empty for a loss that serves both tasks.
std::optional<Task> task_of(const Loss& loss);
/// A support set needs such a loss. Throws InvalidInput for parameters that are out of range.
bool is_piecewise_affine(const Loss& loss);

std::string_view name_of(Task task);
Task task_from_name(std::string_view name);

}  // namespace wasserfit
