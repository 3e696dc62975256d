#include <iostream>
#include <vector>
#include <wasserfit/wasserfit.hpp>

int main() {
  const std::vector<double> values = {-2, 1, -1, 0, 1, 1, 2, 0};  // four rows of two features
  const std::vector<double> labels = {0, 0, 1, 1};
  const wasserfit::DenseView<double> features{values.data(), 4, 2};

  const auto [model, summary] =
      wasserfit::fit({features, labels}, {.loss = wasserfit::Hinge{}, .radius = 0.05});

  std::cout << "worst-case loss " << summary.certificates[0].worst_case_loss << '\n';
  for (const double score : wasserfit::decision_function(model, features)) {
    std::cout << "score " << score << '\n';
  }
  return summary.converged() ? 0 : 1;
}
