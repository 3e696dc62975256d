#include "commands/kernel_flags.hpp"

#include <algorithm>

#include "commands/fit_options.hpp"
#include "input/text.hpp"

namespace wasserfit::cli {
namespace {

// A name may have hyphens, as flags do.
std::string plain_name(std::string_view text) {
  std::string name = cells::fold_spelling(cells::trim(text));
  std::ranges::replace(name, '-', '_');
  return name;
}

kernels::Family parse_family(std::string_view text) {
  std::size_t end = text.find(':');
  const std::string name = plain_name(text.substr(0, end));
  kernels::Parameters parameters;
  while (end != std::string_view::npos) {
    text.remove_prefix(end + 1);
    end = text.find_first_of(",:");
    const std::string_view setting = text.substr(0, end);
    const std::size_t sign = setting.find('=');
    if (sign == std::string_view::npos)
      refuse("--kernel takes NAME:KEY=VALUE,... as in gaussian:gamma=0.05, but got {}",
             quote(setting));
    const std::string key = plain_name(setting.substr(0, sign));
    const std::string_view value = cells::trim(setting.substr(sign + 1));
    if (key != "gamma" || value != "scale")
      parameters[key] = number_for("--kernel's " + key, value);
  }
  return kernels::family_from_name(name, parameters);
}

}  // namespace

std::vector<std::optional<Kernel>> parse_kernels(const KernelFlags& flags) {
  if (flags.fourier && flags.nystroem) refuse("give --fourier or --nystroem, not both");
  if (flags.kernels.empty() &&
      (flags.fourier || flags.nystroem || flags.seed || flags.space != "feature"))
    refuse("--fourier, --nystroem, --kernel-seed and --radius-space need a --kernel");
  Kernel kernel{.seed = flags.seed.value_or(0)};
  if (const auto components = flags.fourier ? flags.fourier : flags.nystroem) {
    kernel.approximation = flags.fourier ? Approximation::fourier : Approximation::nystroem;
    kernel.components = *components;
  }
  std::vector<std::optional<Kernel>> parsed;
  for (const std::string& text : flags.kernels) {
    if (text != "none") kernel.family = parse_family(text);
    parsed.push_back(text == "none" ? std::nullopt : std::optional(kernel));
  }
  return parsed;
}

}  // namespace wasserfit::cli
