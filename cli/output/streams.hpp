// Results go to standard output or a file, and everything else to standard error.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "wasserfit/options.hpp"

namespace wasserfit::cli {

/// From now on Ctrl-C ends the program with status 130.
void exit_on_interrupt();
/// Puts that off while `write` runs, so that no half-written file is left behind.
void without_interrupts(const std::function<void()>& write);

/// Refuses, before any work, an output that is one of the inputs or has no folder.
void check_output_path(const std::string& path, const std::vector<std::string>& inputs);

/// To standard output if `path` is empty or "-".
void write_result(std::string_view text, const std::string& path = {});
void write_message(std::string_view kind, std::string_view message);
void write_remarks(const std::vector<std::string>& notes, const std::vector<std::string>& warnings);

/// A line that follows a long fit on a terminal; with `verbose`, a line for every step.
class ProgressLine {
 public:
  explicit ProgressLine(bool verbose);
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  void show(const Progress& progress, bool in_epochs);
  /// A bar for a cross-validation.
  void show(Index done, Index total);

 private:
  void draw(const std::string& text);

  bool verbose_;
  bool on_terminal_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace wasserfit::cli
