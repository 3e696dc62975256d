// From `fit`'s flags to the library's options.
#pragma once

#include "commands/commands.hpp"
#include "input/targets.hpp"

namespace wasserfit::cli {

/// A number or `inf`; else refuses, naming the flag.
double number_for(std::string_view flag, std::string_view text);

/// Those that need no data, so that a mistyped flag is refused before a long read.
Options early_options(const FitCommand& command);

/// Sets the loss and the task, each from the other or else from the data. Says why, if it guessed.
std::string choose_loss(const FitCommand& command, const Examples& examples, Options& options);

/// For a table, each feature's column. A category's feature answers to its name too.
std::vector<std::string> source_columns(const Examples& examples);

/// From `--feature-cost` settings, on top of any earlier costs.
std::vector<double> feature_costs(const std::vector<std::string>& settings,
                                  const Examples& examples, const Schema& schema,
                                  std::vector<double> earlier = {});

/// Sets the options that speak of features and classes.
void add_named_options(const FitCommand& command, const Examples& examples, const Classes& classes,
                       Options& options);

}  // namespace wasserfit::cli
