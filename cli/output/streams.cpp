#include "output/streams.hpp"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "input/text.hpp"
#include "wasserfit/files.hpp"

namespace wasserfit::cli {
namespace {

constexpr int kInterruptedStatus = 130;
constexpr std::chrono::milliseconds kRedraw{100};
std::atomic<bool> writing = false;
std::atomic<bool> interrupted = false;

void on_interrupt(int /*signal*/) {
  interrupted = true;
  if (!writing) _exit(kInterruptedStatus);
}

}  // namespace

void exit_on_interrupt() { std::signal(SIGINT, on_interrupt); }

void without_interrupts(const std::function<void()>& write) {
  writing = true;
  write();
  writing = false;
  if (interrupted) _exit(kInterruptedStatus);
}

void check_output_path(const std::string& path, const std::vector<std::string>& inputs) {
  namespace fs = std::filesystem;
  if (path.empty() || path == "-") return;
  std::error_code absent;
  for (const std::string& input : inputs) {
    if (fs::is_regular_file(path, absent) &&
        fs::equivalent(path, input == "-" ? "/dev/stdin" : input, absent)) {
      refuse("the output {} is also an input; choose another name", path);
    }
  }
  if (fs::is_directory(path, absent)) refuse("the output {} is a folder; name a file in it", path);
  const fs::path folder = fs::absolute(path).parent_path();
  if (!fs::is_directory(folder, absent)) {
    refuse("cannot write {}: the folder {} does not exist", path, folder.string());
  }
}

void write_result(std::string_view text, const std::string& path) {
  if (!path.empty() && path != "-")
    return without_interrupts([&] { write_atomically(path, text); });
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw FileError(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
  }
}

void write_message(std::string_view kind, std::string_view message) {
  std::fputs(fmt::format("wasserfit: {}: {}\n", kind, message).c_str(), stderr);
}

void write_remarks(const std::vector<std::string>& notes,
                   const std::vector<std::string>& warnings) {
  for (const std::string& note : notes) write_message("note", note);
  for (const std::string& warning : warnings) write_message("warning", warning);
}

ProgressLine::ProgressLine(bool verbose)
    : verbose_(verbose),
      on_terminal_(isatty(STDERR_FILENO) != 0),
      next_draw_(std::chrono::steady_clock::now() + 2 * kRedraw) {}

ProgressLine::~ProgressLine() {
  if (shown_) std::fputs("\r\033[K", stderr);
}

void ProgressLine::show(const Progress& progress, bool in_epochs) {
  if (!verbose_ && !on_terminal_) return;
  if (in_epochs)
    return draw(fmt::format("epoch {}: objective {:.5g}, {:.2f} s", progress.iteration,
                            progress.gap, progress.seconds));
  draw(fmt::format("fitting output {}, step {}: gap {:.1e}, {:.2f} s", progress.output + 1,
                   progress.iteration, progress.gap, progress.seconds));
}

void ProgressLine::show(Index done, Index total) {
  constexpr Index kWidth = 30;
  draw(fmt::format("cross-validating [{:<{}}] {} of {} models",
                   std::string(kWidth * done / total, '#'), kWidth, done, total));
}

void ProgressLine::draw(const std::string& text) {
  const auto now = std::chrono::steady_clock::now();
  if (!verbose_ && (!on_terminal_ || now < next_draw_)) return;
  next_draw_ = now + kRedraw;
  shown_ = !verbose_;
  fmt::print(stderr, "{}{}{}", shown_ ? "\r\033[K" : "", text, shown_ ? "" : "\n");
}

}  // namespace wasserfit::cli
