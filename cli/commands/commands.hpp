// What each command was asked to do. `run` returns the exit status, or throws.
#pragma once

#include "input/examples.hpp"

namespace wasserfit::cli {

struct LossFlags {
  std::string name;
  LossParameters parameters;
  std::vector<std::string> given;  ///< the names of the parameters that had a flag
};

struct SearchFlags {
  std::vector<double> radii;
  std::vector<double> label_costs;
  std::vector<double> alphas;
  std::optional<int> folds;
  std::optional<int> repeats;
  std::optional<std::uint64_t> seed;
  std::string scoring;
  std::string holdout;
};

struct KernelFlags {
  std::vector<std::string> kernels;
  std::string space = "feature";
  std::optional<Index> fourier;
  std::optional<Index> nystroem;
  std::optional<std::uint64_t> seed;
};

struct ClassicalFlags {
  std::optional<double> alpha;  ///< empty to cross-validate
  std::string penalty;
  std::string tikhonov;
};

struct NetworkFlags {
  std::optional<std::string> hidden;
  std::string activation = "relu";
  std::string schedule = "cosine";
  Network settings;  ///< the fields that need no translation
  bool has_settings = false;
};

struct FitCommand {
  ReadOptions data;
  Options options;  ///< the fields that need no translation
  std::string task;
  LossFlags loss;
  std::string radius;  ///< empty to cross-validate
  std::optional<double> label_cost;
  KernelFlags kernel;
  ClassicalFlags classical;
  NetworkFlags network;
  SearchFlags search;
  std::optional<double> tol;
  std::optional<int> max_iter;
  std::string metric = "separable";
  std::optional<bool> standardize;
  std::vector<std::string> feature_costs;
  std::string feature_cost_matrix;
  std::vector<std::string> support;
  std::vector<std::string> class_weights;
  std::string output;
  bool json = false;
  bool verbose = false;
};

struct PredictCommand {
  std::string model;
  ReadOptions data;
  std::string output;
};

struct EvaluateCommand {
  std::string model;
  ReadOptions data;
  bool json = false;
};

struct AuditCommand {
  std::string model;
  ReadOptions data;
  std::vector<double> radii;
  std::string against;
  std::optional<Index> subsample;
  std::optional<double> limit;
  std::string label;
  // The adversary; what is empty stays as the model has it.
  LossFlags loss;
  std::optional<double> norm;
  std::optional<double> label_cost;
  std::string metric;
  std::string radius_space;
  std::vector<std::string> feature_costs;
  std::vector<std::string> support;

  double tol = Options{}.tol;
  int threads = 0;
  std::string worst_case;
  std::string report;
  bool json = false;
};

int run(const AuditCommand& command);
int run(const FitCommand& command);
int run(const PredictCommand& command);
int run(const EvaluateCommand& command);

}  // namespace wasserfit::cli
