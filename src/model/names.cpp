// The names of losses and enumerations, shared by Python, the command and the model file.
#include <array>
#include <string>
#include <utility>

#include "problem/require.hpp"
#include "wasserfit/options.hpp"
#include "wasserfit/runtime.hpp"
#include "wasserfit/selection.hpp"
#include "wasserfit/summary.hpp"

namespace wasserfit {
namespace {

constexpr std::array<std::string_view, 2> kTasks = {"classification", "regression"};
constexpr std::array<std::string_view, 2> kMetrics = {"separable", "joint"};
constexpr std::array<std::string_view, 5> kStatuses = {"optimal", "constant", "no_minimiser",
                                                       "iteration_limit", "stalled"};

constexpr std::array<std::string_view, 7> kScorings = {
    "accuracy", "auc", "average_precision", "log_loss", "mae", "rmse", "pinball"};
constexpr std::array<std::string_view, 2> kRules = {"auto", "profile"};
constexpr std::array<std::string_view, 2> kSpaces = {"feature", "input"};
constexpr std::array<std::string_view, 2> kPenalties = {"l2", "l1"};
constexpr std::array<std::string_view, 3> kApproximations = {"none", "fourier", "nystroem"};
constexpr std::array<std::string_view, 5> kActivations = {"relu", "tanh", "sigmoid", "softmax",
                                                          "elu"};
constexpr std::array<std::string_view, 5> kLayerPenalties = {"spectral", "macs", "mars", "lasso",
                                                             "tikhonov"};
constexpr std::array<std::string_view, 3> kSchedules = {"cosine", "constant", "inverse"};
constexpr std::array<std::string_view, 3> kColumnKinds = {"number", "date", "category"};

// Between a loss and LossParameters, in either direction.
void copy_parameters(const auto& from, auto& to) {
  loss_fields([&](std::string_view name, auto& value) { copy_loss_field(name, from, value); }, to);
}

}  // namespace

Loss loss_from_name(std::string_view name, const LossParameters& parameters) {
  Loss loss = alternative_named<Loss>(name, "loss");
  std::visit([&](auto& kind) { copy_parameters(parameters, kind); }, loss);
  return loss;
}

LossParameters parameters_of(const Loss& loss) {
  LossParameters parameters;
  std::visit([&](const auto& kind) { copy_parameters(kind, parameters); }, loss);
  return parameters;
}

std::string_view name_of(const Loss& loss) {
  return std::visit([]<class Kind>(const Kind&) { return Kind::name; }, loss);
}

std::optional<Task> task_of(const Loss& loss) {
  return std::visit([]<class Kind>(const Kind&) { return Kind::task; }, loss);
}

std::string_view name_of(Task task) { return kTasks.at(static_cast<std::size_t>(task)); }
std::string_view name_of(Metric metric) { return kMetrics.at(static_cast<std::size_t>(metric)); }
std::string_view name_of(Status status) { return kStatuses.at(static_cast<std::size_t>(status)); }

std::string_view name_of(Scoring scoring) {
  return kScorings.at(static_cast<std::size_t>(scoring));
}
std::string_view name_of(ColumnKind kind) {
  return kColumnKinds.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(RadiusSpace space) { return kSpaces.at(static_cast<std::size_t>(space)); }

RadiusSpace radius_space_from_name(std::string_view name) {
  return static_cast<RadiusSpace>(position_of(kSpaces, name, "radius_space"));
}

std::string_view name_of(PenaltyKind penalty) {
  return kPenalties.at(static_cast<std::size_t>(penalty));
}

PenaltyKind penalty_from_name(std::string_view name) {
  return static_cast<PenaltyKind>(position_of(kPenalties, name, "penalty"));
}

std::string_view name_of(Approximation approximation) {
  return kApproximations.at(static_cast<std::size_t>(approximation));
}

Approximation approximation_from_name(std::string_view name) {
  return static_cast<Approximation>(position_of(kApproximations, name, "approximation"));
}

std::string_view name_of(Activation activation) {
  return kActivations.at(static_cast<std::size_t>(activation));
}

Activation activation_from_name(std::string_view name) {
  return static_cast<Activation>(position_of(kActivations, name, "activation"));
}

std::string_view name_of(LayerPenalty penalty) {
  return kLayerPenalties.at(static_cast<std::size_t>(penalty));
}

LayerPenalty layer_penalty_from_name(std::string_view name) {
  return static_cast<LayerPenalty>(position_of(kLayerPenalties, name, "a network's penalty"));
}

std::string_view name_of(Schedule schedule) {
  return kSchedules.at(static_cast<std::size_t>(schedule));
}

Schedule schedule_from_name(std::string_view name) {
  return static_cast<Schedule>(position_of(kSchedules, name, "schedule"));
}

std::string_view name_of(RadiusRule rule) { return kRules.at(static_cast<std::size_t>(rule)); }

RadiusRule radius_rule_from_name(std::string_view name) {
  return static_cast<RadiusRule>(position_of(kRules, name, "radius_rule"));
}

Scoring scoring_from_name(std::string_view name) {
  return static_cast<Scoring>(position_of(kScorings, name, "scoring"));
}

ColumnKind column_kind_from_name(std::string_view name) {
  return static_cast<ColumnKind>(position_of(kColumnKinds, name, "kind"));
}

Task task_from_name(std::string_view name) {
  return static_cast<Task>(position_of(kTasks, name, "task"));
}
Metric metric_from_name(std::string_view name) {
  return static_cast<Metric>(position_of(kMetrics, name, "metric"));
}
Status status_from_name(std::string_view name) {
  return static_cast<Status>(position_of(kStatuses, name, "status"));
}

std::string_view version() { return WASSERFIT_VERSION; }

}  // namespace wasserfit
