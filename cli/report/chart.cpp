#include "report/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace wasserfit::cli {
namespace {

// From 0 to a round number, in round steps.
struct Axis {
  Axis(double largest, double start, double end) : from(start), to(end) {
    const double rough = (largest > 0 ? largest : 1) / 5;
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    step = decade * (rough <= decade ? 1 : rough <= 2 * decade ? 2 : rough <= 5 * decade ? 5 : 10);
    most = 5 * rough;
  }

  [[nodiscard]] double at(double value) const { return from + (to - from) * value / most; }

  [[nodiscard]] std::vector<double> ticks() const {
    std::vector<double> values;
    for (int k = 0; k * step <= most * (1 + 1e-9); ++k) values.push_back(k * step);
    return values;
  }

  double from;
  double to;
  double step;
  double most;
};

}  // namespace

std::string bounds_chart(const Findings& findings) {
  const Outlook& curve = findings.curve;
  const bool in_per_cent = findings.model.is_classifier();
  const double highest =
      std::max(curve.bounds.back().upper, findings.shift ? findings.shift->error : 0);
  const Axis across(curve.radii.back(), 72, 540);
  const Axis up(in_per_cent ? std::min(1.0, 1.1 * highest) : 1.1 * highest, 280, 30);
  std::string svg = fmt::format(
      R"(<svg viewBox="0 0 560 335" role="img" aria-label="The best and worst {} against the radius">)",
      findings.measure());
  for (const double tick : up.ticks()) {
    svg += fmt::format(
        R"(<path class="grid" d="M{} {:.1f}H{}"/><text x="{}" y="{:.1f}" text-anchor="end">{}</text>)",
        across.from, up.at(tick), across.to, across.from - 7, up.at(tick) + 5,
        in_per_cent ? fmt::format("{:.3g}%", 100 * tick) : fmt::format("{:g}", tick));
  }
  for (const double tick : across.ticks())
    svg += fmt::format(R"(<text x="{:.1f}" y="302" text-anchor="middle">{:g}</text>)",
                       across.at(tick), tick);
  svg += R"(<text x="306" y="328" text-anchor="middle">radius: the mean move of a row</text>)";

  std::string upper;
  std::string lower;
  for (std::size_t k = 0; k < curve.radii.size(); ++k) {
    upper += fmt::format("{:.1f},{:.1f} ", across.at(curve.radii[k]), up.at(curve.bounds[k].upper));
    lower.insert(
        0, fmt::format("{:.1f},{:.1f} ", across.at(curve.radii[k]), up.at(curve.bounds[k].lower)));
  }
  svg += fmt::format(
      R"(<polygon class="band" points="{0}{1}"/><polyline class="worst" points="{0}"/><polyline class="best" points="{1}"/>)",
      upper, lower);
  if (const auto& shift = findings.shift; shift && shift->distance < infinity) {
    const double place = across.at(shift->distance);
    svg += fmt::format(
        R"(<path class="shift" d="M{0:.1f} 24V280"/><circle cx="{0:.1f}" cy="{1:.1f}" r="5"/><text x="{2:.1f}" y="16" text-anchor="middle">observed shift</text>)",
        place, up.at(shift->error), std::clamp(place, 80.0, 490.0));
  }
  return svg + "</svg>";
}

}  // namespace wasserfit::cli
