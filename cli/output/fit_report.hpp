#pragma once

#include "input/examples.hpp"
#include "wasserfit/selection.hpp"

namespace wasserfit::cli {

struct Report {
  Fit fit = {};
  std::optional<Selection> selection = std::nullopt;
  std::string holdout = {};      ///< the file that the selection was scored on, if any
  std::string task_reason = {};  ///< why the task was chosen, if it was guessed
  std::vector<std::optional<Kernel>> kernels = {};  ///< those that the selection tried
};

/// As `--kernel` takes it.
std::string kernel_text(const std::optional<Kernel>& kernel);

/// For a person.
std::string fit_summary(const Report& report, const Examples& examples);

/// One JSON object.
std::string fit_json(const Report& report, const Examples& examples);

/// A sentence for each column that was left out or had values filled in.
std::vector<std::string> column_remarks(const Examples& examples);

}  // namespace wasserfit::cli
