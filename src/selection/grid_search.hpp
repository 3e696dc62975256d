#pragma once

#include <atomic>

#include "selection/grid.hpp"
#include "selection/validation.hpp"

namespace wasserfit {

/// What the searches for all kernels share.
struct SearchData {
  MatrixPtr matrix;
  double stored_values;
  Scoring scoring;
  Outcomes outcomes;
  std::vector<Fold> folds;
};

/// Scores one kernel's grid on all folds.
class GridSearch {
 public:
  /// `kernel` is its position in the search. The arguments outlive it. Throws InvalidInput.
  GridSearch(const SearchData& data, Options options, const Search& search, Index kernel);

  /// The trials have their scores, but no means yet.
  std::vector<Trial> run();

  [[nodiscard]] const Formulation& whole() const { return whole_; }
  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] Index missed() const { return missed_; }

 private:
  void run_fold(Index fold);
  void walk(Index fold, const Formulation& training, const Validation& validation);
  void score(Index fold, Range trials, const Formulation& training, const Validation& validation,
             FoldModel& models);
  void report() const;

  const SearchData& data_;
  Options options_;
  const Search& search_;
  Index kernel_;
  Formulation whole_;
  Grid grid_;
  std::vector<Trial> trials_;
  std::atomic<Index> done_ = 0;
  std::atomic<Index> missed_ = 0;
  std::atomic<bool> failed_ = false;
};

}  // namespace wasserfit
