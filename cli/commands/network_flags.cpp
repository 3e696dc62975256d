#include "commands/network_flags.hpp"

#include <cmath>

#include "input/text.hpp"

namespace wasserfit::cli {
namespace {

std::vector<Index> layer_sizes(std::string_view text) {
  std::vector<Index> sizes;
  if (text == "none" || text == "0") return sizes;
  for (const std::string_view part : split(text, ',')) {
    const double size = parse_number(part).value_or(0);
    if (size < 1 || size > 1e9 || size != std::floor(size))
      refuse("--hidden takes the layers' sizes, as in 64,32, or none; not {}", quote(text));
    sizes.push_back(static_cast<Index>(size));
  }
  return sizes;
}

}  // namespace

void add_network(const FitCommand& command, Options& options) {
  const NetworkFlags& flags = command.network;
  if (!flags.hidden) {
    const std::string& penalty = command.classical.penalty;
    if (flags.has_settings || penalty == "spectral" || penalty == "macs" || penalty == "mars")
      refuse("the flags of a network need --hidden");
    return;
  }
  const SearchFlags& search = command.search;
  if (!command.radius.empty() || command.label_cost || !command.classical.tikhonov.empty())
    refuse(
        "a network is trained with --alpha and --penalty; give the radius and the label cost to "
        "its audit");
  if (!search.alphas.empty() || !search.radii.empty() || !search.label_costs.empty() ||
      search.folds || search.repeats || !search.scoring.empty() || !search.holdout.empty())
    refuse("a network is not cross-validated; give one --alpha, and --early-stopping if you like");
  Network& network = options.network.emplace(flags.settings);
  network.hidden_layer_sizes = layer_sizes(*flags.hidden);
  network.activation = activation_from_name(flags.activation);
  network.schedule = schedule_from_name(flags.schedule);
  network.alpha = command.classical.alpha;
  if (!command.classical.penalty.empty())
    network.penalty = layer_penalty_from_name(command.classical.penalty);
  network.seed = search.seed.value_or(0);
  options.max_iter = command.max_iter.value_or(200);
  options.tol = command.tol.value_or(1e-4);
}

}  // namespace wasserfit::cli
