#pragma once

#include "input/examples.hpp"
#include "input/text.hpp"

namespace wasserfit::cli {

/// From `--support` settings. `targets` is empty for a classifier. Settings that are all by name
/// change the `earlier` sets.
std::vector<support::Set> parse_support(const std::vector<std::string>& settings,
                                        const Examples& examples, const Schema& schema,
                                        std::span<const double> targets,
                                        const std::vector<support::Set>& earlier = {});

/// Runs `work`, and restates a row that is outside the support by its line and column.
template <class Work>
auto naming_outside_rows(const Examples& examples, const Schema& schema, const Work& work) {
  try {
    return work();
  } catch (const support::RowOutside& error) {
    const std::string name = !error.coordinate ? ""
                             : *error.coordinate < examples.feature_count()
                                 ? feature_name(schema, *error.coordinate)
                                 : schema.target_name.value_or("target");
    refuse("{}, line {} is outside the support: {}{}; {}", examples.path, examples.lines[error.row],
           name.empty() ? "" : quote(name) + " ", error.cause,
           name.empty() ? "give a larger --support, or none"
                        : "widen it with --support NAME=LOW:HIGH, or give --support none");
  }
}

}  // namespace wasserfit::cli
