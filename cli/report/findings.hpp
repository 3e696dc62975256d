// What an audit found, and the ways of showing it.
#pragma once

#include "input/examples.hpp"
#include "wasserfit/audit.hpp"

namespace wasserfit::cli {

struct Outlook {
  std::vector<double> radii = {};
  std::vector<Interval> bounds = {};
  std::vector<double> losses = {};  ///< empty where several classes have a loss each
};

struct Shift {
  std::string path;
  double distance = 0;
  /// Of order 2, which is what the squared loss's radius means.
  std::optional<double> root_mean_square = std::nullopt;
  bool is_estimate = false;
  bool has_picked_label_cost = false;
  Interval bounds = {};
  double error = 0;  ///< on the other data
};

struct Findings {
  std::string model_path;
  const Model& model;
  const Examples& examples;
  Options options;
  std::string label = {};  ///< the class or label picked, if any

  Outlook asked = {};
  Outlook curve = {};
  double error = 0;
  bool is_tight = true;
  std::optional<Shift> shift = std::nullopt;
  std::optional<std::pair<double, double>> breaking = std::nullopt;  ///< the limit and its radius
  std::vector<double> shares = {};
  std::vector<double> standings = {};
  /// The category columns that the adversary would move by fractions.
  std::vector<std::string> blurred_columns = {};

  [[nodiscard]] std::string_view measure() const {
    return model.is_classifier() ? "error rate" : "mean absolute error";
  }
};

/// A value of the findings' measure, for a person.
std::string show_error(const Findings& findings, double error);
/// What a radius is measured in, and what the targets cost.
std::string describe_adversary(const Findings& findings);
/// Whatever qualifies the bounds, a sentence or two each.
std::vector<std::string> caveats(const Findings& findings);
std::string describe_shift(const Findings& findings, const Shift& shift);

std::string audit_summary(const Findings& findings);
std::string audit_json(const Findings& findings);
/// One file that needs no network.
std::string audit_page(const Findings& findings);

/// In the data's own format, with each row's weight and the line that it came from.
std::string distribution_file(const Findings& findings, const Distribution& distribution);

}  // namespace wasserfit::cli
