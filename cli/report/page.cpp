// Every piece of the user's text passes through `tag`, which escapes it.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "input/text.hpp"
#include "report/chart.hpp"

namespace wasserfit::cli {
namespace {

constexpr std::size_t kListed = 10;
constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --worst: #d1462f; --best: #2a7ab9; --line: #8884; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 44rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; line-height: 1.2; } h2 { font-size: 1.15rem; margin: 2rem 0 .4rem; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .5rem; border-bottom: 1px solid var(--line); text-align: right; }
th { overflow-wrap: normal; } th:first-child, td:first-child { text-align: left; padding-left: 0; }
td.bar { width: 45%; } td.bar div { height: .8rem; background: var(--worst); } td.share, .rows td:first-child { white-space: nowrap; }
svg { width: 100%; font-size: 13px; fill: currentColor; } polyline { fill: none; stroke-width: 2.5; }
.grid { stroke: var(--line); } .band { fill: #8882; } .shift { stroke: currentColor; stroke-dasharray: 5 4; }
.worst { stroke: var(--worst); color: var(--worst); } .best { stroke: var(--best); color: var(--best); }
@media (max-width: 480px) { svg { font-size: 17px; } td.bar { width: 20%; } }
</style>
)";

std::string tag(std::string_view name, std::string_view text) {
  std::string escaped;
  for (const char letter : text)
    escaped += letter == '&'   ? "&amp;"
               : letter == '<' ? "&lt;"
               : letter == '>' ? "&gt;"
                               : std::string(1, letter);
  return fmt::format("<{0}>{1}</{0}>\n", name, escaped);
}

std::string row(std::string_view kind, const std::vector<std::string>& cells) {
  std::string html = "<tr>";
  for (const std::string& cell : cells) html += tag(kind, cell);
  return html + "</tr>";
}

// The positions of the largest few merits that are positive.
std::vector<Index> leaders(const std::vector<double>& merits) {
  std::vector<Index> order(merits.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](Index k) { return !(merits[k] > 0); });
  const auto end = order.begin() + std::min<Index>(kListed, std::ssize(order));
  std::ranges::partial_sort(order, end, {}, [&](Index k) { return std::pair(-merits[k], k); });
  return {order.begin(), end};
}

std::string bounds_section(const Findings& findings) {
  const Outlook& asked = findings.asked;
  std::string html =
      tag("h2", fmt::format("The {} if the data shifts", findings.measure())) +
      tag("p", describe_adversary(findings)) + bounds_chart(findings) +
      R"(<p>It stays between the <b class="best">best case</b> and the <b class="worst">worst case</b>.)" +
      (findings.shift ? " The dot is its value on the other data.</p>" : "</p>");
  if (findings.shift) html += tag("p", describe_shift(findings, *findings.shift));
  if (const auto& breaking = findings.breaking; breaking && breaking->second < infinity)
    html += tag("p", fmt::format("The worst case reaches the limit of {} at radius {:.4g}.",
                                 show_error(findings, breaking->first), breaking->second));
  std::vector<std::string> cells = {"Radius", "Best case", "Worst case"};
  if (!asked.losses.empty())
    cells.push_back(fmt::format("Worst-case {} loss", name_of(findings.options.loss)));
  html += "<table>" + row("th", cells);
  for (std::size_t k = 0; k < asked.radii.size(); ++k) {
    cells = {fmt::format("{:.4g}", asked.radii[k]), show_error(findings, asked.bounds[k].lower),
             show_error(findings, asked.bounds[k].upper)};
    if (!asked.losses.empty()) cells.push_back(fmt::format("{:.4g}", asked.losses[k]));
    html += row("td", cells);
  }
  return html + "</table>";
}

std::string features_section(const Findings& findings) {
  std::string html = tag("h2", "The features that the adversary goes for");
  if (findings.model.basis)
    return html + tag("p",
                      "A kernel model's adversary moves rows in feature space, not along single "
                      "features.");
  if (!findings.model.hidden.empty())
    return html + tag("p", "In a network they differ from row to row.");
  const std::vector<Index> order = leaders(findings.shares);
  if (order.empty()) return html + tag("p", "No feature that can move affects this model.");
  html +=
      tag("p", "Each one's share of the harm that a move does. These are the ones to monitor.") +
      "<table>";
  for (const Index j : order) {
    html += fmt::format(
        R"(<tr>{}<td class="share">{:.1f}%</td><td class="bar"><div style="width:{:.0f}%"></div></td></tr>)",
        tag("td", printable(feature_name(findings.model.schema, j))), 100 * findings.shares[j],
        100 * findings.shares[j] / findings.shares[order[0]]);
  }
  return html + "</table>";
}

std::string rows_section(const Findings& findings) {
  const bool classifies = findings.model.is_classifier();
  const Examples& examples = findings.examples;
  std::vector<double> merits;
  for (Index i = 0; i < examples.rows(); ++i) {
    const double standing = findings.standings[i];
    merits.push_back(!examples.weights.empty() && examples.weights[i] == 0 ? 0
                     : classifies                                          ? 1 / standing
                                                                           : std::abs(standing));
  }
  std::string html =
      tag("h2", "The rows that it goes for") +
      tag("p", classifies ? "The model gets these right, and they are the cheapest to make wrong."
                          : "These have the largest errors already.") +
      R"(<table class="rows">)" +
      row("th",
          {"Line", "Target", classifies ? "Distance to the boundary" : "Prediction less target"});
  for (const Index i : leaders(merits))
    html += row("td", {fmt::to_string(examples.lines[i]), printable(examples.targets[i]),
                       fmt::format("{:.3g}", findings.standings[i])});
  return html + "</table>";
}

std::string guarantee_section(const Findings& findings) {
  std::string html =
      tag("h2", "What is guaranteed") +
      tag("p",
          fmt::format("For any data that these rows can be turned into with a mean move of at most "
                      "the radius, the {} lies within the bounds. This is proven, not simulated.",
                      findings.measure())) +
      tag("h2", "What is not") + "<ul>" +
      tag("li",
          "That future data will lie within a given radius. The audit cannot tell how far it will "
          "shift.") +
      tag("li", fmt::format("That the worst case is likely. It is a shift aimed at this model{}.",
                            findings.options.support.empty()
                                ? ", and may move rows to values that cannot occur"
                                : "")) +
      tag("li",
          "That these rows stand for the population. If the model was trained on them, the bounds "
          "start too low.");
  return html + "</ul>";
}

}  // namespace

std::string audit_page(const Findings& findings) {
  const std::string title = "Audit of " + printable(findings.model_path);
  std::string notes;
  for (const std::string& note : caveats(findings)) notes += tag("li", note);
  return std::string(kHead) + tag("title", title) + tag("h1", title) +
         tag("p",
             fmt::format("On the {} rows of {}, the model's {} is {}.", findings.examples.rows(),
                         printable(findings.examples.path), findings.measure(),

                         show_error(findings, findings.error))) +
         bounds_section(findings) + features_section(findings) + rows_section(findings) +
         guarantee_section(findings) +
         (notes.empty() ? "" : tag("h2", "Notes") + "<ul>" + notes + "</ul>") + "</html>\n";
}

}  // namespace wasserfit::cli
