// Times one feature of the C++ library for interfaces.py, and prints the best seconds.
// Usage: time_library FEATURE FILE COLUMNS. The file has doubles: the rows, and then their labels.
#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <span>
#include <string>
#include <vector>
#include <wasserfit/wasserfit.hpp>

namespace {

using namespace wasserfit;

std::vector<double> read_doubles(const std::filesystem::path& path) {
  std::vector<double> values(std::filesystem::file_size(path) / sizeof(double));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(values.data()),
            static_cast<std::streamsize>(values.size() * sizeof(double)));
  return values;
}

double best_seconds(const std::function<void()>& call) {
  double best = infinity;
  double total = 0;
  for (int run = 0; run < 30 && total < (run > 1 ? 0.4 : 1); ++run) {
    const auto start = std::chrono::steady_clock::now();
    call();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    best = std::min(best, taken.count());
    total += taken.count();
  }
  return best;
}

std::function<void()> job_for(const std::string& feature, const Dataset& data) {
  const std::map<std::string, Options> fits = {
      {"logistic", {}},
      {"hinge, label cost 1", {.loss = Hinge{}, .label_cost = 1}},
      {"logistic, norm inf", {.norm = infinity}},
      {"huber", {.loss = Huber{}}},
      {"ridge", {.loss = Squared{}, .regularization = Regularization{1}}},
      {"kernel", {.loss = Hinge{}, .kernel = Kernel{kernels::Gaussian{}}}},
      {"support",
       {.loss = Hinge{}, .radius = 0.1, .norm = infinity, .support = {support::Box{{-1}, {1}}}}},
      {"network", {.network = Network{}, .tol = 1e-4, .max_iter = 10}},
  };
  if (fits.contains(feature)) return [&data, options = fits.at(feature)] { fit(data, options); };
  if (feature == "search") return [&data] { cross_validate(data); };
  const std::map<std::string, std::function<void(const Model&)>> uses = {
      {"predict",
       [&data](const Model& model) {
         predict_probabilities(decision_function(model, data.features), 1, false);
       }},
      {"audit",
       [&data](const Model& model) {
         const std::vector radii = {0.01, 0.1};
         Audit audit(model, data);
         std::ignore = audit.bounds(radii);
         std::ignore = audit.worst_case_loss(radii);
       }},
  };
  return [use = uses.at(feature), model = fit(data).model] { use(model); };
}

}  // namespace

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words + 1, words + count);
  const std::vector<double> values = read_doubles(arguments.at(1));
  const Index columns = std::stol(arguments.at(2));
  const Index rows = std::ssize(values) / (columns + 1);
  const Dataset data{DenseView<double>{values.data(), rows, columns}, std::span(values).last(rows)};
  std::cout << best_seconds(job_for(arguments.at(0), data)) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
